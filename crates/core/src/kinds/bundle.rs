//! Bundles: other agents' plugins, each kept whole in a folder. Their skills, personas and servers are ordinary items
//! that are tied to the bundle.

use base::archive::File;
use base::text::decode;
use base::text::frontmatter::{self, Document, Keys};
use kernel::audience::Size;
use kernel::items::{Content, Cost, Installing, Layout, Row, Summary, bin};
use kernel::layers::Tie;
use kernel::names::{KindInfo, PLAIN};

use crate::agents::BUNDLE_FOLDER;
use crate::kinds::mcp::{self, MCP};
use crate::prelude::*;

/// Another agent's plugin. Its members are ordinary items, which follow its switch.
pub const BUNDLE: KindId = KindId(&KindInfo {
    key: "bundle",
    rank: 5,
    noun: ["bundle", "套件"],
    has_members: true,
    scene_field: Some("bundles"),
    tab: Some("overview"),
    ..PLAIN
});

const KEYS: Keys = &["description", "version", "source", "digest"];
pub const MAIN_FILE: &str = "TOOLROOM-BUNDLE.md";

pub fn ops() -> Vec<Op> {
    vec![
        Op::read("bundle.list", "Lists the imported plugins with their members and their states in a layer.", list),
        Op::write("bundle.remove", "Moves a bundle and all its members to the recycle bin.", |tx, Named { name }| {
            Bundles.remove(tx, &name)
        })
        .confirms(),
    ]
}

/// What its main file says.
#[derive(Clone, Default, Serialize, TS)]
#[ts(rename = "BundleFacts")]
pub struct Facts {
    pub description: String,
    pub version: String,
    /// A git URL, a folder, or the plugin's name in another agent. An import from there updates it.
    pub source: String,
}

impl Facts {
    pub fn parse(text: &str) -> Self {
        let header = Document::head(text, KEYS).0;
        let [description, version, source] = ["description", "version", "source"].map(|key| header.prose(key));
        Self { description, version, source }
    }

    /// The digest lets the main file stand for all the others.
    pub fn with_files(self, files: Vec<File>) -> Content {
        let prints: String =
            files.iter().map(|file| [&file.path, " ", &base::text::digest(&file.bytes), "\n"].concat()).collect();
        let fields = KEYS.iter().zip([self.description, self.version, self.source, base::text::digest(prints)]);
        let fields: Vec<_> = fields.map(|(key, value)| (*key, (!value.is_empty()).then(|| value.into()))).collect();
        Content::of_files(frontmatter::edit("", KEYS, &fields, None), files)
    }
}

pub fn all(view: &View) -> Result<Vec<(String, Facts)>> {
    let read = |(name, place): (String, kernel::items::Place)| {
        Ok((name, Facts::parse(&view.read_text(&place.main)?.unwrap_or_default())))
    };
    Bundles.places(view)?.into_iter().map(read).collect()
}

pub struct Bundles;

impl Library for Bundles {
    fn layout(&self) -> &'static Layout {
        &Layout {
            folder: BUNDLE_FOLDER,
            main: Some(MAIN_FILE),
            max_bytes: 64 << 10,
            codes: [Code::ItemMissing, Code::NameTaken, Code::FileChanged],
        }
    }
}

impl Kind for Bundles {
    fn id(&self) -> KindId {
        BUNDLE
    }

    fn library(&self) -> Option<&dyn Library> {
        Some(self)
    }

    fn rows(&self, view: &View, at: &Resolver) -> Result<Vec<Row>> {
        Ok(all(view)?.into_iter().map(|(name, facts)| Row::plain(at, BUNDLE, name, facts.description)).collect())
    }

