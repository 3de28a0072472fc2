//! A profile's `package.json`, and the bundles that the user installed into it.

use crate::prelude::*;

pub struct Bundle {
    pub name: String,
    pub version: Option<String>,
    pub description: String,
    /// The profile lists it among the bundles to load.
    pub is_selected: bool,
    /// The ids of the rows that it inserts.
    pub rows: Vec<String>,
}

/// `null` if there is none.
pub fn manifest(dir: &Path) -> Result<Value> {
    let path = dir.join("package.json");
    disk::read_text(&path)?.map_or(Ok(Value::Null), |json| {
        serde_json::from_str(&json).map_err(|cause| {
            let path = path.display();
            error!(PluginManifest, "{path} is not valid JSON: {cause}", "{path} 不是有效的 JSON：{cause}")
        })
    })
}

pub fn dependencies(profile: &Path) -> Result<Vec<String>> {
    Ok(manifest(profile)?["dependencies"].as_object().into_iter().flat_map(|all| all.keys().cloned()).collect())
}

pub fn bundles(profile: &Path) -> Result<Vec<Bundle>> {
    let selected = strings(&manifest(profile)?["dsh"]["profile"]["bundles"]);
    let bundle = |name: String| {
        let dir = profile.join("node_modules").join(&name);
        // One unreadable package must not hide the others.
        let package = manifest(&dir).unwrap_or_default();
        let patches = strings(&package["dsh"]["bundle"]["patch"]);
        let mut rows = Vec::new();
        for yaml in patches.iter().filter_map(|patch| disk::read_text(&dir.join(patch)).ok().flatten()) {
            inserted_ids(&serde_yaml::from_str(&yaml).unwrap_or_default(), false, &mut rows);
        }
        (!patches.is_empty()).then(|| Bundle {
            version: package["version"].as_str().map(String::from),
            description: package["description"].as_str().unwrap_or_default().to_owned(),
            is_selected: selected.contains(&name),
            name,
            rows,
        })
    };
    Ok(dependencies(profile)?.into_iter().filter_map(bundle).collect())
}

/// A list of strings, or a single one.
fn strings(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(|item| item.as_str().map(String::from)).collect()
}

fn inserted_ids(rows: &serde_yaml::Value, are_inserted: bool, ids: &mut Vec<String>) {
    for row in rows.as_sequence().into_iter().flatten() {
        ids.extend(row["id"].as_str().filter(|_| are_inserted).map(String::from));
        inserted_ids(&row["insert"], true, ids);
        if row["group"] == true {
            inserted_ids(&row["config"], are_inserted, ids);
        }
    }
}
