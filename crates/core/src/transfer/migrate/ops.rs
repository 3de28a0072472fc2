use super::{agents, mcp_manager, skill_panel, smc_center, tool_management};
use crate::kinds::mcp::MCP;
use crate::prelude::*;
use crate::transfer::import::{self, Applied, Bundle, Choices, Report};

pub fn ops() -> Vec<Op> {
    let mut ops = vec![
        Op::read("migrate.offer", "Names what there is to move in from, until that is done or put off.", offer),
        Op::write("migrate.dismiss", "Stops the offer to move in.", |tx, _: NoArgs| tx.put("", &Answered {})),
        Op::task("migrate.preview", "Lists what the predecessors and other agents hold.", preview).guarded(),
        Op::task("migrate.apply", "Imports the predecessors' data, and other agents' if asked, as one change.", apply)
            .writes()
            .confirms(),
    ];
    ops.extend(super::repository::ops());
    ops
}

/// The user has seen the first offer.
#[derive(Serialize, Deserialize)]
struct Answered {}

impl Record for Answered {
    const KIND: &str = "moving-answered";
}

fn predecessors(view: &View) -> Result<Vec<Bundle>> {
    let home = &view.room.home;
    let mut bundles = vec![tool_management::read(view), smc_center::read(home), skill_panel::read(home)];
    bundles.push(mcp_manager::read(view, &bundles)?);
    bundles.retain(|bundle| !bundle.is_empty());
    Ok(bundles)
}

pub fn everything(view: &View) -> Result<Vec<Bundle>> {
    let mut bundles = predecessors(view)?;
    bundles.extend(agents::read(view, &bundles)?);
    Ok(bundles)
}

#[derive(Serialize, TS)]
struct MovingOffer {
    sources: Vec<String>,
}

/// The panel asks after every change, so this only looks whether the sources' files exist.
fn offer(view: &View, _: NoArgs) -> Result<MovingOffer> {
    if view.get::<Answered>("")?.is_some() {
        return Ok(MovingOffer { sources: Vec::new() });
    }
    let home = &view.room.home;
    let found = [
        (tool_management::TITLE, tool_management::hub(home).is_dir()),
        (smc_center::TITLE, smc_center::store(home).is_dir()),
        (skill_panel::TITLE, skill_panel::pool(home).is_dir()),
        (mcp_manager::TITLE, !mcp_manager::state_files(home).is_empty()),
    ];
    let found = found.into_iter().filter(|(_, is_here)| *is_here).map(|(title, _)| title);
    Ok(MovingOffer { sources: found.chain(agents::present(home)).map(String::from).collect() })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct MigratePreview {
    /// Whether to look at other agents too. By default it does.
    pub agents: Option<bool>,
}

pub fn preview(call: &Call, args: MigratePreview) -> Result<Report> {
    import::preview(call, &call.read(if args.agents == Some(false) { predecessors } else { everything })?)
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct MigrateApply {
    #[serde(flatten)]
    pub choices: Choices,
    /// Takes all that other agents hold too. With `ids`, it is not needed.
    pub agents: Option<bool>,
    /// Switches on the servers that come from other agents.
    pub turn_on: Option<bool>,
}

pub fn apply(call: &Call, MigrateApply { choices, agents, turn_on }: MigrateApply) -> Result<Applied> {
    let wants_agents = agents.unwrap_or(choices.ids.is_some());
    let mut bundles = call.read(if wants_agents { everything } else { predecessors })?;
    let foreign = bundles.iter_mut().filter(|bundle| turn_on == Some(true) && agents::is_agent(&bundle.source));
    foreign.for_each(|bundle| bundle.turn_on(MCP));
    call.commit(|tx| {
        let applied = import::apply(tx, &bundles, &choices)?;
        if applied.added > 0 {
            tx.put("", &Answered {})?;
        }
        Ok(applied)
    })
}
