//! The "install" links of READMEs. Each carries a server's entry, which is read here and never fetched.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use regex::Regex;
use url::Url;

use super::{Parsed, entry, layout};
use crate::kinds::mcp::definition::unescaped;
use crate::prelude::*;

/// Reads every install link in a text, and tells whether there was one.
pub fn read(text: &str, parsed: &mut Parsed) -> bool {
    static LINK: Lazy<Regex> =
        Lazy::new(|| Regex::new(r#"[a-z][a-z+-]{2,20}:(?://|mcp/)(?:[^\s"<>(){]|\{.*\})+"#).expect("a valid pattern"));
    let mut found = false;
    for link in LINK.find_iter(text).filter(|link| link.as_str().contains('?')) {
        let line = || text[..link.start()].matches('\n').count() + 1;
        let Some(url) = Url::parse(&link.as_str().replace("&amp;", "&")).ok().map(unwrapped).filter(is_install_link)
        else {
            continue;
        };
        found = true;
        match document(&url) {
            Some(document) => layout::read(&document, &|_| line(), parsed),
            None => parsed.complain(
                line(),
                text!(
                    "this install link holds no server. Paste the configuration instead.",
                    "此安装链接中没有服务器，请改为粘贴配置。"
                ),
            ),
        }
    }
    found
}

/// A web page that only forwards to an editor's own link.
fn unwrapped(url: Url) -> Url {
    let inner = url.query_pairs().find(|(key, _)| key == "url").filter(|_| url.path().ends_with("/redirect"));
    inner.and_then(|(_, inner)| Url::parse(&inner).ok()).unwrap_or(url)
}

fn is_install_link(url: &Url) -> bool {
    const ENDINGS: [&str; 8] = [
        "install-mcp",
        "mcp/install",
        "mcp-install",
        "mcp/add",
        "add_mcp",
        "mcp-import",
        "goose/extension",
        "goose://extension",
    ];
    let place = url[..url::Position::AfterPath].trim_end_matches('/');
    ENDINGS.iter().any(|ending| place.ends_with(ending))
}

fn document(url: &Url) -> Option<Value> {
    let all =
        |key: &'static str| url.query_pairs().filter(move |(name, _)| name == key).map(|(_, value)| value.into_owned());
    let first = |key| all(key).next();
    let mut config = match (first("config"), first("cmd"), first("url")) {
        (Some(config), ..) => decoded(&config)?,
        (None, Some(command), _) => {
            let asked =
                |pair: String| pair.split('=').next().map(|name| (name.to_owned(), format!("${{input:{name}}}")));
            json!({ "command": command, "args": Vec::from_iter(all("arg")), "env": BTreeMap::from_iter(all("env").filter_map(asked)) })
        }
        (None, None, Some(url)) => json!({ "url": url }),
        _ => decoded(&unescaped(url.query()?))?,
    };
    if !entry::is_entry(&config) {
        return config.is_object().then_some(config);
    }
    let inputs = config.as_object_mut()?.remove("inputs").or_else(|| decoded(&first("inputs")?));
    Some(json!({ "servers": { first("id").or(first("name")).unwrap_or_default(): config }, "inputs": inputs }))
}

/// JSON, perhaps in base64 of either alphabet, and perhaps escaped once more.
fn decoded(text: &str) -> Option<Value> {
    let json = |text: &str| serde_json::from_str(text).or_else(|_| serde_json::from_str(&unescaped(text))).ok();
    let standard = unescaped(text).replace([' ', '-'], "+").replace('_', "/");
    json(text).or_else(|| json(&base::text::decode(&STANDARD_NO_PAD.decode(standard.trim_end_matches('=')).ok()?)))
}
