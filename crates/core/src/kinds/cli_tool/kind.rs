//! Command-line tools as a kind. Only those that the user registered travel.

use kernel::items::{Content, Cost, Find, Installing, Row, Summary, bin, line_costs, packed, unpacked};

use super::announce;
use super::registry::{self, CLI, Registered};
use crate::prelude::*;

pub struct CliTools;

impl Kind for CliTools {
    fn id(&self) -> KindId {
        CLI
    }

    fn names(&self, view: &View) -> Result<Vec<String>> {
        view.keys::<Registered>()
    }

    fn items(&self, view: &View, at: &Resolver) -> Result<Vec<Item>> {
        Ok(registry::all(view, at)?.into_keys().map(|name| Item::plain(at, CLI, name, CLI.default)).collect())
    }

    fn rows(&self, view: &View, at: &Resolver) -> Result<Vec<Row>> {
        let tools = registry::all(view, at)?.into_iter();
        Ok(tools.map(|(name, tool)| Row::plain(at, CLI, name, tool.entry.note)).collect())
    }

    fn costs(&self, audience: &Audience) -> Result<Vec<Cost>> {
        let Audience { view, resolver, .. } = audience;
        let is_told = audience.is_told("cli")?;
        Ok(line_costs(self.items(view, resolver)?, &announce::lines(view, resolver)?, |item| {
            is_told && item.decision.state == State::On
        }))
    }

    fn rename(&self, tx: &mut Tx, from: &str, to: &str) -> Result<()> {
        let entry = tx.get::<Registered>(from)?.ok_or_else(|| registry::missing(from))?;
        registry::require_free(tx, to, Some(from))?;
        tx.delete::<Registered>(from)?;
        tx.put(to, &entry)?;
        kernel::items::rename(tx, CLI, from, to)
    }

    fn remove(&self, tx: &mut Tx, name: &str) -> Result<Receipt> {
        tx.get::<Registered>(name)?.ok_or_else(|| registry::missing(name))?;
        bin::discard(tx, CLI, name, &[Registered::KIND], &[])
    }

    fn load(&self, view: &View, name: &str) -> Result<Option<Find>> {
        Ok(view.get::<Registered>(name)?.map(|entry| Find::new(CLI, name, Content::of_record(entry))))
    }

    /// A well-known tool, or a skill's own, has no entry and needs none.
    fn export(&self, view: &View, _: &Resolver, name: &str, _: bool) -> Result<Option<Find>> {
        self.load(view, name)
    }

    fn print(&self, _: &str, content: &Content, _: bool) -> Result<String> {
        Ok(base::text::digest(&content.record::<Registered>().command))
    }

    fn summary(&self, _: &str, content: &Content, _: bool) -> Summary {
        let Registered { command, note, .. } = content.record::<Registered>().clone();
        Summary { detail: note, uses: vec![command], ..Summary::default() }
    }

    fn install(&self, tx: &mut Tx, name: &str, content: &Content, _: &Installing) -> Result<Vec<Text>> {
        let mut entry = content.record::<Registered>().clone();
        if let Some(known) = registry::well_known(name).filter(|_| entry.note.is_empty()) {
            entry.note = known.note;
        }
        registry::put(tx, name, &entry)?;
        Ok(Vec::new())
    }

    fn pack(&self, content: &Content) -> Result<Value> {
        packed(content.record::<Registered>(), false)
    }

    fn unpack(&self, name: &str, entry: Value) -> Result<Find> {
        Ok(Find::new(CLI, name, Content::of_record(unpacked::<Registered>(&format!("clis.{name}."), entry)?)))
    }
}
