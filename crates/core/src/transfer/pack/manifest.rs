//! `toolroom.json`: what a pack holds besides its files.

use base::archive::File;
use kernel::items::{Content, Find, MANIFEST, packed, unpacked, unreadable_manifest};
use kernel::layers::Tie;

use crate::prelude::*;

const FORMAT: u64 = 1;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum PackKind {
    #[default]
    Scene,
    Snapshot,
}

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    format: u64,
    pub kind: PackKind,
    /// The items that are records, in a section for each kind.
    #[serde(flatten)]
    sections: serde_json::Map<String, Value>,
    /// What each item will ask for. It is there for people to read; the placeholders are what counts.
    secrets: BTreeMap<String, Vec<String>>,
    /// The bundle or the project that an item belongs to, by its kind and name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub ties: BTreeMap<String, Tie>,
    /// Only in a snapshot.
    pub layers: BTreeMap<String, Layer>,
    /// The lists of names that the layers' pins share.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub pin_lists: BTreeMap<String, kernel::layers::PinList>,
    /// Only in a snapshot: settings, by record kind and key.
    pub records: BTreeMap<String, BTreeMap<String, Value>>,
}

/// The scenes come first, as they say what a pack is about.
fn sections() -> impl Iterator<Item = (&'static str, KindId)> {
    [SCENE]
        .into_iter()
        .chain(KindId::all().filter(|kind| *kind != SCENE))
        .filter_map(|kind| Some((kind.pack_section?, kind)))
}

impl Default for Manifest {
    fn default() -> Self {
        let (kind, secrets, ties, layers, pin_lists, records) = Default::default();
        let sections = sections().map(|(section, _)| (section.into(), json!({}))).collect();
        Self { format: FORMAT, kind, sections, secrets, ties, layers, pin_lists, records }
    }
}

/// An item's files, by their paths in a pack and in the data folder.
pub fn laid_out(kind: KindId, name: &str, content: &Content) -> Vec<File> {
    let library = kind.handler().shelf();
    library.lay_out(name, content).into_iter().map(|file| file.under(library.layout().folder)).collect()
}

/// Takes out a section that is written only if it holds something.
fn optional<T: serde::de::DeserializeOwned + Default>(manifest: &mut Value, key: &str) -> Result<T> {
    let section = manifest.as_object_mut().and_then(|all| all.shift_remove(key));
    Ok(section.map(serde_json::from_value).transpose().map_err(unreadable_manifest)?.unwrap_or_default())
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        // A pack in a repository is edited by hand, so comments and trailing commas are let through.
        let mut value: Value = jsonc_parser::parse_to_serde_value(&base::text::decode(bytes), &Default::default())
            .map_err(unreadable_manifest)?;
        match value["format"].as_u64() {
            Some(FORMAT) => {
                let (ties, pin_lists) = (optional(&mut value, "ties")?, optional(&mut value, "pin_lists")?);
                Ok(Self { ties, pin_lists, ..unpacked("", value)? })
            }
            Some(newer) if newer > FORMAT => fail!(
                PackNewer,
                "This pack is in format {newer}, and this Toolroom reads format {FORMAT}. Update Toolroom, then import it.",
                "此场景包的格式版本为 {newer}，当前 Toolroom 只能读取版本 {FORMAT}。请先升级 Toolroom。"
            ),
            _ => Err(unreadable_manifest(text!("it needs \"format\": {FORMAT}", "缺少 \"format\": {FORMAT}"))),
        }
    }

    pub fn take_items(&mut self) -> Result<Vec<Find>> {
        let mut items = Vec::new();
        for (section, kind) in sections() {
            let entries = self.sections.remove(section).map(BTreeMap::<String, Value>::deserialize).transpose();
            for (name, entry) in
                entries.map_err(|cause| unreadable_manifest(format!("{section}: {cause}")))?.unwrap_or_default()
            {
                items.push(kind.handler().unpack(&name, entry)?);
            }
        }
        Ok(items)
    }

    /// The whole pack in path order: this manifest with the items' records in it, and the items' files.
    pub fn pack(mut self, mut items: Vec<Find>) -> Result<Vec<File>> {
        let mut files = Vec::new();
        items.sort_by(|a, b| a.name.cmp(&b.name));
        for Find { kind, name, content, tie, .. } in items {
            self.ties.extend((tie != Tie::default()).then(|| (Tie::key(kind, &name), tie)));
            let (handler, Some(section)) = (kind.handler(), kind.pack_section) else {
                files.extend(laid_out(kind, &name, &content));
                continue;
            };
            let asks = handler.summary(&name, &content, true).asks.into_iter().filter(|ask| ask.required);
            let labels: Vec<_> = asks.map(|ask| ask.label).collect();
            self.secrets.extend((!labels.is_empty()).then(|| (name.clone(), labels)));
            self.sections[section][name] = handler.pack(&content)?;
        }
        files.push(File::new(MANIFEST, serde_json::to_string_pretty(&packed(&self, true)?)? + "\n"));
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }
}
