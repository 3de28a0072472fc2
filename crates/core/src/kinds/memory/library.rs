//! How memories lie in the file library: in a folder for each scene, and with their attachments in a folder of their own.

use base::archive::{File, first_level, last_part};
use base::text::frontmatter::Document;
use base::text::{markdown_stem, name};
use kernel::items::{Content, Find, Layout, Place, scenes};
use kernel::layers::root_of;

use super::files::{self, KEYS, MAX_DEPTH, main_file_names};
use super::{MEMORY, Memories};
use crate::prelude::*;

const MAX_ATTACHMENT_BYTES: usize = 8 << 20;
const MAX_ATTACHMENTS: usize = 32;

impl Library for Memories {
    fn layout(&self) -> &'static Layout {
        &Layout {
            folder: "memories",
            main: None,
            max_bytes: 256 << 10,
            codes: [Code::MemoryMissing, Code::MemoryExists, Code::MemoryConflict],
        }
    }

    fn places(&self, view: &View) -> Result<Vec<(String, Place)>> {
        let scans = scenes::all_folders(view, self)?.into_iter().map(|scene| files::scan(view, &scene));
        Ok(scans.collect::<Result<Vec<_>>>()?.into_iter().flat_map(|scan| scan.found).collect())
    }

    fn find(&self, view: &View, id: &str) -> Result<Option<Place>> {
        if !view.entries(&self.dir(&view.room.home))?.iter().any(|scene| scene.name == root_of(id)) {
            return Ok(None);
        }
        Ok(files::scan(view, root_of(id))?.found.into_iter().find(|(other, _)| other == id).map(|(_, place)| place))
    }

    fn place_for(&self, tx: &mut Tx, id: &str, has_folder: bool, old: Option<&Place>) -> Result<Place> {
        // One that was named by hand can be moved to another scene as it is.
        let was = old.map(|old| disk::relative(&self.dir(&tx.room.home), &old.main.with_extension("")));
        let is_new = |part: &&str| was.as_ref().is_none_or(|was| !was.split('/').skip(1).any(|had| had == *part));
        name::check(root_of(id))?;
        id.split('/').filter(is_new).try_for_each(name::check)?;
        if id.matches('/').count() > MAX_DEPTH + 1 {
            fail!(LimitExceeded, "It lies more than 8 folders deep.", "它所在的文件夹超过 8 层。");
        }
        // Neither may it become an attachment, nor make one of another memory.
        let place = place_of(&tx.room.home, id, has_folder);
        let is_respelled = old.is_some_and(|old| {
            name::fold(&old.root().to_string_lossy()) == name::fold(&place.root().to_string_lossy())
        });
        let mut outer = id.match_indices('/').skip(1).map(|(end, _)| id[..end].to_owned());
        let inner = if has_folder && !is_respelled { files::scan(tx, id)?.found.pop() } else { None };
        if let Some(other) = outer.find(|outer| bundle_at(tx, outer).is_some()).or(inner.map(|(id, _)| id)) {
            return Err(self.taken(&other));
        }
        scenes::ensure(tx, root_of(id)).map(|()| place)
    }

    /// The limit is for the body. A header gets some room on top.
    fn check(&self, text: &str, beside: &[File]) -> Result<()> {
        self.check_size(text.len() / 4)?;
        self.check_size(Document::head(text, KEYS).1.len())?;
        if text.contains('\0') {
            fail!(MemoryNotText, "It is not a text file. Save it as UTF-8.", "它不是文本文件，请另存为 UTF-8。");
        }
        check_attachments(beside.len(), beside.iter().map(|file| file.bytes.len()).max().unwrap_or(0))
    }

    fn group(&self, files: Vec<File>) -> Vec<Find> {
        let scenes = first_level(files).1.into_iter().filter(|(scene, _)| !scene.starts_with('.'));
        scenes.flat_map(|(scene, files)| memories_in(&scene, files)).collect()
    }

    fn lay_out(&self, id: &str, Content { text, beside, .. }: &Content) -> Vec<File> {
        let main = if beside.is_empty() { format!("{id}.md") } else { format!("{id}/{}.md", last_part(id)) };
        [File::new(main, text.clone())].into_iter().chain(beside.iter().map(|file| file.clone().under(id))).collect()
    }
}

pub fn check_attachments(count: usize, largest: usize) -> Result<()> {
    if count > MAX_ATTACHMENTS || largest > MAX_ATTACHMENT_BYTES {
        fail!(LimitExceeded, "A memory can have 32 attachments of 8 MiB each.", "最多 32 个附件，每个最多 8 MiB。");
    }
    Ok(())
}

pub fn place_of(home: &Home, id: &str, has_folder: bool) -> Place {
    let (folder, file) =
        (id.split('/').fold(Memories.dir(home), |path, part| path.join(part)), format!("{}.md", last_part(id)));
    Place { main: if has_folder { folder.join(file) } else { folder.with_file_name(file) }, has_folder }
}

pub fn bundle_at(view: &View, id: &str) -> Option<Place> {
    let usual = place_of(&view.room.home, id, true).main;
    let mains = main_file_names(last_part(id)).map(|main| usual.with_file_name(main));
    mains.into_iter().find(|main| view.is_file(main)).map(|main| Place { main, has_folder: true })
}

/// Bundles come first, as one hides a file of the same name.
fn memories_in(parent: &str, files: Vec<File>) -> Vec<Find> {
    let ((flat, folders), mut found) = (first_level(files), Vec::new());
    for (name, files) in folders.into_iter().filter(|(name, _)| !name.starts_with('.')) {
        let (id, mains) = (format!("{parent}/{name}"), main_file_names(&name));
        match files.iter().any(|file| mains.contains(&file.path)) {
            true => found.extend(Content::of_folder(files, &mains).map(|content| Find::new(MEMORY, id, content))),
            false => found.extend(memories_in(&id, files)),
        }
    }
    let plain = |File { path, bytes, .. }| {
        Some(Find::new(MEMORY, format!("{parent}/{}", markdown_stem(&path)?), Content::of_text(bytes)))
    };
    found.extend(flat.into_iter().filter(|file| !file.path.starts_with('.')).filter_map(plain));
    found
}
