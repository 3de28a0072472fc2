//! A server as somebody else wrote it down, before it is stored.

use kernel::items::{Ask, Content, Find};
use kernel::layers::Tie;
use regex::Regex;

use super::definition::Place;
use super::placeholder::{self, Placeholder};
use super::saving::Edited;
use super::{Definition, MCP, Transport, names};
use crate::prelude::*;

/// Its secrets are in clear.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Draft {
    /// As the source spells it. Empty if the source gives none.
    pub name: String,
    pub definition: Definition,
    pub note: String,
    pub disabled: bool,
    pub archived: bool,
    /// Global switches of its tools, by name or for all the rest.
    pub tools: BTreeMap<String, State>,
    /// What the source says about each `${input:id}`, by id.
    pub inputs: BTreeMap<String, String>,
    /// Answers that must stay secret wherever they were put.
    pub secret_answers: Vec<String>,
    /// The folder of the one project that the source has it for.
    pub project: Option<PathBuf>,
    /// The keys of its entry that mean nothing here.
    pub unread: Vec<String>,
    /// Optional settings that its listing gives no value for.
    pub unset: Vec<String>,
}

/// A draft without its secrets.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ServerPreview {
    pub name: String,
    pub host_name: String,
    pub transport: Transport,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub args: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub env_file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub env_keys: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header_keys: Option<Vec<String>>,
    pub variables: Vec<String>,
    pub asks: Vec<Ask>,
    pub disabled: bool,
}

impl Draft {
    /// A name that the host takes. For a nameless draft it is a guess.
    pub fn host_name(&self) -> String {
        names::repair(Some(self.name.trim()).filter(|name| !name.is_empty()).unwrap_or(&self.guess_name()))
    }

    /// As an item on its way in.
    pub fn into_find(mut self) -> Find {
        // Gives variables the spelling in which they are stored.
        self.answer(&BTreeMap::new());
        let (is_disabled, parts) = (std::mem::take(&mut self.disabled), std::mem::take(&mut self.tools));
        let (notes, tie) = (self.notes(), Tie { project: self.project.take(), member: None });
        let find = Find::new(MCP, self.host_name(), Content::of_record(self));
        Find { is_disabled, state: is_disabled.then_some(State::Off), parts, notes, tie, ..find }
    }

    pub fn notes(&self) -> Vec<Text> {
        let [unread, unset] = [&self.unread, &self.unset].map(|keys| keys.join(", "));
        let notes = [
            (&unread, text!("These settings have no effect here: {unread}.", "以下设置在这里不起作用：{unread}。")),
            (&unset, text!("These optional settings are not set: {unset}.", "以下可选设置未填写：{unset}。")),
        ];
        notes.into_iter().filter(|(keys, _)| !keys.is_empty()).map(|(_, note)| note).collect()
    }

    fn guess_name(&self) -> String {
        let Definition { command, args, url, .. } = self.definition.split().0;
        let host = url::Url::parse(&url).ok().and_then(|url| url.domain().map(str::to_owned));
        let package =
            args.iter().find(|argument| argument.starts_with('@') || argument.contains("mcp")).unwrap_or(&command);
        let last = package.rsplit(['/', '\\']).next().and_then(|file| file.split('@').find(|part| !part.is_empty()));
        let source = host.as_deref().map_or(last, |host| host.rsplit('.').nth(1)).unwrap_or_default();
        let words =
            source.split(['-', '_', '.']).filter(|word| !["", "mcp", "server", "js", "py", "exe"].contains(word));
        Some(words.collect::<Vec<_>>().join("-")).filter(|name| !name.is_empty()).unwrap_or_else(|| "server".into())
    }

    pub fn preview(&self) -> ServerPreview {
        let shown = self.definition.split_with(&self.secret_answers).0;
        let filled = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
        let keys = |map: &BTreeMap<String, String>| (!map.is_empty()).then(|| map.keys().cloned().collect());
        ServerPreview {
            name: self.name.clone(),
            host_name: self.host_name(),
            transport: shown.transport,
            command: filled(&shown.command),
            args: (shown.transport == Transport::Stdio).then(|| shown.args.clone()),
            url: filled(&shown.url),
            cwd: filled(&shown.cwd),
            env_file: filled(&shown.env_file),
            env_keys: keys(&shown.env),
            header_keys: keys(&shown.headers),
            variables: self.braced().variables(),
            asks: self.asks(),
            disabled: self.disabled,
        }
    }

    /// With `${input:<label>}` for each secret: it names what it needs, and holds none of it.
    pub fn without_secrets(&self) -> Definition {
        self.definition.split_with(&self.secret_answers).0.masks_as_inputs()
    }

