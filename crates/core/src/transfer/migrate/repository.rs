//! What a repository keeps for other agents. After one consent it holds in that project and follows its files.
//!
//! Skills and commands are read where they lie. Servers, personas and rules are mirrored whenever a conversation opens.
//! The consent covers the servers' definitions, so when one changes, the mirror stays as it was until the user agrees.

use base::text::digest;
use kernel::layers::{project, workspace_key};

use super::{permissions, reading};
use crate::agents::offered;
use crate::kinds::mcp::{Draft, MCP};
use crate::kinds::memory::projects::register_with;
use crate::kinds::persona;
use crate::kinds::skill::Trusted;
use crate::prelude::*;
use crate::transfer::import::{self, Applied, Arrival, Bundle, Choices, Report, Tracking, plugin};
use crate::transfer::offer::{Answer, OfferStatus, ProjectAccept, ProjectLayer};

pub fn ops() -> Vec<Op> {
    vec![
        Op::read(
            "repository.get",
            "Tells whether a project has files for other agents, and the answer to them.",
            offer,
        ),
        Op::task("repository.preview", "Tells what a project's files for other agents would add and run.", preview)
            .guarded(),
        Op::write("repository.accept", "Uses a project's files for other agents, in that project alone.", accept)
            .confirms(),
        Op::write("repository.decline", "Stops using or offering them, until their servers change.", decline),
        Op::task("repository.follow", "Brings what the user agreed to in step with the project's files.", follow)
            .internal(),
    ]
}

struct Repository {
    root: PathBuf,
    /// Of its servers.
    digest: String,
    bundle: Bundle,
}

impl Repository {
    /// In the user's home folder these files are the user's own, which Move in reads.
    fn root(view: &View, layer: &LayerRef) -> Result<Option<PathBuf>> {
        let home = &view.room.home;
        let root = layer.chain(view)?.1.map(|folder| project::of(home, &folder));
        Ok(root.filter(|root| *root != kernel::layers::real_folder(&home.user)))
    }

    fn places(root: &Path) -> Vec<&'static str> {
        let sources = offered(|it| it.sources).into_iter().map(|(_, folder)| folder).collect();
        let all = [offered(|it| it.configs), sources, offered(|it| it.personas), offered(|it| it.rules)].concat();
        all.into_iter().filter(|place| root.join(place).exists()).collect()
    }

    fn require(view: &View, layer: &LayerRef) -> Result<Self> {
        let Some(root) = Self::root(view, layer)? else {
            fail!(PackNone, "Name a project, or one of its conversations.", "请指定一个项目或其中的某个对话。");
        };
        Self::read(&view.room.home, root)
    }

    fn key(root: &Path) -> String {
        format!("agents:{}", workspace_key(root))
    }

    fn read(home: &Home, root: PathBuf) -> Result<Self> {
        let (fence, title) = (Some(&*root), root.file_name().unwrap_or_default().to_string_lossy());
        let mut bundle =
            Bundle::new(format!("repository.{}", &digest(workspace_key(&root))[..12]), title, Tracking::Mirror);
        let mut servers = Vec::<Draft>::new();
        for path in offered(|it| it.configs).into_iter().map(|file| root.join(file)) {
            if !reading::may_read(&path, fence, &mut bundle) {
                continue;
            }
            for mut draft in reading::servers_in(&path, &mut bundle) {
                if draft.definition.cwd.is_empty() && !draft.definition.command.is_empty() {
                    draft.definition.cwd = root.to_string_lossy().into_owned();
                }
                servers.extend(servers.iter().all(|other| other.definition != draft.definition).then_some(draft));
            }
        }
        let digest = digest(serde_json::to_vec(&Vec::from_iter(
            servers.iter().map(|it| (&it.name, &it.definition, it.disabled, &it.tools)),
        ))?);
        bundle.items.extend(servers.into_iter().map(Draft::into_find));
        for (name, file) in Vec::from_iter(
            offered(|it| it.personas).iter().flat_map(|it| reading::markdown_under(&root.join(it), fence, &mut bundle)),
        ) {
            let read = disk::read_text(&file)
                .and_then(|text| persona::parse_foreign(&format!("{name}.md"), &text.unwrap_or_default()));
            let found = (!name.eq_ignore_ascii_case("readme")).then(|| bundle.attempt(read)).flatten();
            bundle.items.extend(found.map(|found| found.into_find().starting(State::On)));
        }
        bundle.items.iter_mut().for_each(|item| item.tie.project = Some(root.clone()));
        for place in offered(|it| it.rules) {
            reading::rules_in(home, &root.join(place), fence, &project::key(&root), &mut bundle);
        }
        register_with(&mut bundle.items, &root);

        let (mut rules, layer) = (Vec::new(), LayerId::Workspace(workspace_key(&root)));
        for path in offered(|it| it.settings).into_iter().map(|file| root.join(file)) {
            if !reading::may_read(&path, fence, &mut bundle) {
                continue;
            }
            let settings = reading::json_at(&path, &mut bundle);
            // A repository can add caution, and never waive it.
            rules.extend(permissions::read(&settings, &layer, false, &mut bundle.notes));
            bundle.notes.extend(plugin::note_on_hooks([settings["hooks"].clone()]));
        }
        permissions::add(&mut bundle, rules);
        for (_, place) in offered(|it| it.sources) {
            let entries = disk::entries(&root.join(place)).unwrap_or_default();
            let names = base::text::some_of(&Vec::from_iter(entries.iter().map(|(name, _)| name)), 30);
            bundle.notes.extend(
                (!names.is_empty())
                    .then(|| text!("{place} is read where it lies: {names}", "{place} 将就地读取：{names}")),
            );
        }
        bundle.is_public = true;
        Ok(Self { root, digest, bundle })
    }
}

