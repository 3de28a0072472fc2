//! Gathering a scene and all that it turns on.

use base::archive::{self, File};
use kernel::items::{Content, Find, scenes};
use kernel::layers::{EVERYTHING, Entered, Opinion, Tie};
use kernel::names::Control;

use super::manifest::Manifest;
use crate::prelude::*;

/// Collects items, with a note for each that has to stay out.
pub struct Gatherer<'a, 'v> {
    view: &'a View<'v>,
    /// It decides which project's items can be found.
    resolver: Resolver,
    with_secrets: bool,
    /// A pack is for other people, so it gets placeholders for this machine's paths.
    is_shared: bool,
    /// The kinds that the user left out.
    pub without: BTreeSet<KindId>,
    /// How many files and bytes have been taken.
    load: (usize, u64),
    taken: BTreeSet<(KindId, String)>,
    pub items: Vec<Find>,
    pub notes: Vec<Text>,
}

impl<'a, 'v> Gatherer<'a, 'v> {
    pub fn new(view: &'a View<'v>, layer: &LayerRef, with_secrets: bool) -> Result<Self> {
        Ok(Self {
            view,
            resolver: Resolver::load(view, layer)?,
            with_secrets,
            is_shared: false,
            without: BTreeSet::new(),
            load: (1, 0),
            taken: BTreeSet::new(),
            items: Vec::new(),
            notes: Vec::new(),
        })
    }

    pub fn take(&mut self, kind: KindId, name: &str, is_snapshot: bool) {
        if self.taken.contains(&(kind, name.to_owned())) || self.without.contains(&kind) {
            return;
        }
        let checked = name.split('/').try_for_each(base::text::name::check);
        let mut related = Vec::new();
        match checked.and_then(|()| self.export(kind, name, is_snapshot)) {
            Ok(Some(mut item)) => {
                related.extend(item.tie.member.iter().map(|member| (member.holder.kind, member.holder.name.clone())));
                let members = kind.has_members.then(|| Tie::members(self.view, kind, name).ok()).flatten();
                related.extend(members.into_iter().flatten().map(|(kind, id, _)| (kind, id)));
                self.notes.extend(item.left_out.drain(..).map(|note| note.about(name)));
                if !self.with_secrets {
                    self.notes.extend(kind.handler().strip_secrets(name, &mut item.content));
                }
                self.items.push(item);
            }
            Ok(None) => return,
            Err(Error { code: Code::ItemMissing, message }) => self.notes.push(message),
            Err(failure) => {
                let Text { en, zh } = failure.message;
                self.notes.push(text!("\"{name}\" is not included. {en}", "未包含“{name}”。{zh}"));
            }
        }
        self.taken.insert((kind, name.to_owned()));
        related.iter().for_each(|(kind, name)| self.take(*kind, name, is_snapshot));
    }

    /// One item that would take the archive over its limits costs only itself.
    fn export(&mut self, kind: KindId, name: &str, is_snapshot: bool) -> Result<Option<Find>> {
        let Some(mut item) = kind.handler().export(self.view, &self.resolver, name, is_snapshot)? else {
            return Ok(None);
        };
        item.tie = Tie::of(self.view, kind, name)?;
        let project = self.resolver.project.as_ref().map(|(path, _)| &**path);
        if let Some((content, notes)) =
            self.is_shared.then(|| kind.handler().portable(&self.view.room.home, project, &item.content)).flatten()
        {
            item.content = content;
            self.notes.extend(notes.into_iter().map(|note| note.about(name)));
        }
        item.tie.project.take_if(|_| self.is_shared);
        let files = &item.content.beside;
        let bytes = files.iter().map(|file| file.bytes.len() as u64).sum::<u64>() + item.content.text.len() as u64;
        if bytes > archive::MAX_PACKED / 2 && archive::zip(files).is_err() {
            fail!(
                LimitExceeded,
                "It alone is over the limit of 64 MiB. Copy its folder by hand.",
                "仅它一项就超过 64 MiB 的上限，请手动复制它的文件夹。"
            );
        }
        let load = (self.load.0 + files.len() + 1, self.load.1 + bytes);
        archive::check_unpacked(load.0, load.1)?;
        self.load = load;
        Ok(Some(item))
    }

    /// Takes what a scene turns on.
    pub fn take_ticked(&mut self, scene: &Scene) {
        for (kind, states) in
            scene.opinions().states.into_iter().filter(|(kind, _)| kind.travels() && kind.owner.is_none())
        {
            let on = states.iter().filter(|(id, opinion)| *id != EVERYTHING && **opinion != Opinion::Is(State::Off));
            on.for_each(|(id, _)| self.take(kind, id, false));
        }
        scene.chosen.0.iter().for_each(|(kind, name)| self.take(*kind, name, false));
    }
}

pub fn scene_pack(view: &View, name: &str, layer: &LayerRef) -> Result<(Vec<File>, Vec<Text>)> {
    let (scene, mut gatherer) = (self_contained(view, name)?, Gatherer::new(view, layer, false)?);
    gatherer.is_shared = true;
    gatherer.take_ticked(&scene);
    for library in scenes::libraries() {
        let own = library.names(view)?.into_iter().filter(|id| SCENE.rest(name, library.id(), id).is_some());
        own.for_each(|id| gatherer.take(library.id(), &id, false));
    }
    gatherer.items.push(Find::new(SCENE, name, Content::of_record(scene)));
    Ok((Manifest::default().pack(gatherer.items)?, gatherer.notes))
}

/// A scene with the global switches that shape it written in: muted tools, memories that are off, and on demand.
pub fn self_contained(view: &View, name: &str) -> Result<Scene> {
    let mut scene = scenes::require(view, name)?;
    let entered = Some(Entered::of(name));
    let global = Layer { entered, snapshot: None, ..Layer::load(view, &LayerId::Global)? };
    let resolver = Resolver::new(view, vec![(global.clone(), LayerId::Global)], None)?;
    let state = |kind, id: &str| resolver.decide(kind, id, State::On).state;
    for (kind, picks) in scene.sections.0.iter_mut().filter(|(kind, _)| kind.control == Control::SwitchOrOnDemand) {
        picks
            .iter_mut()
            .for_each(|pick| pick.state = Some(state(*kind, &pick.name)).filter(|it| *it != State::On).or(pick.state));
    }
    let stated = scene.opinions();
    for (kind, of) in KindId::all().filter_map(|kind| Some((kind, kind.owner?))) {
        let is_carried = |owner| {
            if of == SCENE {
                owner == name
            } else {
                stated.on(of, owner).is_some_and(|it| it != Opinion::Is(State::Off))
            }
        };
        let switched = global.switches.states.get(&kind).into_iter().flat_map(|states| states.keys());
        for id in switched.chain(global.blocks.get(&kind).into_iter().flatten()) {
            let (decided, own) = (state(kind, id), stated.on(kind, id));
            let differs = if decided == State::On { own.is_none() } else { own != Some(Opinion::Is(decided)) };
            if differs && id.split_once('/').is_some_and(|(owner, _)| is_carried(owner)) {
                scene.set(kind, id, decided);
            }
        }
    }
    Ok(scene)
}