    fn costs(&self, audience: &Audience) -> Result<Vec<Cost>> {
        let members = Tie::all(audience.view)?
            .into_iter()
            .filter_map(|(kind, id, tie)| Some(((kind, id), tie.member?.holder.name)));
        let (members, mut sums) = (HashMap::<_, _>::from_iter(members), HashMap::<&str, (Size, Size)>::new());
        for kind in members.keys().map(|(kind, _)| *kind).filter(|kind| *kind != BUNDLE).collect::<BTreeSet<_>>() {
            for Cost { id, when_on, sent, .. } in kind.handler().costs(audience)? {
                if let Some(sum) = members.get(&(kind, id)).map(|bundle| sums.entry(bundle).or_default()) {
                    *sum = (sum.0 + when_on, sum.1 + sent);
                }
            }
        }
        let cost = |Item { id, decision, .. }| {
            let (when_on, sent) = sums.get(&*id).copied().unwrap_or_default();
            Cost { id, decision, when_on, sent }
        };
        Ok(self.items(audience.view, &audience.resolver)?.into_iter().map(cost).collect())
    }

    fn remove(&self, tx: &mut Tx, name: &str) -> Result<Receipt> {
        let root = self.shelf().require(tx, name)?.root().to_owned();
        for (kind, id, _) in Tie::members(tx, BUNDLE, name)? {
            remove_member(tx, kind, &id)?;
        }
        let receipt = bin::discard(tx, BUNDLE, name, &[], &[root])?;
        bin::gather(tx, BUNDLE).map(|()| receipt)
    }

    fn install(&self, tx: &mut Tx, name: &str, content: &Content, how: &Installing) -> Result<Vec<Text>> {
        self.shelf().store(tx, name, content, how.is_update)?;
        if how.is_update {
            let print = self.print(name, content, false)?;
            for (_, server, _) in Tie::members(tx, BUNDLE, name)?.iter().filter(|(kind, ..)| *kind == MCP) {
                mcp::note_new_code(tx, server, &print)?;
            }
        }
        Ok(Vec::new())
    }

    fn portable(&self, _: &Home, _: Option<&Path>, content: &Content) -> Option<(Content, Vec<Text>)> {
        let text = decode(&content.text);
        let is_local = Path::new(&Facts::parse(&text).source).is_absolute();
        let text = is_local.then(|| frontmatter::edit(&text, KEYS, &[("source", None)], None))?;
        Some((Content::of_files(text, content.beside.clone()), Vec::new()))
    }

    fn print(&self, _: &str, content: &Content, _: bool) -> Result<String> {
        Ok(kernel::items::revision(&content.text))
    }

    fn summary(&self, _: &str, content: &Content, _: bool) -> Summary {
        Summary { detail: Facts::parse(&decode(&content.text)).description, ..Summary::default() }
    }
}

/// Its files may have been deleted by hand.
pub fn remove_member(tx: &mut Tx, kind: KindId, id: &str) -> Result<()> {
    match kind.handler().names(tx)?.iter().any(|name| name == id) {
        true => kind.handler().remove(tx, id).map(drop),
        false => Tie::default().store(tx, kind, id),
    }
}

#[derive(Serialize, TS)]
struct BundleRow {
    name: String,
    #[serde(flatten)]
    facts: Facts,
    members: Vec<BundleMember>,
    #[serde(flatten)]
    decision: Decision,
}

#[derive(Serialize, TS)]
struct BundleMember {
    kind: KindId,
    id: String,
    state: State,
}

fn list(view: &View, Listing { layer, paging }: Listing) -> Result<Page<BundleRow>> {
    let (at, mut members) = (Resolver::load(view, &layer.unwrap_or_default())?, HashMap::<_, Vec<_>>::new());
    for (kind, id, member) in Tie::all(view)?.into_iter().filter_map(|(kind, id, tie)| Some((kind, id, tie.member?))) {
        let state = at.decide(kind, &id, kind.default).state;
        members.entry(member.holder.name).or_default().push(BundleMember { kind, id, state });
    }
    let row = |(name, facts): (String, Facts)| BundleRow {
        members: members.remove(&name).unwrap_or_default(),
        decision: at.decide(BUNDLE, &name, BUNDLE.default),
        name,
        facts,
    };
    paging.cut(all(view)?.into_iter().map(row).collect())
}

/// A file's path and bytes as a diff shows them. The digest changes with every other file, and tells people nothing.
pub fn without_digest(File { path, bytes, .. }: File) -> (String, Vec<u8>) {
    if !path.ends_with(MAIN_FILE) {
        return (path, bytes);
    }
    let lines = bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| !line.starts_with(b"digest:"));
    (path, lines.flatten().copied().collect())
}