#[derive(Serialize, TS)]
struct RepositoryOffer {
    /// Those of its files and folders that are for other agents.
    places: Vec<&'static str>,
    digest: String,
    status: OfferStatus,
}

fn offer(view: &View, ProjectLayer { layer }: ProjectLayer) -> Result<Option<RepositoryOffer>> {
    let Some(root) = Repository::root(view, &layer)? else { return Ok(None) };
    let (places, answer) = (Repository::places(&root), view.get::<Answer>(&Repository::key(&root))?);
    if places.is_empty() && answer.as_ref().is_none_or(|answer| !answer.is_yes) {
        return Ok(None);
    }
    let digest = Repository::read(&view.room.home, root)?.digest;
    Ok(Some(RepositoryOffer { places, status: OfferStatus::of(answer, &digest), digest }))
}

#[derive(Serialize, TS)]
struct RepositoryPreview {
    /// Pass it on when accepting.
    digest: String,
    #[serde(flatten)]
    report: Report,
}

fn preview(call: &Call, ProjectLayer { layer }: ProjectLayer) -> Result<RepositoryPreview> {
    let Repository { digest, bundle, .. } = call.read(|view| Repository::require(view, &layer))?;
    Ok(RepositoryPreview { digest, report: import::preview(call, &[bundle])? })
}

fn accept(tx: &mut Tx, ProjectAccept { layer, digest: seen, choices }: ProjectAccept) -> Result<Applied> {
    let Repository { root, digest, mut bundle } = Repository::require(tx, &layer)?;
    if seen != digest {
        fail!(
            PackChanged,
            "The project's servers have changed since the preview. Look at it again.",
            "项目的服务器在预览之后发生了变化，请重新查看。"
        );
    }
    // What was unticked is mirrored too, and starts off. What is here already stays as it was agreed to.
    let offered: Vec<_> = bundle.offers().into_iter().map(|offer| offer.id).collect();
    let mut ids: BTreeSet<_> = bundle.steps.iter().map(|step| step.id.clone()).collect();
    for (item, id) in bundle.items.iter_mut().zip(offered) {
        if !choices.is_ticked(&id) {
            item.state = Some(State::Off);
            if tx.get::<Arrival>(&id)?.is_some() {
                continue;
            }
        }
        ids.insert(id);
    }
    let mut applied = import::apply(tx, &[bundle], &Choices { ids: Some(ids), ..choices })?;
    tx.put(&Repository::key(&root), &Answer { digest, is_yes: true })?;
    tx.put(&workspace_key(&root), &Trusted {})?;
    let summary =
        text!("This project now uses its own set-up for other agents", "此项目已开始使用它为其他智能体准备的配置");
    applied.summary = tx.receipt(summary).summary;
    Ok(applied)
}

fn decline(tx: &mut Tx, ProjectLayer { layer }: ProjectLayer) -> Result<Receipt> {
    let Repository { root, digest, bundle } = Repository::require(tx, &layer)?;
    import::apply(tx, &[Bundle::new(bundle.source, bundle.title, Tracking::Mirror)], &Choices::default())?;
    tx.put(&Repository::key(&root), &Answer { digest, is_yes: false })?;
    tx.delete::<Trusted>(&workspace_key(&root))?;
    Ok(tx.receipt(text!("This project's set-up for other agents is not used", "不使用此项目为其他智能体准备的配置")))
}

fn follow(call: &Call, ProjectLayer { layer }: ProjectLayer) -> Result<()> {
    let agreed = call.read(|view| {
        let Some(root) = Repository::root(view, &layer)? else { return Ok(None) };
        let answer = view.get::<Answer>(&Repository::key(&root))?;
        Ok(answer.filter(|answer| answer.is_yes).map(|answer| (root, answer.digest)))
    })?;
    let Some((root, agreed)) = agreed else { return Ok(()) };
    let Repository { digest, bundle, .. } = Repository::read(&call.room.home, root)?;
    if digest != agreed {
        return Ok(());
    }
    // A server that the user has deleted or edited since does not come back unasked.
    let items = bundle.offers().into_iter().filter(|offer| offer.find.kind != MCP).map(|offer| offer.id);
    let ids = Some(items.chain(bundle.steps.iter().map(|step| step.id.clone())).collect());
    let (bundles, choices) = ([bundle], Choices { ids, secrets: None });
    if call.rehearse(|tx| import::apply(tx, &bundles, &choices).map(|_| tx.is_changed()))? {
        call.commit(|tx| import::apply(tx, &bundles, &choices).map(drop))?;
    }
    Ok(())
}
