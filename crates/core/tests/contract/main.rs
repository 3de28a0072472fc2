//! What holds for every kind in the registry, the toy kinds included.

mod new_kinds;
mod subject;
#[allow(dead_code)]
#[path = "../../src/testing.rs"]
mod testing;
mod toy;

use base::disk;
use kernel::items::Kind;
use kernel::prelude::*;
use serde_json::json;
use subject::{Subject, each_kind};
use toolroom_core::handlers;
use toolroom_core::handlers::import::{Arrival, Bundle, IfTaken, Outcome, Tracking};

fn install() {
    kernel::ops::install(|| {
        let mut registry = toolroom_core::registry();
        registry.kinds.extend([&toy::Toys as &dyn Kind, &toy::HATS, &toy::CHESTS]);
        registry
    });
}

fn open(home: Home) -> std::sync::Arc<Toolroom> {
    install();
    toolroom_core::open(home)
}

/// Refers to `sample` from a scene, a workspace, a conversation and a pin.
fn refer(it: &Subject) {
    it.tick("sample");
    it.room.write("project/README.md", "");
    it.choose("sample", json!({ "workspace": it.room.path("project") }), true).unwrap();
    it.choose("sample", json!({ "session": "one" }), false).unwrap();
    it.choose("sample", json!({ "session": "two" }), true).unwrap();
    it.room.ok("layer.pin", json!({ "layer": { "session": "two" }, "pinned": true }));
    assert!(it.references().matches("sample\"").count() >= 3);
}

#[test]
fn a_rename_carries_every_reference_and_can_be_undone() {
    each_kind(|it| {
        it.add("sample", "Text");
        refer(it);
        let before = it.references();
        it.rename("sample", "sample-b").unwrap();
        assert_eq!(it.names(), [it.id("sample-b")]);
        let expected: serde_json::Value = before.replace("sample\"", "sample-b\"").parse().unwrap();
        assert_eq!(it.references().parse::<serde_json::Value>().unwrap(), expected);
        it.room.ok("history.undo", json!({}));
        assert_eq!((it.names(), it.references()), (vec![it.id("sample")], before));
    });
}

#[test]
fn a_taken_name_is_refused_skipped_or_numbered_and_never_overwritten() {
    each_kind(|it| {
        it.add("sample", "Mine");
        it.add("sample-b", "Other");
        let mine = it.print("sample");
        assert!(it.create("sample", "Theirs").is_none_or(|saved| saved.is_err()));
        assert!(it.rename("sample-b", "sample").is_err());
        let import = |policy| it.import(it.sample("sample", "Theirs"), Bundle::given(policy));
        assert!(import(IfTaken::Refuse).is_err());
        assert_eq!(import(IfTaken::Skip).unwrap().report.items[0].outcome, Outcome::Taken);
        assert_eq!(it.names(), ["sample", "sample-b"].map(|name| it.id(name)));
        assert_eq!(import(IfTaken::Number).unwrap().report.items[0].saved_as, it.id("sample-2"));
        assert_eq!((it.names().len(), it.print("sample")), (3, mine));
    });
}

#[test]
fn a_source_that_is_tracked_updates_its_own_copy() {
    each_kind(|it| {
        let import = |text| it.import_tracked(text);
        assert_eq!([import("One"), import("One")], [Outcome::Add, Outcome::Same]);
        let first = it.print("sample");
        assert_eq!(import("Two"), Outcome::Update);
        assert_ne!(it.print("sample"), first);
        assert_eq!(it.names().len(), 1);
    });
}

#[test]
fn a_source_that_is_tracked_knows_its_copy_under_a_new_name() {
    each_kind(|it| {
        let import = |text| it.import_tracked(text);
        import("One");
        it.rename("sample", "sample-b").unwrap();
        assert_eq!([import("One"), import("Two")], [Outcome::Same, Outcome::Update]);
        it.rename("sample-b", "sample").unwrap();
        assert_eq!([import("Two"), import("Three")], [Outcome::Same, Outcome::Update]);
        assert_eq!(it.names(), [it.id("sample")]);
    });
}

