//! The file library: items that are Markdown files, which people also edit by hand.
//!
//! Names, revisions, size limits, links, renames and the recycle bin work here once, for every kind that has files.

use base::archive::{self, File, first_level};
use base::text::name::{self, fold};
use base::text::{decode, digest, markdown_stem};

use super::{Content, Find, Kind, bin, is_env_file, references};
use crate::prelude::*;

pub struct Layout {
    /// In the data folder, and in a pack.
    pub folder: &'static str,
    /// The main file in an item's own folder. Without one, an item is `<name>.md`.
    pub main: Option<&'static str>,
    pub max_bytes: usize,
    /// Its codes for a name that is unknown, a name that is taken, and a save over a later edit.
    pub codes: [Code; 3],
}

/// Where an item is.
#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    pub main: PathBuf,
    /// The folder around its main file is all its own.
    pub has_folder: bool,
}

impl Place {
    /// All that belongs to it: its folder, or its one file.
    pub fn root(&self) -> &Path {
        self.main.parent().filter(|_| self.has_folder).unwrap_or(&self.main)
    }

    /// Its files, and why any were left out.
    pub fn read(&self, view: &View) -> Result<Option<(Content, Vec<Text>)>> {
        let Some(text) = view.read_file(&self.main)? else { return Ok(None) };
        let is_on_disk = self.has_folder && self.root().is_dir();
        let mut contents = if is_on_disk { archive::read_path(self.root())? } else { Default::default() };
        contents.files.retain(|file| !self.main.file_name().is_some_and(|main| main.eq_ignore_ascii_case(&file.path)));
        Ok(Some((Content::of_files(text, contents.files), contents.problems)))
    }
}

#[derive(Default)]
pub struct Saving<'a> {
    pub name: &'a str,
    /// Its name so far, to rename it.
    pub from: Option<&'a str>,
    /// Refuses to change an item that exists.
    pub is_new: Option<bool>,
    /// Refuses to overwrite an edit made since this [`revision`].
    pub revision: Option<&'a str>,
    /// It is about to get more files.
    pub needs_folder: bool,
}

pub struct Saved {
    pub place: Place,
    pub summary: Text,
}

pub fn revision(bytes: &[u8]) -> String {
    digest(decode(bytes))
}

/// How a kind lays out its files. The defaults suit one whose items are named after their files or folders.
pub trait Library: Kind {
    fn layout(&self) -> &'static Layout;

    fn dir(&self, home: &Home) -> PathBuf {
        home.data.join(self.layout().folder)
    }

    fn places(&self, view: &View) -> Result<Vec<(String, Place)>> {
        let dir = self.dir(&view.room.home);
        let Some(main) = self.layout().main else {
            let files = view.markdown_files(&dir)?.into_iter();
            return Ok(files.map(|(name, main)| (name, Place { main, has_folder: false })).collect());
        };
        let folders = view.entries(&dir)?.into_iter();
        let places = folders.map(|folder| (folder.name, Place { main: folder.path.join(main), has_folder: true }));
        Ok(places.filter(|(_, place)| view.is_file(&place.main)).collect())
    }

    /// A name is only ever compared with what is listed, so it leads nowhere else, and its case counts on every system.
    fn find(&self, view: &View, name: &str) -> Result<Option<Place>> {
        Ok(self.places(view)?.into_iter().find(|(other, _)| other == name).map(|(_, place)| place))
    }

    /// Where a new item of this name goes, in place of `old` if it moves. It fails if no item can have the name.
    fn place_for(&self, tx: &mut Tx, name: &str, _has_folder: bool, _old: Option<&Place>) -> Result<Place> {
        name::check(name)?;
        let (dir, main) = (self.dir(&tx.room.home), self.layout().main);
        let file = main.map_or_else(|| dir.join(format!("{name}.md")), |main| dir.join(name).join(main));
        Ok(Place { main: file, has_folder: main.is_some() })
    }

    /// The limits, which hold at every entrance.
    fn check(&self, text: &str, _beside: &[File]) -> Result<()> {
        self.check_size(text.len())?;
        let [en, zh] = self.id().noun;
        if text.contains('\0') {
            fail!(FileNotText, "The {en} is not text: it holds a NUL byte.", "该{zh}不是文本：其中含有 NUL 字节。");
        }
        Ok(())
    }

    fn check_size(&self, bytes: usize) -> Result<()> {
        let ([en, zh], most) = (self.id().noun, self.layout().max_bytes >> 10);
        let most = if most < 1024 { format!("{most} KiB") } else { format!("{} MiB", most >> 10) };
        if bytes > self.layout().max_bytes {
            fail!(LimitExceeded, "A {en} can be at most {most}. Shorten it.", "一个{zh}最多 {most}，请精简。");
        }
        Ok(())
    }

