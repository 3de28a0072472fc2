//! YAML as the host reads it, with the place of every node in the text.
//!
//! The host's dialect is JSON's types plus `!!js`, which it holds as `{"__jsExpr": source}`.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use base::text::Text;
use granit_parser::{Event, Parser, ScalarStyle, Span, StrInput, StructureStyle, Tag};
use serde_json::{Value, json};

pub const EXPRESSION: &str = "__jsExpr";
/// Aliases multiply: a few lines can stand for billions of nodes.
const MAX_NODES: usize = 200_000;
const MAX_DEPTH: usize = 64;

pub struct Node {
    /// Where its entry starts in the parent: at the key, the dash or, in a flow list, the item.
    pub head: usize,
    /// Just after the colon or dash.
    pub lead: usize,
    /// Its content, without anchor and tag.
    pub span: Range<usize>,
    /// Its key, if the parent is a mapping.
    pub key: Option<String>,
    pub shape: Shape,
}

pub enum Shape {
    Scalar(Value),
    Alias { value: Value, anchor_at: usize },
    Collection { is_map: bool, is_flow: bool, children: Vec<Node> },
}

#[derive(Debug, Clone)]
pub struct SyntaxError {
    pub line: usize,
    pub cause: Text,
}

impl Node {
    pub fn value(&self) -> Value {
        match &self.shape {
            Shape::Scalar(value) | Shape::Alias { value, .. } => value.clone(),
            Shape::Collection { is_map: false, children, .. } => children.iter().map(Self::value).collect(),
            Shape::Collection { children, .. } => {
                children.iter().map(|child| (child.key.clone().unwrap_or_default(), child.value())).collect()
            }
        }
    }

    pub fn children(&self) -> &[Node] {
        if let Shape::Collection { children, .. } = &self.shape { children } else { &[] }
    }

    /// Itself and everything in it.
    pub fn descendants(&self) -> Vec<&Node> {
        std::iter::once(self).chain(self.children().iter().flat_map(Self::descendants)).collect()
    }

    /// The node at a path of keys and indexes, or the nearest one above it.
    pub fn near<'a>(&self, path: impl IntoIterator<Item = &'a str>) -> &Node {
        let mut node = self;
        for step in path {
            let is_it = |(index, child): &(usize, &Node)| child.key.clone().unwrap_or(index.to_string()) == step;
            let Some((_, child)) = node.children().iter().enumerate().find(is_it) else { break };
            node = child;
        }
        node
    }
}

/// The source of a `!!js` value.
pub fn expression(value: &Value) -> Option<&str> {
    value.get(EXPRESSION)?.as_str()
}

pub fn line_at(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() + 1
}

/// `None` if the text holds only comments.
pub fn parse(text: &str) -> Result<Option<Node>, SyntaxError> {
    let mut reader = Reader { text, events: Parser::new_from_str(text), cursor: 0, anchors: HashMap::new(), nodes: 0 };
    let mut root = None;
    loop {
        match reader.next()? {
            (Event::StreamEnd { .. }, _) => return Ok(root),
            (event, span) if event.is_node() && root.is_none() => root = Some(reader.node(event, span, 0)?),
            (event, span) if event.is_node() => return Err(fault(span, text!("a second document", "出现第二个文档"))),
            _ => {}
        }
    }
}

/// The next position that is not blank or a comment.
pub fn skip_blank(text: &str, mut at: usize) -> usize {
    loop {
        at = text.len() - text[at..].trim_start_matches([' ', '\t', '\r', '\n']).len();
        if !text[at..].starts_with('#') {
            return at;
        }
        at += text[at..].find('\n').unwrap_or(text.len() - at);
    }
}

fn fault(span: Span, cause: Text) -> SyntaxError {
    SyntaxError { line: span.start.line(), cause }
}

struct Anchored {
    value: Value,
    at: usize,
    nodes: usize,
}

