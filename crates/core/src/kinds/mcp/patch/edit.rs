//! Changes to rows, staged in a `Tx`. Make them inside [`super::commit`], which sees that the host loads them.

use std::ops::Range;

use super::rows::{Patch, Place, not_utf8, overrides};
use super::{Level, Row, backups, path, sealed, splice, yaml};
use crate::prelude::*;

pub fn insert(tx: &mut Tx, level: Level, id: &str, package: &str, config: Option<Value>) -> Result<()> {
    let mut row = json!({ "id": id, "name": package });
    if let Some(config) = config {
        row["config"] = config;
    }
    append(tx, level, json!({ "insert": [row] }))
}

/// Rows of one package by their ids, in one edit of the file.
pub fn insert_all(tx: &mut Tx, level: Level, package: &str, rows: Vec<(String, Value)>) -> Result<()> {
    let entry = |(id, config)| json!({ "insert": [{ "id": id, "name": package, "config": config }] });
    change(tx, level, |entries| entries.as_array_mut().map(|entries| entries.extend(rows.into_iter().map(entry))))
}

/// Takes out a row and the entries that override it.
pub fn remove(tx: &mut Tx, id: &str) -> Result<()> {
    // Last first, so that the places of the others still hold.
    for (level, pointer) in find(tx, id)?.places.into_iter().rev() {
        change(tx, level, |entries| {
            let only_row = pointer.strip_suffix("/insert/0").filter(|entry| {
                let list = entries.pointer(&format!("{entry}/insert")).and_then(Value::as_array);
                list.is_some_and(|rows| rows.len() == 1)
            });
            let (list, index) = only_row.unwrap_or(&pointer).rsplit_once('/')?;
            entries.pointer_mut(list)?.as_array_mut()?.remove(index.parse().ok()?);
            Some(())
        })?;
    }
    Ok(())
}

/// Moves a row to the other file with every key that it has, its expressions and its comments.
pub fn relocate(tx: &mut Tx, id: &str, to: Level) -> Result<()> {
    let row = find(tx, id)?;
    let (level, pointer) = &row.places[0];
    let mut written = None;
    change_text(tx, *level, |text, _| {
        let Some((comments, entry)) = as_written(text, pointer) else { return Some(text.to_owned()) };
        written = Some(entry);
        Some([&text[..comments.start], &text[comments.end..]].concat())
    })?;
    remove(tx, id)?;
    change_text(tx, to, |text, mut entries| {
        entries.as_array_mut()?.push(json!({ "insert": [row.whole] }));
        let with = |entry: String| {
            let kept: String = text.split_inclusive('\n').filter(|line| line.trim_end() != "[]").collect();
            let gap = if kept.is_empty() || kept.ends_with('\n') { "" } else { "\n" };
            kept + &format!("{gap}{entry}\n").replace('\n', if text.contains("\r\n") { "\r\n" } else { "\n" })
        };
        // Its text may not fit there, if it uses an anchor that stays behind.
        written.and_then(|entry| splice::rewrite(&with(entry), &entries)).or_else(|| splice::rewrite(text, &entries))
    })
}

/// Where the comments above a row are, and the row with them as an entry of its own.
fn as_written(text: &str, pointer: &str) -> Option<(Range<usize>, String)> {
    let root = yaml::parse(text).ok()??;
    let steps: Vec<_> = pointer.split('/').skip(1).collect();
    let (entry, row) = (root.near(steps.first().copied()), root.near(steps.iter().copied()));
    let is_alone = steps.len() == 3 && entry.children().len() == 1 && entry.children()[0].children().len() == 1;
    let (comments, lines) = splice::lines_of(text, if is_alone { entry } else { row })?;
    let opening = if is_alone { "" } else { "- insert:\n" };
    Some((comments.clone(), format!("{opening}{}", text[comments.start..lines.end].replace("\r\n", "\n"))))
}

pub fn set_config(tx: &mut Tx, id: &str, config: Value) -> Result<()> {
    let places = find(tx, id)?.places;
    let (level, pointer) = last_to_set(tx, &places, "config")?.unwrap_or_else(|| places[0].clone());
    change(tx, level, |entries| entries.pointer_mut(&pointer).map(|entry| entry["config"] = config))
}