    pub fn asks(&self) -> Vec<Ask> {
        let mut asks: Vec<Ask> = Vec::new();
        self.braced().map(|place, text| {
            let field = place.name();
            let mut ask = |key: &str, label: &str, required, is_secret| {
                if asks.iter().all(|ask| ask.key != key) {
                    asks.push(Ask { key: key.to_owned(), label: label.to_owned(), required, is_secret });
                }
            };
            for (placeholder, key) in placeholder::all_in(text) {
                match placeholder {
                    Placeholder::Input(id) => {
                        ask(key, self.inputs.get(id).map_or(id, String::as_str), true, !is_path(id))
                    }
                    Placeholder::Variable { name, default: None } => ask(key, name, false, !is_path(name)),
                    _ => {}
                }
            }
            if let Some(sample) = sample_in(text).filter(|_| !placeholder::has_any(text)) {
                let key = field.map_or(sample.into(), |name| format!("{name}={sample}"));
                ask(&key, field.unwrap_or(sample), false, !is_path(sample));
            }
            String::new()
        });
        asks
    }

    /// Puts the user's values in place of placeholders, by the keys of [`Draft::asks`]. A blank one changes nothing.
    pub fn answer(&mut self, answers: &BTreeMap<String, String>) {
        let asks = self.asks();
        self.definition = self.braced();
        for ask in asks {
            let Some(value) = answers.get(&ask.key).map(|value| value.trim()).filter(|value| !value.is_empty()) else {
                continue;
            };
            self.definition = self.definition.map(|place, text| {
                let in_field = place.name().and_then(|name| ask.key.strip_prefix(&format!("{name}=")));
                text.replace(in_field.unwrap_or(&ask.key), value)
            });
            self.secret_answers.extend((ask.is_secret && value.len() >= 6).then(|| value.to_owned()));
        }
    }

    /// With other spellings of a variable as `${VAR}`: the `$VAR` of shells and of Gemini CLI, where it is all of a
    /// value or starts a path, and Copilot's `${{ secrets.VAR }}` and bare `COPILOT_MCP_VAR`.
    fn braced(&self) -> Definition {
        static SPELLINGS: Lazy<[Regex; 3]> = Lazy::new(|| {
            let shell = r"^(?<lead>(?:Bearer |--[a-z-]+=)?)\$(?<name>[A-Z_][A-Z0-9_]*)(?<rest>/|$)";
            [
                shell,
                r"\$\{\{ *(?:secrets|vars?|env)\.(?<name>[A-Za-z0-9_]+) *\}\}",
                r"^(?<name>COPILOT_MCP_[A-Z0-9_]+)$",
            ]
            .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
        });
        let respell = |text: String, spelling: &Regex| spelling.replace_all(&text, "$lead$${$name}$rest").into_owned();
        self.definition.map(|place, text| {
            let text = text.replace("${{ github.workspace }}", "${workspaceFolder}");
            // An argument may name a variable without meaning its value, as after Docker's `-e`.
            SPELLINGS.iter().take(if matches!(place, Place::Env(_)) { 3 } else { 2 }).fold(text, respell)
        })
    }

    /// Refuses one that names more than what the user is asked for. A catalogue could send it anywhere.
    pub fn self_contained(self) -> Result<Self> {
        let reaches_out =
            |text: &str| ["${", "{env:", "{file:"].iter().any(|it| text.replace("${input:", "").contains(it));
        if self.braced().texts().iter().any(|text| reaches_out(text)) {
            let name = &self.name;
            fail!(
                McpInvalid,
                "\"{name}\" would read this machine's variables or files, which a catalogue's entry may not do.",
                "“{name}”会读取本机的变量或文件，目录条目不允许这样做。"
            );
        }
        Ok(self)
    }

    /// Checked, and as it will be stored.
    pub fn settled(&self) -> Result<Edited> {
        let definition = self.braced().masks_as_inputs().tidied();
        definition.check(&self.host_name())?;
        super::saving::check_note(&self.note)?;
        Ok(Edited { definition, known: self.secret_answers.clone() })
    }
}

/// What a README writes where the reader's own value belongs.
fn sample_in(text: &str) -> Option<&str> {
    static SAMPLE: Lazy<Regex> = Lazy::new(|| {
        let angled = r"<[a-zA-Z][a-zA-Z0-9 _-]*>|<[^<>\x00-\x7f][^<>]*>";
        let yours = r"(?i-u:\b(?:your|insert|replace|enter|paste)[-_ ][a-z0-9_ -]*(?:key|token|secret|password|id|url|path|here|me)\b|\byour[-_][a-z0-9_-]+|\b[a-z0-9_-]+[-_]here\b|^(?:changeme|placeholder|todo)$|\b(?:[a-z]+[-_])*(?:x{3,}|\*{3,}|\.{3})$)";
        let chinese =
            r"(?:你的|您的|请填|請填|填写|填入|替换为|请输入)[^&/?]*|[^&/?=\x00-\x7f][^&/?=]*(?:申请|获取)的[^&/?]*";
        let paths = r"^(?:/absolute|/ABSOLUTE)?/(?:path/to|PATH/TO|Users/username)/.*";
        Regex::new(&format!("{angled}|{paths}|{yours}|{chinese}")).expect("a valid pattern")
    });
    SAMPLE.find(text).map(|found| found.as_str())
}

fn is_path(name: &str) -> bool {
    let name = name.to_lowercase();
    !super::mask::is_secret_name(&name)
        && ["path", "dir", "folder", "home", "/users/"].iter().any(|word| name.contains(word))
}
