//! Taking one change out of a record that holds many independent things, such as a layer's switches.

use serde_json::{Map, Value};

/// `now` without the change from `before` to `after`, or `None` if a part that it touched has changed since.
pub(super) fn revert(before: &Value, after: &Value, now: &Value) -> Option<Value> {
    part(Some(before), Some(after), Some(now))?
}

/// A part that is absent counts as an empty map or set.
fn part(before: Option<&Value>, after: Option<&Value>, now: Option<&Value>) -> Option<Option<Value>> {
    if before == after {
        return Some(now.cloned());
    }
    if now == after {
        return Some(before.cloned());
    }
    let as_map = |value: Option<&Value>| value.map_or(Some(Map::new()), |value| value.as_object().cloned());
    if let (Some(before), Some(after), Some(mut now)) = (as_map(before), as_map(after), as_map(now)) {
        for key in before.keys().chain(after.keys().filter(|key| !before.contains_key(*key))) {
            match part(before.get(key), after.get(key), now.get(key))? {
                Some(value) => now.insert(key.clone(), value),
                None => now.remove(key),
            };
        }
        return Some(Some(now.into()));
    }
    let as_set = |value: Option<&Value>| match value {
        None => Some(Vec::new()),
        Some(value) => value.as_array().filter(|members| members.iter().all(Value::is_string)).cloned(),
    };
    let (before, after, mut now) = (as_set(before)?, as_set(after)?, as_set(now)?);
    for member in before.iter().chain(&after).filter(|member| before.contains(member) != after.contains(member)) {
        match (now.iter().position(|held| held == member), after.contains(member)) {
            (Some(at), true) => drop(now.remove(at)),
            (None, false) => now.push(member.clone()),
            _ => return None,
        }
    }
    Some(Some(now.into()))
}