#[test]
fn a_copy_that_the_first_release_tracked_is_still_updated() {
    each_kind(|it| {
        it.import_tracked("One");
        let (id, print) = (format!("source:{}:{}", it.kind.key, it.id("sample")), it.print("sample"));
        let arrival = Arrival { name: it.id("sample"), source_print: print.clone(), print, secrets: None };
        assert!(it.read(|view| view.get::<Arrival>(&id)).is_some());
        it.commit(|tx| tx.put(&id, &arrival)).unwrap();
        assert_eq!([it.import_tracked("One"), it.import_tracked("Two")], [Outcome::Same, Outcome::Update]);
    });
}

#[test]
fn limits_hold_at_every_entrance() {
    each_kind(|it| {
        let huge = "x".repeat(it.kind.handler().library().map_or(1 << 20, |library| library.layout().max_bytes + 1));
        let long = format!("sample{}", "n".repeat(300));
        assert!(it.create("sample", &huge).is_none_or(|saved| saved.is_err()));
        assert!(it.import(it.sample("sample", &huge), Bundle::given(IfTaken::Refuse)).is_err());
        let report = it.import(it.sample("sample", &huge), Bundle::given(IfTaken::Number)).unwrap().report;
        assert_eq!((report.problems.len(), it.names()), (1, Vec::new()));
        it.add("sample", "Text");
        // An entrance may refuse a bad name or mend it.
        for name in [&long, "../sample", "sample:x"] {
            let _ = (it.create(name, "Text"), it.import(it.sample(name, "Other"), Bundle::given(IfTaken::Number)));
            let _ = it.rename("sample", name);
        }
        let is_fit = |id: &String| id.len() < 300 && !id.contains("..") && !id.contains(':');
        assert!(!it.names().is_empty() && it.names().iter().all(is_fit), "{:?}", it.names());
    });
}

#[test]
fn a_folder_that_is_linked_in_is_never_emptied() {
    each_kind(|it| {
        let Some(library) = it.kind.handler().library() else { return };
        let mut sample = it.sample("sample", "Text");
        if library.layout().main.is_some() || it.kind.owner.is_some() {
            sample.content.beside.push(base::archive::File::new("deep/more.txt", "More"));
        }
        it.import(sample, Bundle::given(IfTaken::Refuse)).unwrap();
        let place = it.read(|view| library.require(view, &it.id("sample")));
        let own = it.room.path("mine");
        std::fs::rename(place.root(), &own).unwrap();
        match place.has_folder {
            true => it.room.link_folder("mine", &disk::relative(&it.room.path(""), place.root())),
            #[cfg(unix)]
            false => std::os::unix::fs::symlink(&own, place.root()).unwrap(),
            // A link to a file needs a privilege there.
            #[cfg(windows)]
            false => return,
        }
        let files =
            || walkdir::WalkDir::new(&own).into_iter().map(|entry| entry.unwrap().into_path()).collect::<Vec<_>>();
        let before = files();
        assert_eq!(it.names(), [it.id("sample")]);
        let name = if it.rename("sample", "sample-b").is_ok() { "sample-b" } else { "sample" };
        assert_eq!(files(), before);
        if it.remove(name).is_ok() {
            it.room.ok("bin.purge", json!({ "all": true }));
        }
        assert_eq!(files(), before);
    });
}

#[test]
fn the_menu_and_the_search_box_show_each_kind_that_has_a_place_there() {
    each_kind(|it| {
        it.add("sample", "Text");
        let shows = |op, args| it.room.ok(op, args).to_string().contains("sample");
        assert!(it.kind.menu_rank.is_none() || shows("menu.list", json!({ "kind": it.kind })));
        assert_eq!(shows("find", json!({ "query": "sampl" })), it.kind.tab.is_some());
    });
}

