//! Telling which folders of a source are plugins.

use base::archive::resolve;

use crate::prelude::*;
use crate::transfer::loose::Loose;

const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
/// In the order in which a folder with several is read.
pub const MANIFESTS: [&str; 3] = [".claude-plugin/plugin.json", "gemini-extension.json", "manifest.json"];

pub struct Root {
    /// With `/` between its parts.
    pub folder: String,
    /// What a marketplace says of it.
    pub entry: Value,
}

pub fn parse_json(bytes: &[u8]) -> Result<Value> {
    let parsed = jsonc_parser::parse_to_serde_value(&base::text::decode(bytes), &Default::default());
    parsed.map_err(|cause| error!(DataInvalid, "It is not valid JSON: {cause}", "它不是有效的 JSON：{cause}"))
}

/// `path` without a whole last part, and without the `/` before that.
fn folder_of<'a>(path: &'a str, file: &str) -> Option<&'a str> {
    path.strip_suffix(file).and_then(|rest| if rest.is_empty() { Some(rest) } else { rest.strip_suffix('/') })
}

/// The folder that a file lies in, which is empty at the top.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// What follows a folder in a path inside it.
pub fn inside<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

pub fn roots(
    paths: &[&str],
    read: &dyn Fn(&str) -> Result<Value>,
    notes: &mut Vec<Text>,
    problems: &mut Vec<Text>,
) -> Vec<Root> {
    let mut roots = Vec::<Root>::new();
    for (path, top) in paths.iter().filter_map(|path| Some((path, folder_of(path, MARKETPLACE)?))) {
        let Ok(market) = read(path).map_err(|failure| problems.push(failure.message.about(path))) else { continue };
        let mut elsewhere = Vec::new();
        for entry in market["plugins"].list() {
            match local_folder(&market, entry).and_then(|folder| resolve(top, &folder)) {
                Some(folder) if paths.iter().any(|path| inside(&folder, path).is_some()) => {
                    roots.push(Root { folder, entry: entry.clone() })
                }
                _ => elsewhere.push(entry["name"].as_str().unwrap_or("?")),
            }
        }
        let (count, names) = (elsewhere.len(), elsewhere.join(", "));
        notes.extend((count > 0).then(|| {
            text!(
                "The marketplace lists plugins ({count}) that are not in it. Import their own repositories: {names}",
                "该市场还列出了 {count} 个不在其中的插件，请导入它们各自的仓库：{names}"
            )
        }));
    }
    for (path, manifest) in MANIFESTS.iter().flat_map(|manifest| paths.iter().map(move |path| (path, manifest))) {
        let Some(folder) = folder_of(path, manifest).filter(|folder| roots.iter().all(|root| root.folder != *folder))
        else {
            continue;
        };
        let is_plugin =
            *manifest != "manifest.json" || read(path).is_ok_and(|it| it["server"]["mcp_config"].is_object());
        // A marketplace's own folder holds its plugins, whatever it is to another agent.
        let holds_others = || roots.iter().any(|root| inside(folder, &root.folder).is_some());
        let is_in_another = || roots.iter().any(|root| inside(&root.folder, folder).is_some());
        if is_plugin && !holds_others() && !is_in_another() {
            roots.push(Root { folder: folder.to_owned(), entry: Value::Null });
        }
    }
    roots
}

/// Where a marketplace keeps one of its entries, if in its own repository.
pub fn local_folder(market: &Value, entry: &Value) -> Option<String> {
    let source = entry["source"].as_str()?;
    let top = market["metadata"]["pluginRoot"].as_str().filter(|_| !source.starts_with('.')).unwrap_or_default();
    resolve(&resolve("", top)?, source)
}
