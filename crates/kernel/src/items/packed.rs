//! Records as a pack's manifest holds them. People read and edit that file.

use serde::de::DeserializeOwned;

use crate::prelude::*;

pub const MANIFEST: &str = "toolroom.json";

/// As JSON without the fields that say nothing. In a scene an empty list says something: all off.
pub fn packed(record: &impl Serialize, keeps_empty_lists: bool) -> Result<Value> {
    let mut fields: serde_json::Map<_, _> = serde_json::from_value(serde_json::to_value(record)?)?;
    fields.retain(|_, value| match value {
        Value::Array(items) => keeps_empty_lists || !items.is_empty(),
        Value::Object(inner) => !inner.is_empty(),
        other => !(other.is_null() || other == "" || other == false),
    });
    Ok(fields.into())
}

/// A misspelt key would read as an absent one, which means something else: `skils` would leave all skills on.
/// `place` is the path to the entry, with a dot at its end.
pub fn unpacked<T: Default + Serialize + DeserializeOwned>(place: &str, entry: Value) -> Result<T> {
    let keys = |object: &Value| object.as_object().into_iter().flat_map(|map| map.keys().cloned()).collect::<Vec<_>>();
    let (known, is_remark) = (keys(&serde_json::to_value(T::default())?), |key: &str| key.starts_with(['$', '/', '_']));
    if let Some(key) = keys(&entry).into_iter().find(|key| !known.contains(key) && !is_remark(key)) {
        let known = known.join(", ");
        fail!(
            PackInvalid,
            "{MANIFEST} has the unknown key \"{place}{key}\". The keys there are: {known}.",
            "{MANIFEST} 中有未知的键“{place}{key}”。该处可用的键有：{known}。"
        );
    }
    serde_path_to_error::deserialize(entry).map_err(|cause| unreadable_manifest(format!("{place}{cause}")))
}

pub fn unreadable_manifest(cause: impl std::fmt::Display) -> Error {
    error!(PackInvalid, "{MANIFEST} cannot be read: {cause}", "无法读取 {MANIFEST}：{cause}")
}
