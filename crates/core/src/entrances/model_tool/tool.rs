//! How a tool is declared. Its schema and the check of its arguments both come from this one declaration.

use super::turn::Turn;
use crate::kinds::own_tools::{Terms, ToolSchema};
use crate::prelude::*;

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub params: &'static [Param],
    pub terms: Terms,
    pub is_concurrent: bool,
    pub run: fn(&Turn) -> Result<String>,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    Flag,
    Count,
    Names,
    Map,
    OneOf(&'static [&'static str]),
}

#[derive(Clone, Copy)]
pub struct Param {
    name: &'static str,
    shape: Shape,
    hint: &'static str,
    is_required: bool,
    is_listed: bool,
}

pub const fn required(name: &'static str, shape: Shape, hint: &'static str) -> Param {
    Param { name, shape, hint, is_required: true, is_listed: true }
}

pub const fn optional(name: &'static str, shape: Shape, hint: &'static str) -> Param {
    Param { is_required: false, ..required(name, shape, hint) }
}

/// Accepted, as models that know these tools send it, but not worth its bytes in every request.
pub const fn unlisted(name: &'static str, shape: Shape) -> Param {
    Param { is_listed: false, ..optional(name, shape, "") }
}

pub const SCOPE: Param =
    optional("scope", Shape::OneOf(&["session", "global"]), "global only if the user says everywhere");
/// Saving and deleting change the one library that all conversations share.
pub const GLOBAL_ONLY: Param = unlisted("scope", Shape::OneOf(&["global"]));
pub const ALL: Param = optional("all", Shape::Flag, "Also name those that are off");
pub const OFFSET: Param = optional("offset", Shape::Count, "");
pub const ENABLED: Param = required("enabled", Shape::Flag, "");

pub const ALWAYS: [&str; 2] = ["Always", "每次"];
pub const IF_GLOBAL: [&str; 2] = ["To turn something on, and for a change everywhere", "开启内容以及更改所有位置时"];
pub const UNLESS_WAIVED: [&str; 2] = ["Unless a setting waives it", "除非已在设置中免除"];

impl Tool {
    pub const fn new(
        name: &'static str,
        description: &'static str,
        params: &'static [Param],
        run: fn(&Turn) -> Result<String>,
    ) -> Self {
        let terms = Terms { is_default: false, is_needed: |_| false, suits: |_| true, asks: None };
        Self { name, description, params, terms, is_concurrent: false, run }
    }

    pub const fn concurrent(self) -> Self {
        Self { is_concurrent: true, ..self }
    }

    pub const fn on_by_default(self) -> Self {
        Self { terms: Terms { is_default: true, ..self.terms }, ..self }
    }

    pub const fn asks(self, when: [&'static str; 2]) -> Self {
        Self { terms: Terms { asks: Some(when), ..self.terms }, ..self }
    }

    pub const fn only_for(self, suits: fn(&Audience) -> bool) -> Self {
        Self { terms: Terms { suits, ..self.terms }, ..self }
    }

    pub const fn needed_if(self, is_needed: fn(&Resolver) -> bool) -> Self {
        Self { terms: Terms { is_needed, ..self.terms }, ..self }
    }

    pub fn schema(&self) -> ToolSchema {
        let properties: Map<_, _> = self.listed().map(|param| (param.name.to_owned(), param.schema())).collect();
        let required: Vec<_> = self.listed().filter(|param| param.is_required).map(|param| param.name).collect();
        let mut parameters = json!({"type": "object", "properties": properties});
        if !required.is_empty() {
            parameters["required"] = json!(required);
        }
        ToolSchema { name: self.name, description: self.description, parameters, is_concurrent: self.is_concurrent }
    }

    /// The arguments in their declared shapes. The host checks nothing.
    pub fn check(&self, args: Value) -> Result<Map<String, Value>> {
        let given = match args {
            Value::Object(given) => given,
            Value::Null => Map::new(),
            _ => return Err(self.misuse("The arguments must be a JSON object")),
        };
        let mut checked = Map::new();
        for (name, value) in given.into_iter().filter(|(_, value)| !value.is_null()) {
            let Some(param) = self.params.iter().find(|param| param.name == name) else {
                return Err(self.misuse(&format!("There is no parameter `{}`", one_line(&name, 60))));
            };
            let misshapen = || self.misuse(&format!("`{name}` must be {}", param.shape.words()));
            let value = param.shape.accept(value).ok_or_else(misshapen)?;
            checked.insert(name, value);
        }
        let is_blank = |value: &Value| value.as_str().is_some_and(|text| text.trim().is_empty());
        match self.params.iter().find(|param| param.is_required && checked.get(param.name).is_none_or(is_blank)) {
            Some(param) => Err(self.misuse(&format!("`{}` is required", param.name))),
            None => Ok(checked),
        }
    }

    pub fn misuse(&self, fault: &str) -> Error {
        let spell = |param: &Param| format!("{}{}", param.name, if param.is_required { "" } else { "?" });
        let usage = self.listed().map(spell).collect::<Vec<_>>().join(", ");
        super::refusal(Code::ArgsInvalid, format!("{fault}. Call again as {}({usage}).", self.name))
    }

    fn listed(&self) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(|param| param.is_listed)
    }
}

impl Param {
    fn schema(&self) -> Value {
        let mut schema = match self.shape {
            Shape::Text => json!({"type": "string"}),
            Shape::Flag => json!({"type": "boolean"}),
            Shape::Count => json!({"type": "integer"}),
            Shape::Names => json!({"type": "array", "items": {"type": "string"}}),
            Shape::Map => json!({"type": "object"}),
            Shape::OneOf(words) => json!({"type": "string", "enum": words}),
        };
        if !self.hint.is_empty() {
            schema["description"] = self.hint.into();
        }
        schema
    }
}

impl Shape {
    /// Models often quote a flag or a number, or give one name for a list. What they mean is plain.
    fn accept(self, value: Value) -> Option<Value> {
        match (self, &value) {
            (Self::Text, Value::String(_)) | (Self::Flag, Value::Bool(_)) | (Self::Map, Value::Object(_)) => {
                Some(value)
            }
            (Self::Flag, Value::String(text)) => text.parse::<bool>().ok().map(Value::from),
            (Self::Count, Value::Number(count)) => count.is_u64().then_some(value),
            (Self::Count, Value::String(text)) => text.parse::<u64>().ok().map(Value::from),
            (Self::Names, Value::Array(names)) => names.iter().all(Value::is_string).then_some(value),
            (Self::Names, Value::String(text)) if !text.starts_with('[') => {
                Some(text.split(',').map(str::trim).filter(|name| !name.is_empty()).collect())
            }
            (Self::OneOf(words), Value::String(word)) => words.contains(&word.as_str()).then_some(value),
            _ => None,
        }
    }

    fn words(self) -> String {
        match self {
            Self::Text => "a string".into(),
            Self::Flag => "true or false".into(),
            Self::Count => "a whole number, 0 or more".into(),
            Self::Names => "an array of strings".into(),
            Self::Map => "an object".into(),
            Self::OneOf(["global"]) => "left out: this changes the library that all conversations share".into(),
            Self::OneOf(words) => format!("one of {}", words.join(", ")),
        }
    }
}
