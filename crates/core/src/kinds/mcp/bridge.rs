//! The `mcp-remote` program. A patch file needs it for SSE and for signing in, as the host can do neither. A stored
//! server does without it, even if it is written that way.

use super::definition::{Definition, Transport, is_web_address};
use super::{mask, placeholder};
use crate::prelude::*;

const PACKAGE: &str = "mcp-remote";
const VERSION: &str = "0.18.3";

/// As a local command, if the host needs that. Header values travel in the environment, out of the process list.
pub fn bridged(definition: Definition) -> Definition {
    if definition.transport == Transport::Stdio || (definition.transport != Transport::Sse && !definition.oauth) {
        return definition;
    }
    let only = if definition.transport == Transport::Sse { "sse-only" } else { "http-only" };
    let mut args = ["-y", &format!("{PACKAGE}@{VERSION}"), &definition.url].map(String::from).to_vec();
    args.extend(definition.oauth_callback_port.map(|port| port.to_string()));
    args.extend(["--transport".into(), only.into()]);
    args.extend(definition.url.starts_with("http:").then(|| "--allow-http".into()));
    // The bridge would print its URL on the host's terminal.
    let has_secret = !mask::spans_in_url(&definition.url).is_empty() || placeholder::has_any(&definition.url);
    args.extend(has_secret.then(|| "--silent".into()));
    let mut env = BTreeMap::new();
    for (index, (name, value)) in definition.headers.iter().enumerate() {
        args.extend(["--header".into(), placeholder::escape(&format!("{name}:${{MCP_HEADER_{index}}}"))]);
        env.insert(format!("MCP_HEADER_{index}"), value.clone());
    }
    Definition { transport: Transport::Stdio, command: "npx".into(), args, env, ..definition }.tidied()
}

/// The server behind a call of the bridge. `None` if it is none, or uses an option that has no counterpart here.
pub fn unbridged(definition: &Definition) -> Option<Definition> {
    let words = [&definition.command].into_iter().chain(&definition.args).map(String::as_str);
    let mut words = words.skip_while(|word| ["cmd", "/c", "npx", "npx.cmd", "-y", "--yes"].contains(word));
    words.next().filter(|package| package.split('@').next() == Some(PACKAGE))?;
    let url = words.next().filter(|url| is_web_address(url) || placeholder::has_any(url))?;
    let mut direct =
        Definition { transport: super::transport_of(url), url: url.into(), is_secret: None, ..definition.clone() };
    let mut unused: BTreeSet<_> = definition.env.keys().collect();
    while let Some(word) = words.next() {
        match word {
            "--allow-http" | "--silent" | "--debug" => {}
            "--transport" if words.next()?.starts_with("sse") => direct.transport = Transport::Sse,
            "--transport" => direct.transport = Transport::StreamableHttp,
            "--header" => {
                let (name, value) = words.next()?.split_once(':')?;
                let mut value = value.to_owned();
                for (variable, set) in &definition.env {
                    let spelling = format!("${{{variable}}}");
                    unused.retain(|other| *other != variable || !value.contains(&spelling));
                    value = value.replace(&placeholder::escape(&spelling), &spelling).replace(&spelling, set);
                }
                direct.headers.insert(name.into(), value);
            }
            port => direct.oauth_callback_port = Some(port.parse().ok()?),
        }
    }
    // Any other variable is meant for the bridge itself, such as its proxy.
    (unused.is_empty() && definition.env_file.is_empty()).then(|| direct.tidied())
}