#[test]
fn a_lock_binds() {
    each_kind(|it| {
        let (workspace, tracked) = (json!({ "workspace": it.room.path("") }), || Bundle::new("s", "S", Tracking::Once));
        it.import(it.sample("sample", "One"), tracked()).unwrap();
        it.add("sample-off", "Text");
        if it.kind.has_switch() {
            it.choose("sample-off", json!("global"), false).unwrap();
        }
        it.choose("sample", workspace.clone(), true).unwrap();
        it.room.ok("layer.lock", json!({ "layer": workspace }));
        let before = (it.references(), it.print("sample"));
        let refusals = [
            it.choose("sample-off", workspace.clone(), true).err(),
            it.remove("sample").err(),
            it.rename("sample", "sample-b").err(),
        ];
        assert!(
            refusals
                .iter()
                .all(|it| it.as_ref().is_some_and(|it| matches!(it.code, Code::LayerLocked | Code::SceneInUse)))
        );
        if it.kind != SCENE {
            assert_eq!(it.import(it.sample("sample", "Two"), tracked()).err().unwrap().code, Code::LayerLocked);
        }
        assert_eq!((it.references(), it.print("sample")), before);
    });
}

#[test]
fn a_lock_binds_the_kinds_that_have_only_switches() {
    install();
    for kind in KindId::all().filter(|kind| !kind.travels()) {
        let it = Subject::new(kind);
        it.room.ok("mcp.save", json!({ "name": "server", "command": "run" }));
        it.room.remember_tools("server", &["tool"]);
        let id = it.read(|view| kind.handler().items(view, &Resolver::load(view, &LayerRef::default())?)).remove(0).id;
        it.choose(&id, json!("global"), false).unwrap();
        it.room.ok("layer.lock", json!({}));
        assert_eq!(it.choose(&id, json!("global"), true).unwrap_err().code, Code::LayerLocked, "{}", kind.key);
    }
}

#[test]
fn the_bin_restores_an_item_whole() {
    each_kind(|it| {
        it.add("sample", "Text");
        it.tick("sample");
        let state = || {
            let resolver = |view: &View| Resolver::load(view, &LayerRef::default());
            it.read(|view| Ok(resolver(view)?.decide(it.kind, &it.id("sample"), it.kind.default).state))
        };
        if it.kind.has_switch() {
            it.choose("sample", json!("global"), it.kind.default == State::Off).unwrap();
        }
        let (print, was, scenes) = (it.print("sample"), state(), it.room.ok("scene.list", json!({})));
        it.remove("sample").unwrap();
        assert_eq!(it.names(), [""; 0]);
        assert_eq!(it.room.ok("bin.list", json!({}))["items"][0]["noun"], it.kind.noun[0]);
        it.room.ok("bin.restore", json!({ "kind": it.kind.key, "name": it.id("sample") }));
        assert_eq!((it.print("sample"), it.room.ok("scene.list", json!({}))), (print, scenes));
        assert_eq!(state(), if it.kind.restores_afresh { it.kind.default } else { was });
    });
}

#[test]
fn a_pack_and_a_snapshot_round_trip() {
    each_kind(|it| {
        it.add("sample", "Text");
        let scene = if it.kind == SCENE { "sample" } else { it.tick("sample") };
        let path = it.room.path("out.zip");
        it.room.ok("snapshot.export", json!({ "path": path }));
        let other = Subject::new(it.kind);
        other.room.ok("snapshot.apply", json!({ "path": path }));
        assert_eq!(other.print("sample"), it.print("sample"));

        // A pack takes what its scene owns, and nothing that is in effect everywhere.
        let owned = it.kind.owner.map(|_| format!("{scene}/sample"));
        if let Some(id) = &owned {
            it.commit(|tx| it.kind.handler().rename(tx, &it.id("sample"), id)).unwrap();
        }
        let path = it.room.path("pack.zip");
        it.room.ok("pack.export", json!({ "scene": scene, "path": path }));
        let other = Subject::new(it.kind);
        other.room.ok("pack.apply", json!({ "path": path }));
        let (handler, id) = (it.kind.handler(), owned.unwrap_or("sample".into()));
        let print = |view: &View| handler.print(&id, &handler.load(view, &id)?.unwrap().content, true);
        assert_eq!(other.read(print), it.read(print));
        let scenes = |of: &Subject| of.room.ok("scene.list", json!({}));
        assert_eq!(scenes(&other), scenes(it));
    });
}