    /// Drops what an earlier item of this name left behind, so that a new one starts at its default.
    fn start_afresh(&self, tx: &mut Tx, name: &str) -> Result<()> {
        crate::layers::forget(tx, self.id(), name)
    }

    /// The items among files whose paths start inside the kind's folder.
    fn group(&self, files: Vec<File>) -> Vec<Find> {
        let (flat, folders) = first_level(files);
        let plain = |file: File| Some((markdown_stem(&file.path)?.to_owned(), Content::of_text(file.bytes)));
        let items: Vec<_> = match self.layout().main {
            Some(main) => {
                folders.into_iter().filter_map(|(name, it)| Some((name, Content::of_folder(it, &[main])?))).collect()
            }
            None => flat.into_iter().filter_map(plain).collect(),
        };
        let shown = items.into_iter().filter(|(name, _)| !name.starts_with('.'));
        shown.map(|(name, content)| Find::new(self.id(), name, content)).collect()
    }

    /// The reverse of [`Library::group`], with the main file first.
    fn lay_out(&self, name: &str, content: &Content) -> Vec<File> {
        let main = self.layout().main.map_or_else(|| format!("{name}.md"), |main| format!("{name}/{main}"));
        let beside = content.beside.iter().map(|file| file.clone().under(name));
        [File::new(main, content.text.clone())].into_iter().chain(beside).collect()
    }
}