/// Works for any id. A row that comes from a bundle gets an override in the profile's file.
pub fn set_disabled(tx: &mut Tx, id: &str, disabled: bool) -> Result<()> {
    let row = super::rows(tx)?.into_iter().rfind(|row| row.id == id);
    let own_place = row.as_ref().map(|row| row.places[0].clone());
    let places = row.map_or_else(|| override_places(tx, id), |row| Ok(row.places))?;
    let Some(place) = last_to_set(tx, &places, "disabled")?.or(own_place.clone()) else {
        return append(tx, Level::Profile, json!({ "id": id, "disabled": disabled }));
    };
    change(tx, place.0, |entries| {
        let entry = entries.pointer_mut(&place.1)?.as_object_mut()?;
        if disabled || Some(&place) != own_place.as_ref() {
            entry.insert("disabled".into(), disabled.into());
        } else {
            entry.shift_remove("disabled");
        }
        Some(())
    })
}

fn find(tx: &Tx, id: &str) -> Result<Row> {
    let missing = || error!(PatchMissing, "No patch file has a row \"{id}\".", "补丁文件中没有“{id}”这一行。");
    super::rows(tx)?.into_iter().rfind(|row| row.id == id).ok_or_else(missing)
}

fn override_places(tx: &Tx, id: &str) -> Result<Vec<Place>> {
    let mut places = Vec::new();
    for level in Level::ALL {
        let entries = Patch::staged(tx, level)?.entries.into_iter().enumerate();
        places.extend(entries.filter(|(_, entry)| overrides(entry, id)).map(|(index, _)| (level, format!("/{index}"))));
    }
    Ok(places)
}

fn last_to_set(tx: &Tx, places: &[Place], key: &str) -> Result<Option<Place>> {
    for (level, pointer) in places.iter().rev() {
        if Value::from(Patch::staged(tx, *level)?.entries).pointer(&format!("{pointer}/{key}")).is_some() {
            return Ok(Some((*level, pointer.clone())));
        }
    }
    Ok(None)
}

fn append(tx: &mut Tx, level: Level, entry: Value) -> Result<()> {
    change(tx, level, |entries| entries.as_array_mut().map(|entries| entries.push(entry)))
}

/// Stages the file with the meaning that `edit` gives to its list of entries.
fn change(tx: &mut Tx, level: Level, edit: impl FnOnce(&mut Value) -> Option<()>) -> Result<()> {
    change_text(tx, level, |text, mut entries| edit(&mut entries).and_then(|()| splice::rewrite(text, &entries)))
}

fn change_text(tx: &mut Tx, level: Level, edit: impl FnOnce(&str, Value) -> Option<String>) -> Result<()> {
    let path = path(tx.room, level);
    let shown = path.display();
    let old = String::from_utf8(tx.read_file(&path)?.unwrap_or_default()).map_err(|_| not_utf8(&path))?;
    let (mark, body) = old.split_at(old.len() - old.trim_start_matches('\u{feff}').len());
    let Some(new) = edit(body, Patch::parse(body, &path)?.entries.into()) else {
        fail!(
            PatchLayout,
            "{shown} is laid out in a way that Toolroom cannot edit safely. Nothing was changed; edit it by hand.",
            "Toolroom 无法安全地编辑 {shown} 的这种写法。未做任何更改，请手动编辑。"
        );
    };
    tx.write_file(&path, format!("{mark}{new}"))
}

/// Keeps a backup, and the copies that undo needs, of each patch file that the change replaces. No copy, no write.
pub fn keep_copies(tx: &Tx) -> Result<()> {
    for level in Level::ALL {
        let path = path(tx.room, level);
        if !tx.changed_files().any(|change| change.path == tx.room.home.portable(&path)) {
            continue;
        }
        if let Some(old) = base::disk::read(&path)? {
            backups::add(tx.room, level, &sealed::keep(tx, &old)?)?;
        }
        tx.read_file(&path)?.map(|new| sealed::keep(tx, &new)).transpose()?;
    }
    Ok(())
}
