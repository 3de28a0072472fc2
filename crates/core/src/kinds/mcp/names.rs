//! The host's rules for the names of servers and tools.

use base::text::digest;
use unicode_normalization::UnicodeNormalization;

pub const MAX_SERVER: usize = 32;
const MAX_TOOL: usize = 64;

fn is_allowed(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// A name that the host takes. A valid one is left as it is.
pub fn repair(name: &str) -> String {
    if (1..=MAX_SERVER).contains(&name.len()) && name.chars().all(is_allowed) {
        return name.to_owned();
    }
    let plain: String = name.nfkd().filter(|c| !unicode_normalization::char::is_combining_mark(*c)).collect();
    let words: Vec<_> =
        plain.split(|c| !is_allowed(c)).map(|word| word.trim_matches('-')).filter(|w| !w.is_empty()).collect();
    let joined = words.join("-");
    // Where letters are lost, a hash keeps names such as 天气 and 地图 apart.
    if joined.is_empty() || joined.len() > MAX_SERVER || plain.chars().any(|c| c.is_alphanumeric() && !c.is_ascii()) {
        let stem =
            if joined.is_empty() { "mcp" } else { joined[..joined.len().min(MAX_SERVER - 5)].trim_end_matches('-') };
        return format!("{stem}-{}", &digest(name.trim())[..4]);
    }
    joined
}

/// What the host calls a server's tool. One that is too long, or has other characters, is cut and gets a hash.
pub fn host_tool_name(server: &str, tool: &str) -> String {
    let joined = format!("mcp__{server}__{tool}");
    if joined.len() <= MAX_TOOL && joined.chars().all(is_allowed) {
        return joined;
    }
    let replace = |unit| char::from_u32(u32::from(unit)).filter(|c| is_allowed(*c)).unwrap_or('_');
    let stem: String = joined.encode_utf16().map(replace).take(MAX_TOOL - 13).collect();
    format!("{stem}_{}", &digest(format!("{server}\0{tool}"))[..12])
}

pub fn without_server<'a>(server: &str, host_name: &'a str) -> &'a str {
    ["mcp__", server, "__"].into_iter().try_fold(host_name, str::strip_prefix).unwrap_or(host_name)
}