impl dyn Library + '_ {
    /// As [`Library::group`]. It also names the files that belong to no item, or else the folders that have some.
    pub fn sort_out(&self, files: Vec<File>, strays: &mut Vec<String>) -> Vec<Find> {
        let mut entries = BTreeMap::<_, Vec<_>>::new();
        for file in files {
            entries.entry(file.path.split_inclusive('/').next().unwrap_or_default().to_owned()).or_default().push(file);
        }
        let items_of = |(entry, files): (String, Vec<File>)| {
            let (count, items) = (files.len(), self.group(files));
            let unused = count.saturating_sub(items.iter().map(|item| 1 + item.content.beside.len()).sum());
            let folder = self.layout().folder;
            match unused {
                0 => {}
                _ if unused == count => strays.push(format!("{folder}/{entry}")),
                _ => strays.push(format!("{folder}/{entry} ({unused}/{count})")),
            }
            items
        };
        entries.into_iter().flat_map(items_of).collect()
    }

    pub fn missing(&self, name: &str) -> Error {
        let [en, zh] = self.id().noun;
        let message = text!("There is no {en} \"{name}\".", "没有名为“{name}”的{zh}。");
        Error { code: self.layout().codes[0], message }
    }

    pub fn require(&self, view: &View, name: &str) -> Result<Place> {
        self.find(view, name)?.ok_or_else(|| self.missing(name))
    }

    /// Creates, edits or renames an item. `compose` gets its main file, and returns the new text if that differs.
    pub fn save(
        &self,
        tx: &mut Tx,
        Saving { name, from, is_new, revision: opened, needs_folder }: Saving,
        compose: impl FnOnce(Option<&[u8]>) -> Result<Option<String>>,
    ) -> Result<Saved> {
        let (old_name, [en, zh]) = (from.unwrap_or(name), self.id().noun);
        let old = self.find(tx, old_name)?.filter(|_| is_new != Some(true) || old_name != name);
        let bytes = old.as_ref().map(|old| tx.read_file(&old.main)).transpose()?.flatten();
        if opened.is_some() && opened != bytes.as_deref().map(revision).as_deref() {
            let message = text!(
                "\"{old_name}\" was changed elsewhere after you opened it. Copy your text, cancel, and open it again.",
                "“{old_name}”在打开之后已被别处修改。请先复制你的内容，取消后重新打开。"
            );
            return Err(Error { code: self.layout().codes[2], message });
        }
        let starts_off = old.is_none() && self.id().default == State::Off;
        let place = match old {
            None if old_name != name => return Err(self.missing(old_name)),
            Some(old) if old_name == name && (old.has_folder || !needs_folder) => old,
            old => {
                let others: Vec<_> = self.names(tx)?.into_iter().filter(|it| old.is_none() || it != old_name).collect();
                match others.iter().find(|other| fold(other) == fold(name)) {
                    Some(other) if other == name => return Err(self.taken(name)),
                    Some(other) => return Err(name::clash(name, other)),
                    None => {}
                }
                let has_folder = needs_folder || old.as_ref().is_some_and(|old| old.has_folder);
                let place = self.place_for(tx, name, has_folder, old.as_ref())?;
                match &old {
                    Some(old) => self.move_files(tx, old.root(), &|file| match file == old.main {
                        true => place.main.clone(),
                        false => place.main.with_file_name(disk::relative(old.root(), file)),
                    })?,
                    None => self.require_room(tx, &place.main).and_then(|()| self.start_afresh(tx, name))?,
                }
                references::rename(tx, self.id(), old_name, name)?;
                place
            }
        };
        if let Some(text) = compose(bytes.as_deref())?.or(bytes.is_none().then(String::new)) {
            self.check(&text, &[])?;
            tx.write_file(&place.main, text)?;
        }
        let summary = match old_name == name {
            true if starts_off => text!("Created {en} \"{name}\". It starts off", "已创建{zh}“{name}”，默认关闭"),
            true => text!("Saved {en} \"{name}\"", "已保存{zh}“{name}”"),
            false => text!("Renamed {en} \"{old_name}\" to \"{name}\"", "已将{zh}“{old_name}”重命名为“{name}”"),
        };
        Ok(Saved { place, summary })
    }

    /// Moves a file, or all that is in a folder. It overwrites nothing, and never empties a folder that is linked in.
    pub fn move_files(&self, tx: &mut Tx, root: &Path, target_of: &dyn Fn(&Path) -> PathBuf) -> Result<()> {
        bin::refuse_links(root)?;
        for file in bin::files_under(root)? {
            let target = target_of(&file);
            if fold(&file.to_string_lossy()) != fold(&target.to_string_lossy()) {
                self.require_room(tx, &target)?;
            }
            tx.move_file(&file, &target)?;
        }
        Ok(())
    }

    pub fn require_room(&self, view: &View, path: &Path) -> Result<()> {
        let shown = path.display();
        let message = text!("{shown} is in the way. Choose another name.", "{shown} 已存在，请换一个名称。");
        if view.is_file(path) { Err(Error { code: self.layout().codes[1], message }) } else { Ok(()) }
    }

    pub fn read(&self, view: &View, name: &str) -> Result<Option<Find>> {
        let read = self.find(view, name)?.map(|place| place.read(view)).transpose()?.flatten();
        Ok(read.map(|(content, left_out)| Find { left_out, ..Find::new(self.id(), name, content) }))
    }

    /// Writes an item that came from elsewhere. Its name is free unless it `is_update`.
    pub fn store(&self, tx: &mut Tx, name: &str, content: &Content, is_update: bool) -> Result<()> {
        // Decoding is spared what no encoding could bring within the limit.
        self.check_size(content.text.len() / 8)?;
        self.check(&decode(&content.text), &content.beside)?;
        let (dir, files) = (self.dir(&tx.room.home), self.lay_out(name, content));
        if is_update {
            self.erase(tx, name)?;
        } else {
            files.iter().try_for_each(|file| self.require_room(tx, &dir.join(&file.path)))?;
            self.place_for(tx, name, !content.beside.is_empty(), None)?;
            self.start_afresh(tx, name)?;
        }
        // An edit to a file of secrets does not count as an edit of the item, so an update must spare it.
        for File { path, bytes, executable } in files {
            if !(is_env_file(&path) && tx.is_file(&dir.join(&path))) {
                tx.write_file_with_mode(&dir.join(path), bytes, executable)?;
            }
        }
        Ok(())
    }

    /// Removes an item's files, apart from those that hold secrets.
    pub fn erase(&self, tx: &mut Tx, name: &str) -> Result<()> {
        let files = self.find(tx, name)?.map(|place| bin::files_under(place.root())).transpose()?;
        let mut own = files.into_iter().flatten().filter(|file| !is_env_file(&disk::relative(Path::new(""), file)));
        own.try_for_each(|file| tx.remove_file(&file))
    }

    /// It depends on no line end or file mode, which git and Windows change.
    pub(super) fn print_files(&self, name: &str, content: &Content) -> Result<String> {
        let print = |each: File| match str::from_utf8(&each.bytes) {
            Ok(text) => (each.path, digest(text.replace("\r\n", "\n"))),
            Err(_) => (each.path, digest(&each.bytes)),
        };
        let files = self.lay_out(name, content).into_iter().filter(|file| !is_env_file(&file.path));
        let mut prints: Vec<_> = files.map(|file| print(file.under(self.layout().folder))).collect();
        prints.sort();
        Ok(digest(serde_json::to_vec(&prints)?))
    }

    /// The items whose files a change writes.
    pub fn touched_names(&self, tx: &Tx) -> Vec<String> {
        let name =
            |inner: &str| Some(inner.split_once('/').map(|(folder, _)| folder).or(markdown_stem(inner))?.to_owned());
        tx.changes_under(&self.dir(&tx.room.home)).into_iter().filter_map(|(inner, _)| name(inner)).collect()
    }
}
