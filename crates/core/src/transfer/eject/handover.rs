//! Staging the hand-over. The preview runs the same code and drops the change.

use kernel::guards::lock;
use kernel::items::Find;
use kernel::layers::Tie;

use crate::kinds::mcp::patch::{self, Level};
use crate::kinds::mcp::{self, Origin};
use crate::kinds::skill::{self, Listed, SKILL, Skills, finding};
use crate::prelude::*;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "EjectPlan")]
pub struct Handover {
    pub patch_file: PathBuf,
    /// They become rows of the patch file.
    pub servers: Vec<EjectedServer>,
    /// Existing rows that are enabled or disabled to match their switches.
    pub rows: Vec<Text>,
    pub skills_folder: PathBuf,
    pub skills: Vec<String>,
    pub left_behind: Vec<Text>,
    /// What to run next.
    pub remove_command: String,
}

#[derive(Serialize, TS)]
pub struct EjectedServer {
    pub name: String,
    /// The names of the secrets that its row holds in clear.
    pub secrets: Vec<String>,
}

pub fn hand_over(tx: &mut Tx) -> Result<Handover> {
    let resolver = Resolver::load(tx, &LayerRef::default())?;
    let rest = super::left_behind::list(tx, &resolver)?;
    let mut handover = Handover {
        patch_file: patch::path(tx.room, Level::Home),
        servers: Vec::new(),
        rows: Vec::new(),
        skills_folder: tx.room.home.dsh.join("skills"),
        skills: Vec::new(),
        left_behind: Vec::new(),
        remove_command: format!("dsh plugin --profile {} remove dsh-toolroom", patch::profile(tx.room)),
    };
    handover.move_servers(tx, &resolver)?;
    handover.copy_skills(tx, &resolver)?;
    handover.left_behind.extend(rest);
    Ok(handover)
}

impl Handover {
    fn move_servers(&mut self, tx: &mut Tx, resolver: &Resolver) -> Result<()> {
        let known = mcp::known(tx, resolver)?;
        let is_on = |name: &str| known.iter().any(|server| server.name == name && server.decision.state != State::Off);
        let (rows, mut leaving) = (patch::rows(tx)?, Vec::new());
        for name in mcp::names(tx)? {
            let origin = mcp::origin(tx, &name)?;
            if origin == Origin::Store && is_on(&name) {
                leaving.push(name);
                continue;
            }
            let named: Vec<_> =
                rows.iter().filter(|row| row.package == mcp::CLIENT && row.config["serverName"] == *name).collect();
            // Of several rows with one name, the host takes only one enabled.
            let row = named.iter().find(|row| !row.disabled).or(named.first());
            if let Some(row) = row.filter(|row| origin != Origin::Store && row.disabled == is_on(&name)) {
                patch::set_disabled(tx, &row.id, !row.disabled)?;
                self.rows.push(match row.disabled {
                    true => text!("{name} is enabled, as you switched it on", "{name}：启用，因为你已将其开启"),
                    false => text!("{name} is disabled, as you switched it off", "{name}：停用，因为你已将其关闭"),
                });
            }
        }
        let mut configs = Vec::new();
        for name in leaving {
            let config = self.row_for(tx, &name);
            configs.extend(self.spared(config)?.map(|config| (name, config)));
        }
        if !configs.is_empty() && self.spared(mcp::move_out(tx, Level::Home, configs))?.is_none() {
            self.servers.clear();
        }
        Ok(())
    }

    /// What cannot be moved is named among what stays behind.
    fn spared<T>(&mut self, outcome: Result<T>) -> Result<Option<T>> {
        match outcome {
            Err(error) if !error.is_fatal() => self.left_behind.push(error.message),
            other => return other.map(Some),
        }
        Ok(None)
    }

    fn row_for(&mut self, view: &View, name: &str) -> Result<Value> {
        let draft = mcp::draft(view, name)?;
        self.left_behind.extend(mcp::lacking_in_a_row(view, name)?);
        let config = mcp::row_for(view, name)?;
        let hidden = mcp::Draft { definition: draft.without_secrets(), ..Default::default() };
        let secrets = hidden.asks().into_iter().filter(|ask| ask.required).map(|ask| ask.label).collect();
        self.servers.push(EjectedServer { name: name.to_owned(), secrets });
        Ok(config)
    }

    fn copy_skills(&mut self, tx: &mut Tx, resolver: &Resolver) -> Result<()> {
        let locked = tx.all::<Layer>()?.into_iter().filter(|(_, layer)| layer.locked);
        let locked: Vec<_> =
            locked.map(|(key, _)| Resolver::load(tx, &(&LayerId::from_key(&key)).into())).collect::<Result<_>>()?;
        let skills = skill::catalog(tx, resolver)?;
        let total = skills.len();
        for (done, Listed { name, source, path, decision }) in skills.into_iter().enumerate() {
            tx.progress(done, total, Text::verbatim(&name))?;
            let Some(path) = path.filter(|_| source == "library" && decision.state != State::Off) else { continue };
            if let Some(bundle) = Tie::of(tx, SKILL, &name)?.member.map(|member| member.holder.name) {
                self.left_behind.push(text!(
                    "\"{name}\" is not copied, as it needs the other files of bundle {bundle}.",
                    "“{name}”未复制，因为它依赖套件 {bundle} 中的其他文件。"
                ));
                continue;
            }
            let read = finding::at(&path).map_err(|error| self.left_behind.push(error.message.about(&name)));
            let Ok(Some(Find { mut content, left_out, .. })) = read else { continue };
            // Toolroom serves a faulty skill in repaired form, and the host alone would drop it.
            content.text = skill::repaired(&content.text, &name);
            let places = [self.skills_folder.join(&name), self.skills_folder.join(format!("{name}.md"))];
            let Some(taken) = places.iter().find(|place| is_taken(place)) else {
                spare_locks(tx, &locked, &name)?;
                self.left_behind.extend(left_out.into_iter().map(|cause| cause.about(&name)));
                for file in Skills.lay_out(&name, &content) {
                    tx.write_file_with_mode(&self.skills_folder.join(&file.path), file.bytes, file.executable)?;
                }
                self.skills.push(name);
                continue;
            };
            let theirs = finding::at(taken).ok().flatten();
            let theirs = theirs.map(|skill| Skills.print(&name, &skill.content, false)).transpose()?;
            if theirs != Some(Skills.print(&name, &content, false)?) {
                let taken = taken.display();
                self.left_behind.push(text!(
                    "The library's \"{name}\" is not copied, as {taken} is a different skill.",
                    "技能库中的“{name}”未复制，因为 {taken} 是另一个技能。"
                ));
            }
        }
        Ok(())
    }
}

/// An empty folder is free. On Windows an undo leaves one for as long as DSH watches it.
fn is_taken(place: &Path) -> bool {
    let is_empty = || place.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    place.symlink_metadata().is_ok_and(|found| !(found.is_dir() && is_empty()))
}

/// A lock lets the hand-over pass, as no layer gains or loses by it. The exception has the library off and DSH's
/// folder on, so that the copy would show there.
fn spare_locks(view: &View, locked: &[Resolver], skill: &str) -> Result<()> {
    let gains = |held: &&Resolver| {
        let is_off = |source| held.decide_from(SKILL, skill, source, State::On).state == State::Off;
        is_off("library") && !is_off("dsh")
    };
    locked.iter().filter(gains).try_for_each(|held| lock::require_unlocked(view, &held.layer))
}
