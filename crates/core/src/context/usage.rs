//! How often each tool, skill and persona is used. The counts stay in `cache.db` and hold no argument or result.

use kernel::layers::root_of;
use kernel::names::Rename;
use rusqlite::params;

use crate::prelude::*;

pub const RECENT_DAYS: i64 = 30;
const DAY_SECONDS: i64 = 24 * 60 * 60;

/// Days are counted from 1970.
pub const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS uses (
        kind TEXT NOT NULL, id TEXT NOT NULL, day INTEGER NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (kind, id, day)
    ) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS uses_here (
        place TEXT NOT NULL, kind TEXT NOT NULL, id TEXT NOT NULL, day INTEGER NOT NULL, count INTEGER NOT NULL,
        PRIMARY KEY (place, kind, id, day)
    ) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS uses_counted_since AS SELECT unixepoch() / 86400 AS day;
";

#[derive(Debug, Clone, Copy, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Uses {
    pub uses: u32,
    /// In the last 30 days.
    pub recent_uses: u32,
}

pub struct Usage {
    counts: HashMap<(KindId, String), Uses>,
    /// For how long uses have been counted.
    pub days: i64,
}

fn today() -> i64 {
    jiff::Timestamp::now().as_second() / DAY_SECONDS
}

impl Usage {
    pub fn load(room: &Toolroom) -> Result<Self> {
        room.cache(TABLES, |sql| {
            let mut query =
                sql.prepare_cached("SELECT kind, id, sum(count), sum(count * (day > ?1)) FROM uses GROUP BY 1, 2")?;
            let mut rows = query.query([today() - RECENT_DAYS])?;
            let mut counts = HashMap::new();
            while let Some(row) = rows.next()? {
                let Some(kind) = KindId::from_key(&row.get::<_, String>(0)?) else { continue };
                counts.insert((kind, row.get(1)?), Uses { uses: row.get(2)?, recent_uses: row.get(3)? });
            }
            let since: i64 = sql.query_row("SELECT day FROM uses_counted_since", [], |row| row.get(0))?;
            Ok(Self { counts, days: today() - since })
        })
    }

    pub fn of(&self, kind: KindId, id: &str) -> Uses {
        self.counts.get(&(kind, id.to_owned())).copied().unwrap_or_default()
    }
}

fn place_of(resolver: &Resolver) -> String {
    resolver.project.as_ref().map(|(path, _)| kernel::layers::workspace_key(path)).unwrap_or_default()
}

/// What has been used lately where an agent works, with a weight that fades by the day. The most used comes first.
pub fn lately(audience: &Audience) -> Result<Vec<(KindId, String)>> {
    let query = "SELECT kind, id FROM uses_here WHERE place = ?1 AND day > ?2 - ?3
        GROUP BY 1, 2 ORDER BY sum(count / (1.0 + abs(?2 - day))) DESC, 1, 2 LIMIT 200";
    audience.view.room.cache(TABLES, |sql| {
        let mut query = sql.prepare_cached(query)?;
        let rows = query.query_map((place_of(&audience.resolver), today(), RECENT_DAYS), |row| {
            Ok((row.get::<_, String>(0)?, row.get(1)?))
        })?;
        Ok(rows.flatten().filter_map(|(kind, id)| Some((KindId::from_key(&kind)?, id))).collect())
    })
}

/// A renamed item must not pass for an unused one. The old counts stay, as the rename may be undone.
pub fn carry_uses(tx: &mut Tx, Rename { kind, from, to }: &Rename) -> Result<()> {
    let copy = |table: &str, place: &str| {
        format!(
            "REPLACE INTO {table} SELECT {place} kind, ?4 || substr(id, length(?3) + 1), day, count FROM {table}
            WHERE (kind = ?1 AND id = ?3) OR (kind = ?2 AND substr(id, 1, length(?3) + 1) = ?3 || '/')"
        )
    };
    for copy in [copy("uses", ""), copy("uses_here", "place,")].iter().filter(|_| !tx.is_rehearsal()) {
        let values = params![kind.key, kind.part().map(|part| part.key), from, to];
        let copied = tx.room.cache(TABLES, |sql| Ok(sql.execute(copy, values).map(drop)?));
        copied.unwrap_or_else(|failure| tx.room.report(failure));
    }
    Ok(())
}

/// A tool call that succeeded, with those of its arguments that are short enough to be names.
#[derive(Deserialize, TS)]
pub struct ToolUse {
    session: String,
    tool: String,
    arguments: Value,
}

pub fn record(call: &Call, ToolUse { session, tool, arguments }: ToolUse) -> Result<()> {
    let mut used = Vec::new();
    call.read(|view| {
        for kind in KindId::all().filter(|kind| kind.is_counted) {
            let Some(id) = kind.handler().called(view, &session, &tool, &arguments)? else { continue };
            used.extend(kind.owner.filter(|_| kind.is_part()).map(|owner| (owner, root_of(&id).to_owned())));
            used.push((kind, id));
        }
        Ok(())
    })?;
    let count = "INSERT INTO uses VALUES (?1, ?2, ?3, 1) ON CONFLICT DO UPDATE SET count = count + 1";
    let here = "INSERT INTO uses_here VALUES (?4, ?1, ?2, ?3, 1) ON CONFLICT DO UPDATE SET count = count + 1";
    used.iter().try_for_each(|(kind, id)| {
        let place = call.read(|view| Ok(place_of(&Audience::at_step(view, &session)?.resolver)))?;
        call.room.cache(TABLES, |sql| {
            sql.execute(count, params![kind.key, id, today()])?;
            Ok(sql.execute(here, params![kind.key, id, today(), place]).map(drop)?)
        })
    })
}
