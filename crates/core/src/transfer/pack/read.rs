//! A pack's files as a bundle. Nothing in them is trusted.

use base::archive::{Contents, File, first_level};
use base::text::digest;
use kernel::items::{Content, Find, MANIFEST, libraries, scenes};

use super::manifest::{Manifest, PackKind};
use super::{export, snapshot};
use crate::prelude::*;
use crate::transfer::import::{Bundle, Tracking};

/// Where a repository keeps its team's pack.
pub const IN_PROJECT: &str = ".dsh/scene";

pub struct Pack {
    pub kind: PackKind,
    /// A scene pack's scene.
    pub scene: Option<String>,
    /// Changes with any byte of the pack.
    pub digest: String,
    pub bundle: Bundle,
}

impl Pack {
    pub fn read(view: &View, contents: Contents) -> Result<Self> {
        let Contents { name, files, problems, .. } = contents;
        let (mut flat, mut folders) = first_level(files_of_pack(&name, files)?);
        let mut strays: Vec<_> = flat.extract_if(.., |file| file.path != MANIFEST).map(|file| file.path).collect();
        let mut manifest = Manifest::parse(&flat[0].bytes)?;
        let prints = folders.iter().flat_map(|(folder, files)| files.iter().map(move |file| (folder.as_str(), file)));
        let prints = prints.chain([("", &flat[0])]).map(|(dir, it)| (dir, &it.path, digest(&it.bytes), it.executable));
        let digest = digest(serde_json::to_vec(&prints.collect::<Vec<_>>())?);

        let mut bundle =
            Bundle { problems, items: manifest.take_items()?, ..Bundle::new("pack", name, Tracking::None) };
        for library in libraries() {
            bundle
                .items
                .extend(library.sort_out(folders.remove(library.layout().folder).unwrap_or_default(), &mut strays));
        }
        for item in &mut bundle.items {
            item.tie = manifest.ties.remove(&kernel::layers::Tie::key(item.kind, &item.name)).unwrap_or_default();
        }
        let unread = folders.into_keys().filter(|folder| !folder.starts_with('.')).map(|folder| folder + "/");
        let strays = Vec::from_iter(unread.chain(strays)).join(", ");
        bundle.notes.extend((!strays.is_empty()).then(|| {
            text!("These are no part of a pack, and stay behind: {strays}", "以下内容不属于场景包，未导入：{strays}")
        }));
        let mut pack = Self { kind: manifest.kind, scene: None, digest, bundle };
        match pack.kind {
            PackKind::Scene => pack.confine_to_scene(view)?,
            PackKind::Snapshot => snapshot::complete(&mut pack.bundle, manifest),
        }
        Ok(pack)
    }

    /// Refuses content other than what the user saw.
    pub fn require_digest(&self, seen: &str) -> Result<()> {
        if seen != self.digest {
            fail!(
                PackChanged,
                "The pack has changed since its preview. Look at it again.",
                "场景包在预览之后发生了变化，请重新查看。"
            );
        }
        Ok(())
    }

    /// What a scene pack brings is on in its scene and nowhere else.
    fn confine_to_scene(&mut self, view: &View) -> Result<()> {
        let mut scenes: Vec<_> = self.bundle.items.iter_mut().filter(|item| item.kind == SCENE).collect();
        let count = scenes.len();
        let [Find { name, content, .. }] = &mut scenes[..] else {
            fail!(
                PackInvalid,
                "A scene pack holds one scene, and this has {count}.",
                "场景包应只含一个场景，此包含有 {count} 个。"
            );
        };
        // What it owns would otherwise land in a folder that every conversation reads.
        scenes::check_name(view, name).or_else(|error| {
            if error.code == Code::NameClash || name == kernel::layers::project::PROJECT { Ok(()) } else { Err(error) }
        })?;
        // A pack that was exported from here is the scene that is here.
        if export::self_contained(view, name).is_ok_and(|own| own == *content.record()) {
            *content = Content::of_record(scenes::require(view, name)?);
        }
        let (name, bundle) = (name.clone(), &mut self.bundle);
        let is_stray =
            |item: &mut Find| item.kind.owner == Some(SCENE) && SCENE.rest(&name, item.kind, &item.name).is_none();
        for Find { name: id, kind, .. } in bundle.items.extract_if(.., is_stray) {
            let [en, zh] = kind.noun;
            bundle.problems.push(text!(
                "Left out the {en} \"{id}\": a pack can only bring those of its own scene.",
                "已跳过{zh}“{id}”：场景包只能包含自身场景的{zh}。"
            ));
        }
        let switched = bundle.items.iter_mut().filter(|item| item.kind.has_switch() && item.kind.owner.is_none());
        switched.for_each(|item| (item.state, item.tie.project) = (Some(State::Off), None));
        (bundle.is_public, self.scene) = (true, Some(name));
        Ok(())
    }
}

/// The files beside and below the manifest, which may be inside a wrapper folder or a repository's `.dsh/scene`.
fn files_of_pack(name: &str, files: Vec<File>) -> Result<Vec<File>> {
    let roots = files.iter().filter_map(|file| file.path.strip_suffix(MANIFEST));
    let is_expected = |root: &&str| {
        let outer = root.strip_suffix(&format!("{IN_PROJECT}/")).unwrap_or(root);
        outer.is_empty() || outer.find('/') == Some(outer.len() - 1)
    };
    let mut roots: Vec<_> = roots.filter(is_expected).map(String::from).collect();
    roots.sort_by_key(|root| (!root.is_empty(), !root.contains(IN_PROJECT)));
    let root = match &roots[..] {
        [] => {
            fail!(PackNone, "{name} is not a pack: it has no {MANIFEST}.", "{name} 不是场景包：其中没有 {MANIFEST}。")
        }
        [first, _, ..] if !first.is_empty() && !first.contains(IN_PROJECT) => {
            let all = roots.join(", ");
            fail!(
                PackInvalid,
                "{name} holds several packs: {all}. Choose one.",
                "{name} 中有多个场景包：{all}。请选择其中一个。"
            )
        }
        [first, ..] => first,
    };
    let inside = |file: File| Some(File { path: file.path.strip_prefix(root)?.to_owned(), ..file });
    Ok(files.into_iter().filter_map(inside).collect())
}
