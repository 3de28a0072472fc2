//! What has changed at the sources of imported things. Applying an update is the ordinary import of its source.

use super::import::ops::{ImportSource, plan};
use super::import::{self, Arrival, Outcome, Report, Source, from_catalog};
use super::{catalog, migrate};
use crate::kinds::{bundle, skill};
use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![Op::task("update.check", "Lists what has changed at the sources of imported things.", check).guarded()]
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct UpdateCheck {
    /// Looks only at other agents and folders on this machine.
    pub offline: Option<bool>,
}

#[derive(Serialize, TS)]
pub struct SourceUpdate {
    /// For `import.apply`, along with the ids of the items. `null` for what `migrate.apply` takes.
    pub source: Option<ImportSource>,
    #[serde(flatten)]
    pub report: Report,
}

#[derive(Default, Serialize, TS)]
pub struct Updates {
    pub items: Vec<SourceUpdate>,
    /// Skills from git, which `skill.update` merges with local edits.
    pub skills: Vec<skill::SkillUpdate>,
    pub problems: Vec<Text>,
}

pub fn check(call: &Call, UpdateCheck { offline }: UpdateCheck) -> Result<Updates> {
    let (is_online, mut updates) = (offline != Some(true), Updates::default());
    let (arrivals, bundles) = call.read(|view| {
        let is_here = |(id, arrival): &(String, Arrival)| {
            let kind = Arrival::kind_in(id);
            !id.starts_with(from_catalog::PREFIX)
                || kind.is_some_and(|kind| kind.handler().names(view).is_ok_and(|all| all.contains(&arrival.name)))
        };
        Ok((Vec::from_iter(view.all::<Arrival>()?.into_iter().filter(is_here)), bundle::all(view)?))
    })?;
    let given = arrivals.iter().filter_map(|(id, _)| id.split(':').next());
    let sources: BTreeSet<_> = given.chain(bundles.iter().map(|(_, facts)| facts.source.as_str())).collect();
    let mut add = |source: Option<ImportSource>, mut report: Report| {
        let changed: HashSet<_> =
            report.items.iter().filter(|row| row.outcome == Outcome::Update).map(|row| row.id.clone()).collect();
        report.items.retain(|row| changed.contains(row.within.as_ref().unwrap_or(&row.id)));
        report.notes = report.items.iter().flat_map(|row| row.notes.clone()).collect();
        updates.items.extend((!report.items.is_empty()).then_some(SourceUpdate { source, report }));
    };
    if sources
        .iter()
        .any(|source| source.starts_with("agent.") || (source.contains(": ") && !Path::new(source).is_absolute()))
    {
        add(None, Report { problems: Vec::new(), ..import::preview(call, &call.read(migrate::everything)?)? });
    }
    for (done, address) in sources.iter().enumerate() {
        call.progress(done, sources.len(), Text::verbatim(*address))?;
        let source = match address.strip_prefix(from_catalog::PREFIX) {
            Some(id) if is_online || id.starts_with(catalog::built_in::SOURCE) => catalog::entry(call, id, true)
                .map(|entry| ImportSource { catalog_id: Some(entry.id), ..ImportSource::default() }),
            None if (is_online && base::archive::is_git_url(address))
                || (Path::new(address).is_absolute() && Path::new(address).is_dir()) =>
            {
                Ok(ImportSource {
                    source: Source { path: Some(address.to_string()), ..Source::default() },
                    ..ImportSource::default()
                })
            }
            _ => continue,
        };
        match source.and_then(|source| Ok((plan(call, source.clone())?, source))) {
            Ok((plan, mut source)) => {
                source.source.commit = plan.commit;
                add(Some(source), plan.report);
            }
            Err(failure) => {
                updates.problems.push(failure.message.about(address.trim_start_matches(from_catalog::PREFIX)))
            }
        }
    }
    if is_online {
        updates.skills = skill::check_updates(call, Default::default())?.items;
        updates.skills.retain(|skill| skill.commit.is_some() || skill.problem.is_some());
    }
    Ok(updates)
}
