//! A server as an MCP registry lists it, in `server.json`. Its package is run at exactly the listed version.

use crate::kinds::mcp::{Definition, Draft, Transport};
use crate::prelude::*;

pub fn is_listing(value: &Value) -> bool {
    value["name"].is_string() && (value["packages"].is_array() || value["remotes"].is_array())
}

/// Whether these arguments would have `npx` hand a line to a shell.
pub fn calls_a_shell(args: &[impl AsRef<str>]) -> bool {
    let is_call = |flag: &str| {
        flag.starts_with("--call") || (!flag.starts_with("--") && flag.starts_with('-') && flag.contains('c'))
    };
    args.iter().any(|word| is_call(word.as_ref().split('=').next().unwrap_or_default()))
}

/// Older listings spell their keys with underscores.
fn field<'a>(value: &'a Value, key: &str) -> &'a Value {
    let mut fields = value.as_object().into_iter().flatten();
    fields.find(|(name, _)| name.replace('_', "").eq_ignore_ascii_case(key)).map_or(&Value::Null, |(_, value)| value)
}

fn word<'a>(value: &'a Value, key: &str) -> &'a str {
    field(value, key).as_str().unwrap_or_default()
}

fn list<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    field(value, key).as_array().into_iter().flatten()
}

/// The first package that can be run, else the first remote.
pub fn draft(listing: &Value) -> Result<Draft> {
    let full_name = word(listing, "name");
    let (publisher, own) = full_name.rsplit_once('/').unwrap_or(("", full_name));
    let is_bland = own.split(['-', '_']).all(|word| ["mcp", "server"].contains(&word));
    let name = if is_bland { publisher.rsplit('.').next().unwrap_or(own) } else { own };
    let mut inputs = Inputs::default();
    let local = list(listing, "packages").find_map(|package| inputs.package(package, word(listing, "version")));
    let Some(definition) = local.or_else(|| list(listing, "remotes").next().map(|remote| inputs.remote(remote))) else {
        fail!(
            McpInvalid,
            "\"{full_name}\" has no address, and no npm, PyPI, NuGet or Docker package that runs over stdio.",
            "“{full_name}”没有地址，也没有通过 stdio 运行的 npm、PyPI、NuGet 或 Docker 包。"
        );
    };
    Draft { name: name.into(), definition, unset: inputs.unset, ..Draft::default() }.self_contained()?.checked()
}

/// Turns a listing's inputs into values, and notes those that were left unset.
#[derive(Default)]
struct Inputs {
    unset: Vec<String>,
}

impl Inputs {
    fn package(&mut self, package: &Value, listed_version: &str) -> Option<Definition> {
        let first = |keys: &[&str]| keys.iter().map(|key| word(package, key)).find(|it| !it.is_empty());
        let (id, version) = (first(&["identifier", "name"])?, first(&["version"]).unwrap_or(listed_version));
        let is_plain = |text: &str| {
            !text.starts_with('-') && text.chars().all(|c| c.is_ascii_alphanumeric() || "@/:._+-".contains(c))
        };
        if !["", "stdio"].contains(&word(&package["transport"], "type")) || !is_plain(id) || !is_plain(version) {
            return None;
        }
        let pinned = |joint: &str| if version.is_empty() { id.to_owned() } else { format!("{id}{joint}{version}") };
        let (command, lead, target, tail): (_, &[&str], _, &[&str]) = match first(&["registryType", "registryName"])? {
            "npm" => ("npx", &["-y"], pinned("@"), &[]),
            "pypi" => ("uvx", &[], pinned("@"), &[]),
            "nuget" => ("dnx", &[], pinned("@"), &["--yes", "--"]),
            "oci" | "docker" if base::archive::last_part(id).contains(':') => {
                ("docker", &["run", "-i", "--rm"], id.into(), &[])
            }
            "oci" | "docker" => ("docker", &["run", "-i", "--rm"], pinned(":"), &[]),
            _ => return None,
        };
        let env = self.pairs(package, "environmentVariables");
        let mut args: Vec<String> = lead.iter().map(|word| word.to_string()).collect();
        args.extend(
            self.arguments(package, "runtimeArguments").into_iter().filter(|word| !lead.contains(&word.as_str())),
        );
        args.extend(env.keys().filter(|_| command == "docker").flat_map(|name| ["-e".into(), name.clone()]));
        if command == "npx" && calls_a_shell(&args) {
            return None;
        }
        args.push(target);
        args.extend(tail.iter().map(|word| word.to_string()).chain(self.arguments(package, "packageArguments")));
        Some(Definition { command: command.into(), args, env, ..Definition::default() })
    }

    fn remote(&mut self, remote: &Value) -> Definition {
        let is_sse = [word(remote, "type"), word(remote, "transportType")].contains(&"sse");
        Definition {
            transport: if is_sse { Transport::Sse } else { Transport::StreamableHttp },
            url: template(word(remote, "url"), remote),
            headers: self.pairs(remote, "headers"),
            ..Definition::default()
        }
    }

    fn pairs(&mut self, holder: &Value, key: &str) -> BTreeMap<String, String> {
        let pair = |input: &Value| Some((word(input, "name").to_owned(), self.value(input, word(input, "name"))?));
        list(holder, key).filter_map(pair).collect()
    }

    fn arguments(&mut self, package: &Value, key: &str) -> Vec<String> {
        let mut words = Vec::new();
        for input in list(package, key) {
            let flag = Some(word(input, "name")).filter(|_| word(input, "type") == "named");
            let label = flag.unwrap_or(word(input, "valueHint")).trim_start_matches('-');
            let takes_nothing =
                ["value", "default", "format", "valueHint", "isRequired"].iter().all(|key| field(input, key).is_null());
            match flag {
                Some(flag) if takes_nothing && word(input, "description").is_empty() => {
                    words.push(template(flag, input))
                }
                _ => words.extend(
                    self.value(input, label)
                        .into_iter()
                        .flat_map(|value| flag.map(|it| it.replace(['$', '{'], "")).into_iter().chain([value])),
                ),
            }
        }
        words
    }

    /// `None` for one that is optional and has no value.
    fn value(&mut self, input: &Value, label: &str) -> Option<String> {
        match [word(input, "value"), word(input, "default")].into_iter().find(|text| !text.is_empty()) {
            Some(text) => Some(template(text, input)),
            None if *field(input, "isRequired") == true => Some(ask(label)),
            None => {
                self.unset.push(one_line(label, 64));
                None
            }
        }
    }
}

fn ask(label: &str) -> String {
    let id = label.replace(['{', '}'], "");
    format!("${{input:{}}}", if id.is_empty() { "value" } else { &id })
}

/// Only `{name}` means something in it.
fn template(text: &str, input: &Value) -> String {
    static HOLE: Lazy<regex::Regex> = Lazy::new(|| regex::Regex::new(r"\$?\{([^{}]*)\}").expect("a valid pattern"));
    let fill = |hole: &regex::Captures| match word(&input["variables"][&hole[1]], "default") {
        default if default.is_empty() || default.contains('{') => ask(&hole[1]),
        default => default.to_owned(),
    };
    // A bare `$NAME` would be taken for a variable.
    static BARE: Lazy<regex::Regex> =
        Lazy::new(|| regex::Regex::new(r"\$([A-Z_][A-Z0-9_]*)").expect("a valid pattern"));
    BARE.replace_all(&HOLE.replace_all(text, fill), "$${input:$1}").into_owned()
}
