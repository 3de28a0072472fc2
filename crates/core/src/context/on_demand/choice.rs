//! What a conversation's last request held. The next one keeps to it, so that the provider's prompt cache holds.

use base::text::some_of;
use rusqlite::OptionalExtension;

use super::shelf::Shelf;
use crate::context::allowance::Tokens;
use crate::context::requests;
use crate::kinds::own_tools;
use crate::prelude::*;

/// Losing it costs one cache miss, so it is no part of the store.
const TABLE: &str =
    "CREATE TABLE IF NOT EXISTS choices (session TEXT PRIMARY KEY, at INTEGER NOT NULL, choice TEXT NOT NULL);
    CREATE INDEX IF NOT EXISTS choices_by_age ON choices (at)";
const KEPT_SECONDS: i64 = 30 * 24 * 60 * 60;

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub allowance: Tokens,
    /// What had been used lately at its first request.
    pub lately: Vec<(KindId, String)>,
    /// What was on and sent whole.
    pub whole: Vec<(KindId, String)>,
    /// Every tool of ours or a server's that it was sent, with the size of its schema.
    tools: BTreeMap<String, usize>,
}

pub fn load(room: &Toolroom, session: &str) -> Option<Choice> {
    let query = "SELECT choice FROM choices WHERE session = ?1";
    let json = room.cache(TABLE, |sql| {
        Ok(sql.prepare_cached(query)?.query_row([session], |row| row.get::<_, String>(0)).optional()?)
    });
    serde_json::from_str(&json.ok()??).ok()
}

fn save(room: &Toolroom, session: &str, choice: &Choice) {
    let _ = room.cache(TABLE, |sql| {
        sql.execute("DELETE FROM choices WHERE at < unixepoch() - ?1", [KEPT_SECONDS])?;
        Ok(sql
            .execute("REPLACE INTO choices VALUES (?1, unixepoch(), ?2)", (session, serde_json::to_string(choice)?))?)
    });
}

pub fn inherit(room: &Toolroom, source: &str, fork: &str) {
    load(room, source).iter().for_each(|choice| save(room, fork, choice));
}

/// A request is about to be made.
pub fn fix(audience: &Audience) -> Result<()> {
    struct Fixed;
    let fixing = || {
        let (room, shelf) = (audience.view.room, Shelf::of(audience)?);
        let own = own_tools::offered(audience).into_iter().chain(super::offered(audience)?);
        let own = own.map(|tool| (tool.name.to_owned(), 0));
        let sent = shelf.entries().filter(|it| it.is_tool() && audience.has(it.kind(), &it.ware.id, it.state));
        let is_limited = shelf.allowance.tokens != Tokens::Unlimited;
        let whole = shelf.entries().filter(|it| is_limited && it.state == State::On && !shelf.is_waiting(it));
        let now = Choice {
            allowance: shelf.allowance.tokens,
            lately: shelf.lately.clone(),
            whole: whole.map(|it| (it.kind(), it.ware.id.clone())).collect(),
            tools: sent.map(|it| (it.ware.call_name.clone(), it.ware.size.bytes)).chain(own).collect(),
        };
        let before = load(room, audience.session);
        if let Some(change) = before.as_ref().and_then(|before| change_between(&before.tools, &now.tools)) {
            requests::note_change(room, audience.session, change);
        }
        if before.as_ref() != Some(&now) {
            save(room, audience.session, &now);
        }
        Ok(Fixed)
    };
    audience.cached(fixing).map(drop)
}

fn change_between(old: &BTreeMap<String, usize>, new: &BTreeMap<String, usize>) -> Option<Text> {
    let added: Vec<_> = new.keys().filter(|name| !old.contains_key(*name)).collect();
    let removed: Vec<_> = old.keys().filter(|name| !new.contains_key(*name)).collect();
    let changed: Vec<_> = new.keys().filter(|name| old.get(*name).is_some_and(|size| *size != new[*name])).collect();
    let parts = [
        (added, ["Tools added: ", "新增工具："]),
        (removed, ["Tools removed: ", "移除工具："]),
        (changed, ["Tools changed: ", "工具有变化："]),
    ];
    let said = parts.into_iter().filter(|(names, _)| !names.is_empty()).map(|(names, [en, zh])| {
        let names = some_of(&names, 4);
        text!("{en}{names}", "{zh}{names}")
    });
    Some(Text::join(said, " · ", " · ")).filter(|change| !change.en.is_empty())
}
