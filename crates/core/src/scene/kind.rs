//! Scenes as a kind: one that a layer chooses, and that owns a folder in some libraries.

use kernel::items::{Content, Find, Installing, Names, Row, Summary, bin, packed, scenes, unpacked};
use kernel::layers::Opinion;

use crate::prelude::*;

pub struct Scenes;

/// With the switches on its own items moved to another scene's name. While an import settles that name, it is empty.
fn rehomed(content: &Content, from: &str, to: &str) -> Scene {
    let mut scene = content.record::<Scene>().clone();
    scene.respell(&|kind, id| Some(format!("{to}{}", SCENE.rest(from, kind, id)?)));
    scene
}

impl Kind for Scenes {
    fn id(&self) -> KindId {
        SCENE
    }

    fn names(&self, view: &View) -> Result<Vec<String>> {
        scenes::names(view).map(Vec::from_iter)
    }

    fn rows(&self, view: &View, at: &Resolver) -> Result<Vec<Row>> {
        let row = |name: String| {
            let state = if self.is_in_use(at, &name) { State::On } else { State::Off };
            Ok(Row::new(name.clone(), view.get::<Scene>(&name)?.unwrap_or_default().description, state))
        };
        scenes::names(view)?.into_iter().map(row).collect()
    }

    fn is_in_use(&self, at: &Resolver, id: &str) -> bool {
        at.scenes().any(|(entered, _)| entered == id)
    }

    fn rename(&self, tx: &mut Tx, from: &str, to: &str) -> Result<()> {
        let (scene, mut others) = (scenes::require(tx, from)?, scenes::names(tx)?);
        if from == to {
            return Ok(());
        }
        others.remove(from);
        if others.contains(to) { super::saving::require_new(tx, to) } else { scenes::check_name_among(to, others) }?;
        tx.delete::<Scene>(from)?;
        tx.put(to, &scene)?;
        for library in scenes::libraries() {
            let [old, new] = [from, to].map(|name| library.dir(&tx.room.home).join(name));
            library.move_files(tx, &old, &|file| new.join(disk::relative(&old, file)))?;
        }
        kernel::items::rename(tx, SCENE, from, to)
    }

    fn remove(&self, tx: &mut Tx, name: &str) -> Result<Receipt> {
        scenes::require(tx, name)?;
        scenes::require_unused(tx, name)?;
        let folders: Vec<PathBuf> = scenes::libraries().map(|library| library.dir(&tx.room.home).join(name)).collect();
        folders.iter().try_for_each(|folder| bin::refuse_links(folder))?;
        bin::discard(tx, SCENE, name, &[Scene::KIND], &folders)
    }

    fn names_in_use(&self, view: &View, _: bool) -> Result<Vec<String>> {
        Ok([self.names(view)?, scenes::reserved().map(String::from).collect()].concat())
    }

    fn load(&self, view: &View, name: &str) -> Result<Option<Find>> {
        Ok(view.get::<Scene>(name)?.map(|scene| Find::new(SCENE, name, Content::of_record(scene))))
    }

    fn export(&self, view: &View, _: &Resolver, name: &str, _: bool) -> Result<Option<Find>> {
        Ok(Some(Find::new(SCENE, name, Content::of_record(scenes::require(view, name)?))))
    }

    fn print(&self, name: &str, content: &Content, _: bool) -> Result<String> {
        let scene = rehomed(content, name, "");
        Ok(base::text::digest(serde_json::to_vec(&(&scene.description, scene.opinions()))?))
    }

    fn respelled(&self, name: &str, content: &Content, names: &Names) -> Option<Content> {
        let mut scene = rehomed(content, name, "");
        scene.respell(&|kind, id| names.brought(kind, id));
        Some(Content::of_record(scene))
    }

    /// Somebody else's scene may also turn on things that are already here.
    fn summary(&self, _: &str, content: &Content, is_public: bool) -> Summary {
        let scene = content.record::<Scene>();
        let line = |(kind, states): (KindId, BTreeMap<String, Opinion>)| {
            let on: Vec<_> =
                states.into_iter().filter(|(_, it)| *it != Opinion::Is(State::Off)).map(|(id, _)| id).collect();
            (!on.is_empty()).then(|| format!("{}: {}", kind.key, on.join(", ")))
        };
        let uses = scene
            .opinions()
            .states
            .into_iter()
            .filter_map(line)
            .chain(scene.chosen.0.iter().map(|(kind, name)| format!("{}: {name}", kind.key)));
        Summary { detail: scene.description.clone(), uses: uses.filter(|_| is_public).collect(), asks: Vec::new() }
    }

    fn install(&self, tx: &mut Tx, name: &str, content: &Content, _: &Installing) -> Result<Vec<Text>> {
        scenes::put(tx, name, rehomed(content, "", name)).map(|()| Vec::new())
    }

    fn pack(&self, content: &Content) -> Result<Value> {
        packed(content.record::<Scene>(), true)
    }

    fn unpack(&self, name: &str, entry: Value) -> Result<Find> {
        Ok(Find::new(SCENE, name, Content::of_record(unpacked::<Scene>(&format!("scenes.{name}."), entry)?)))
    }
}