struct Reader<'a> {
    text: &'a str,
    events: Parser<'a, StrInput<'a>>,
    /// The end of the last thing read. The parser does not tell where dashes, colons and commas are.
    cursor: usize,
    anchors: HashMap<usize, Anchored>,
    nodes: usize,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Span), SyntaxError> {
        match self.events.find(|event| !matches!(event, Ok((Event::Comment { .. }, _)))) {
            Some(Ok(event)) => Ok(event),
            Some(Err(error)) => Err(SyntaxError { line: error.marker().line(), cause: Text::verbatim(error.info()) }),
            None => Err(SyntaxError {
                line: line_at(self.text, self.cursor),
                cause: text!("it ends early", "内容不完整"),
            }),
        }
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Node, SyntaxError> {
        let (lead, nodes_before) = (self.cursor, self.nodes);
        let written = span.byte_range().unwrap_or(lead..lead);
        self.nodes += 1;
        if self.nodes > MAX_NODES || depth > MAX_DEPTH {
            return Err(fault(span, text!("too large or too deeply nested", "内容过大或嵌套过深")));
        }
        let (start, shape, anchor) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let source = self.text[written.clone()].trim_end();
                let is_absent =
                    matches!(style, ScalarStyle::Plain { .. }) && (value.is_empty() || (value == "~" && source != "~"));
                if !is_absent {
                    self.cursor = (written.start + source.len()).max(lead);
                }
                let unknown = || fault(span, text!("a tag that DSH does not know", "DSH 不认识此标签"));
                let value = scalar(&value, style, tag.as_deref()).ok_or_else(unknown)?;
                (written.start.clamp(lead, self.cursor), Shape::Scalar(value), anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let circular = || fault(span, text!("an alias inside its own anchor", "别名位于它自己的锚点之内"));
                let anchored = self.anchors.get(&anchor_id).ok_or_else(circular)?;
                self.nodes += anchored.nodes;
                self.cursor = written.end;
                (written.start, Shape::Alias { value: anchored.value.clone(), anchor_at: anchored.at }, 0)
            }
            Event::SequenceStart { style, anchor_id, .. } => {
                (self.upcoming(), self.collection(false, style, depth)?, anchor_id)
            }
            Event::MappingStart { style, anchor_id, .. } => {
                (self.upcoming(), self.collection(true, style, depth)?, anchor_id)
            }
            _ => return Err(fault(span, text!("a value is missing", "缺少值"))),
        };
        let node = Node { head: lead, lead, span: start.min(self.cursor)..self.cursor, key: None, shape };
        if anchor != 0 {
            let (at, nodes) = (skip_blank(self.text, lead), self.nodes - nodes_before);
            self.anchors.insert(anchor, Anchored { value: node.value(), at, nodes });
        }
        Ok(node)
    }

    fn collection(&mut self, is_map: bool, style: StructureStyle, depth: usize) -> Result<Shape, SyntaxError> {
        let is_flow = style == StructureStyle::Flow;
        let is_bracketed = is_flow && self.take(if is_map { '{' } else { '[' }).is_some();
        let (mut children, mut keys) = (Vec::new(), HashSet::new());
        loop {
            let (mut event, mut span) = self.next()?;
            if is_bracketed && !children.is_empty() {
                self.take(',');
            }
            if !event.is_node() {
                break;
            }
            let (mut head, mut key) = (skip_blank(self.text, self.cursor), None);
            if is_map {
                let name = self.node(event, span, depth + 1)?;
                let value = name.value();
                (head, key) = (name.span.start, Some(value.as_str().map_or_else(|| value.to_string(), str::to_owned)));
                if !keys.insert(key.clone()) {
                    return Err(fault(span, text!("a key is given twice", "有重复的键")));
                }
                self.take(':');
                (event, span) = self.next()?;
            } else if !is_flow {
                head = self.take('-').unwrap_or(head);
            }
            children.push(Node { head, key, ..self.node(event, span, depth + 1)? });
        }
        if is_bracketed {
            self.take(if is_map { '}' } else { ']' });
        }
        Ok(Shape::Collection { is_map, is_flow, children })
    }

    /// Where the next token starts, past any anchor, tag or start of the document.
    fn upcoming(&self) -> usize {
        let mut at = skip_blank(self.text, self.cursor);
        while self.text[at..].starts_with(['&', '!']) || (self.cursor == 0 && self.text[at..].starts_with("---")) {
            let length = self.text[at..].find([' ', '\t', '\r', '\n', ',', ']', '}']).unwrap_or(self.text.len() - at);
            at = skip_blank(self.text, at + length);
        }
        at
    }

    /// Moves past an indicator if it comes next, and returns where it was.
    fn take(&mut self, indicator: char) -> Option<usize> {
        let at = Some(self.upcoming()).filter(|at| self.text[*at..].starts_with(indicator))?;
        self.cursor = at + 1;
        Some(at)
    }
}

fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Option<Value> {
    match tag {
        Some(tag) if tag.suffix() == "js" => return Some(json!({ EXPRESSION: text })),
        Some(tag) if tag.core_suffix()? == "str" => return Some(text.into()),
        None if !matches!(style, ScalarStyle::Plain { .. }) => return Some(text.into()),
        _ => {}
    }
    let radix = |prefix, radix| i64::from_str_radix(text.strip_prefix(prefix)?, radix).ok();
    let integer = text.parse().ok().or_else(|| radix("0x", 16)).or_else(|| radix("0o", 8));
    let float = || text.parse().ok().and_then(serde_json::Number::from_f64).map(Value::Number);
    Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => true.into(),
        "false" | "False" | "FALSE" => false.into(),
        _ => integer.map(Value::from).or_else(float).unwrap_or_else(|| text.into()),
    })
}
