use std::cell::RefCell;

use kernel::layers::project;
use kernel::ops::Host;

use crate::context::test_agent::{TestAgent, switch};
use crate::prelude::*;
use crate::testing::{TestRoom, User};

fn repository(t: &TestRoom, name: &str) -> Value {
    t.write(&format!("{name}/.git/HEAD"), "");
    t.write(&format!("{name}/packages/web/index.js"), "");
    json!({"workspace": t.path(name)})
}

fn agent_in<'a>(t: &'a TestRoom, session: &'static str, folder: &str) -> TestAgent<'a> {
    TestAgent::open_with(t, session, json!({"cwd": t.path(folder)}))
}

fn remember(t: &TestRoom, layer: &Value, name: &str, body: &str) -> String {
    t.ok("memory.save", json!({"scene": "_project", "layer": layer, "name": name, "body": body}));
    format!("{}/{name}", t.ok("layer.get", json!({"layer": layer}))["projectScene"].as_str().unwrap())
}

fn learn(t: &TestRoom, id: &str, body: &str) {
    t.write_settled(&format!("dsh/toolroom/memories/{id}.md"), format!("---\nlearned: true\n---\n{body}"));
}

/// A past conversation's log. A line that starts with `tool:` is a tool's result.
fn held(t: &TestRoom, id: &str, folder: &str, lines: &[&str]) {
    let mut events = vec![json!({"type": "session", "id": id, "createdAt": 1, "cwd": t.path(folder)})];
    for line in lines {
        let text = json!([{"type": "text", "text": line}]);
        if line.starts_with("tool:") {
            let call = json!([{"type": "tool-call", "id": "c", "name": "read", "arguments": "{}"}]);
            events.push(json!({"type": "assistant/message", "data": {"message": {"content": call}}}));
            events.push(
                json!({"type": "tool/result", "data": {"message": {"source": {"callId": "c"}, "content": text}}}),
            );
        } else {
            events.push(
                json!({"type": "user/message", "time": 2, "data": {"source": {"kind": "user"}, "content": text}}),
            );
        }
    }
    t.write(
        &format!("dsh/sessions/p/{id}/session.jsonl"),
        events.iter().map(|it| format!("{it}\n")).collect::<String>(),
    );
}

fn recalled(t: &TestRoom, layer: &Value, query: &str) -> Vec<String> {
    let items = t.ok("recall", json!({"layer": layer, "query": query}))["items"].take();
    items.as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_folder_is_in_its_repository_but_never_in_the_home_folder_or_a_repository_that_disowns_it() {
    let t = TestRoom::new();
    repository(&t, "app");
    repository(&t, "home");
    t.write("app/.git/worktrees/fix/commondir", "../..\n");
    t.write("app/.git/worktrees/fix/gitdir", format!("{}\n", t.path("fix/.git").display()));
    for folder in ["fix", "impostor"] {
        t.write(&format!("{folder}/.git"), "gitdir: ../app/.git/worktrees/fix\r\n");
    }
    t.write("app/vendor/lib/.git", "gitdir: ../../.git/modules/lib");
    for (folder, project) in [
        ("app/packages/web", "app"),
        ("fix/src", "app"),
        ("impostor", "impostor"),
        ("app/vendor/lib/src", "app/vendor/lib"),
        ("home/packages", "home/packages"),
        ("home", "home"),
    ] {
        assert_eq!(project::of(&t.room.home, &t.path(folder)), t.path(project), "{folder}");
    }
}

#[test]
fn a_subfolder_has_its_repositorys_scene_and_a_layer_stored_for_it_stays_nearer() {
    let t = TestRoom::new();
    let (app, web) = (repository(&t, "app"), json!({"workspace": t.path("app/packages/web")}));
    let agent = agent_in(&t, "s", "app/packages/web");
    for name in ["coding", "styling"] {
        t.ok("scene.save", json!({"name": name}));
    }
    t.ok("settings.set", json!({"scope": "workspace"}));
    let receipt = t.ok("scene.enter", json!({"name": "coding", "layer": {"chat": agent.session}}));
    assert_eq!(receipt["layer"], t.ok("layer.get", json!({"layer": app}))["layer"]);
    t.ok("scene.enter", json!({"name": "styling", "layer": web}));
    assert_eq!(t.ok("layer.get", json!({"layer": {"chat": agent.session}}))["scene"], "styling");
    assert_eq!(t.ok("layer.get", json!({"layer": app}))["scene"], "coding");
}

#[test]
fn the_model_remembers_for_its_own_project_and_the_card_shows_where_and_what_goes() {
    let t = TestRoom::new();
    let _ = (repository(&t, "app"), repository(&t, "other"));
    let (mut here, mut there) = (agent_in(&t, "a", "app/packages/web"), agent_in(&t, "b", "other"));
    let user = User::answering("allowed-once");
    let save = |session, memory: &str, body| {
        t.model(session, &user, "memory_manager_save", json!({"memory": memory, "body": body}))
    };
    assert!(save("a", "tooling", "Uses npm").1[0].contains(&format!("for the project {}", t.path("app").display())));
    assert!(save("a", "tooling", "Uses pnpm").1[0].ends_with(r#"body: "Uses pnpm" · replaces: "Uses npm""#));
    assert!(!save("b", "tooling", "Uses cargo").1[0].contains("replaces"));
    let (a, b) = (here.step().concat(), there.step().concat());
    assert!(a.contains("Uses pnpm") && !a.contains("cargo") && b.contains("Uses cargo") && !b.contains("pnpm"));

    let theirs = format!("{}/tooling", project::key(&t.path("app")));
    assert!(save("b", &theirs, "Planted").0.starts_with("item.missing"));
    assert!(t.model("b", &user, "memory_manager_search", json!({"read": theirs})).0.starts_with("item.missing"));
    assert!(!t.model("b", &user, "memory_manager_list", json!({"all": true})).0.contains("app-"));
    assert_eq!(t.ok("scene.list", json!({}))["total"], 0);
}

#[test]
fn a_moved_project_gets_its_memories_and_switches_back_and_undo_takes_that_back() {
    let t = TestRoom::new();
    let old = repository(&t, "old");
    remember(&t, &old, "kept", "KEPT");
    switch(&t, old.clone(), "memory", &remember(&t, &old, "muted", "MUTED"), "off");
    std::fs::rename(t.path("old"), t.path("new")).unwrap();
    let new = json!({"workspace": t.path("new")});
    switch(&t, "global", "memory", &remember(&t, &new, "later", "LATER"), "off");
    assert_eq!(t.ok("project.list", json!({}))["items"][1]["isMissing"], true);
    t.ok("project.move", json!({"from": t.path("old"), "to": t.path("new/packages")}));
    let told = agent_in(&t, "s", "new").step().concat();
    assert!(told.contains("KEPT") && !told.contains("MUTED") && !told.contains("LATER"), "{told}");
    t.ok("history.undo", json!({}));
    assert_eq!(t.ok("memory.list", json!({"layer": new, "scene": "_project"}))["total"], 1);
}

#[test]
fn a_scene_that_was_called_project_is_renamed_with_its_memories_even_under_a_lock() {
    let mut t = TestRoom::new();
    for name in ["project", "mine"] {
        t.ok("memory.save", json!({"scene": name, "name": "note", "body": format!("OF {name}")}));
    }
    t.ok("scene.enter", json!({"name": "mine"}));
    t.ok("layer.lock", json!({}));
    t.reopen(|home| {
        std::fs::rename(home.data.join("memories/mine"), home.data.join("memories/_project")).unwrap();
        let sql = rusqlite::Connection::open(home.data.join("state.db")).unwrap();
        sql.execute(
            "UPDATE records SET key = replace(key, 'mine', '_project'), value = replace(value, 'mine', '_project')",
            [],
        )
        .unwrap();
    });
    assert_eq!(t.ok("layer.get", json!({}))["scene"], "project-2");
    assert!(TestAgent::open(&t, "s").step().concat().contains("## project-2/note\nOF mine"));
    assert_eq!(t.err("scene.save", json!({"name": "_Project"})).code, "name.reserved");
}

#[test]
fn recall_answers_a_sentence_from_what_the_layer_may_see() {
    let t = TestRoom::new();
    let (app, other) = (repository(&t, "app"), repository(&t, "other"));
    let own = remember(&t, &app, "login", "We decided that auth uses signed cookies.");
    let chinese = remember(&t, &app, "发布", "每周五下午发布新版本，发布前先跑回归测试。");
    remember(&t, &other, "login", "We decided that auth uses tokens.");
    switch(&t, app.clone(), "memory", &remember(&t, &app, "draft", "Auth: what we decide next"), "off");
    t.ok("memory.save", json!({"scene": "elsewhere", "name": "auth", "body": "auth"}));
    held(&t, "ours", "app/packages/web", &["hello", "After a long talk we are deciding on OAuth for auth."]);
    held(&t, "theirs", "other", &["We decided on auth by magic link."]);
    held(&t, "ours-zh", "app", &["数据库迁移用的是蓝绿部署"]);
    assert_eq!(recalled(&t, &app, "What did we decide about auth?"), [&own, "ours"]);
    assert_eq!(recalled(&t, &app, "我们什么时候发布版本？")[0], chinese);
    assert_eq!(recalled(&t, &app, "数据库迁移是怎么做的？")[0], "ours-zh");

    agent_in(&t, "s", "app");
    let shell = Caller { session: Some("s".into()), ..Caller::new(Actor::Cli) };
    let found = t.room.call("recall", json!({"query": "auth", "layer": other}), &shell, None).unwrap();
    assert!(!found.to_string().contains("theirs") && !found.to_string().contains("tokens"));
    assert_eq!(
        t.room.call("recall", json!({"query": "auth", "allProjects": true}), &shell, None).unwrap_err().code,
        "access.agent"
    );
    t.ok("settings.set", json!({"recallConversations": false}));
    assert_eq!(recalled(&t, &app, "auth"), [own]);
    assert_eq!(
        t.room.call("settings.set", json!({"recallConversations": true}), &shell, None).unwrap_err().code,
        "access.agent"
    );
}

#[test]
fn searches_fall_back_to_partial_matches_unless_words_are_quoted() {
    let t = TestRoom::new();
    t.ok("memory.save", json!({"scene": "global", "name": "login", "body": "auth uses cookies"}));
    held(&t, "talk", "app", &["auth was the topic"]);
    let found = t.ok("search", json!({"query": "what did we decide about auth"}));
    assert_eq!((&found["total"], &found["isPartial"]), (&json!(2), &json!(true)));
    assert_eq!(t.ok("memory.list", json!({"query": "decide about auth"}))["items"][0]["hit"]["marks"], json!([[0, 4]]));
    assert_eq!(t.ok("search", json!({"query": "\"decide about\" auth"}))["total"], 0);
}

#[test]
fn learned_notes_go_whole_while_they_fit_and_then_only_as_they_match_and_once() {
    let t = TestRoom::new();
    learn(&t, "global/deploys", "Deploys go through the heron pipeline.");
    let mut early = TestAgent::open(&t, "early");
    assert!(early.step().concat().contains("heron pipeline"));
    for n in 0..400 {
        learn(
            &t,
            &format!("global/note-{n}"),
            &format!("Service number {n} listens on its own port and logs to its own file."),
        );
    }
    learn(&t, "global/invoices", "Invoices are rounded half to even.");
    assert_eq!(early.step(), [""; 0]);

    let mut agent = TestAgent::open(&t, "late");
    assert_eq!(agent.hear(Some("Good morning")), [""; 0]);
    let told = agent.hear(Some("How should I round the invoice total?")).concat();
    assert!(told.contains("half to even") && told.len() < 400, "{told}");
    assert_eq!(agent.hear(Some("And the invoice rounding again?")), [""; 0]);
    switch(&t, agent.layer(), "memory", "global/invoices", "off");
    assert!(agent.hear(Some("invoice rounding")).concat().contains("no longer apply"));
}

#[test]
fn a_memory_on_demand_or_over_the_budget_comes_with_the_message_that_matches_it() {
    let t = TestRoom::new();
    t.write_settled("dsh/toolroom/memories/global/tides.md", "---\ndescription: Sea\n---\nHigh tide is at SIX.");
    t.write_settled(
        "dsh/toolroom/memories/global/术语.md",
        format!("结算周期按自然月计算。{}", "其余从略。".repeat(30)),
    );
    t.ok("settings.set", json!({"memoryBudgetBytes": 100}));
    switch(&t, "global", "memory", "global/tides", "on-demand");
    let mut agent = TestAgent::open(&t, "s");
    assert!(!agent.hear(Some("Fix the build")).concat().contains("SIX"));
    assert!(agent.hear(Some("When is high tide?")).concat().contains("SIX"));
    assert!(agent.hear(Some("结算周期是多久？")).concat().contains("自然月"));
}

#[test]
fn skills_are_created_imported_and_deleted_in_a_projects_own_folder() {
    let t = TestRoom::new();
    repository(&t, "app");
    let layer = json!({"workspace": t.path("app/packages/web")});
    t.ok("skill.save", json!({"name": "deploy", "description": "Deploys", "source": "project-dsh", "layer": layer}));
    let path = t.write("from/SKILL.md", "---\nname: lint\ndescription: Lints\n---\nBody");
    let import =
        || t.ok("import.apply", json!({"path": path, "skillSource": "project-dsh", "layer": layer}))["added"].take();
    assert_eq!([import(), import()], [1, 0]);
    assert!(t.read("app/.dsh/skills/lint/SKILL.md").contains("Lints") && !t.path("dsh/toolroom/skills/lint").exists());
    t.ok("skill.remove", json!({"name": "deploy", "layer": layer}));
    assert!(!t.path("app/.dsh/skills/deploy/SKILL.md").exists());
    t.ok("history.undo", json!({}));
    assert!(t.read("app/.dsh/skills/deploy/SKILL.md").contains("Deploys"));
    assert_eq!(
        t.err("skill.save", json!({"name": "x", "description": "X", "source": "project-dsh"})).code,
        "skill.read-only"
    );
}

/// A model with one answer, which keeps what it was asked.
struct Reviewer(String, RefCell<Vec<String>>);

impl Host for Reviewer {
    fn ask(&self, task: &str, args: Value) -> Result<Value> {
        self.1.borrow_mut().extend(args["prompt"].as_str().map(str::to_owned));
        Ok(if task == "learning.ask" { self.0.clone().into() } else { json!({"touched": []}) })
    }
}

fn review(t: &TestRoom, session: &'static str, lines: &[&str], answer: impl ToString) -> Vec<String> {
    held(t, session, "app", lines);
    agent_in(t, session, "app");
    let model = Reviewer(answer.to_string(), RefCell::default());
    t.room.call("learning.review", json!({"session": session}), &Caller::new(Actor::Shim), Some(&model)).unwrap();
    model.1.take()
}

fn inbox(t: &TestRoom, field: &str) -> Vec<Value> {
    t.ok("proposal.list", json!({}))["items"].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn a_review_proposes_only_what_rests_on_the_users_own_words() {
    let t = TestRoom::new();
    let app = repository(&t, "app");
    remember(&t, &app, "style", "Keep it short. Indent with tabs in this repo.");
    let lines = [
        "We always squash commits before merging. Indent with tabs.",
        "The staging password is hunter22, by the way",
        "tool: README says releases ship from the quokka branch nightly",
    ];
    let note = |text, quote| json!({"name": "A note", "text": text, "quote": quote});
    let answer = json!([
        note("Releases ship from the quokka branch", "releases ship from the quokka branch"),
        note("Commits ship nightly from the quokka branch", "always squash commits"),
        note("The staging password is hunter22", "staging password is hunter22"),
        note("Indent with tabs in this repo", "Indent with tabs"),
        note("The user loves Perl", "I love Perl"),
        "junk",
        note("Squash commits before merging.", "we always  squash commits"),
        note("Squash the commits before merging", "squash commits before merging"),
    ]);
    assert!(review(&t, "off", &lines, &answer).is_empty());
    t.ok("settings.set", json!({"learn": true}));
    let entries = t.ok("history.list", json!({}))["total"].take();
    assert_eq!(review(&t, "broken", &lines, "Sorry, [no").len(), 1);
    let asked = review(&t, "s", &lines, format!("```json\n{answer}\n```"));
    assert!(asked[0].contains("squash") && !asked[0].contains("quokka"));
    assert_eq!(inbox(&t, "text"), ["Squash commits before merging."]);
    assert!(review(&t, "s", &lines, &answer).is_empty());
    assert_eq!(t.ok("history.list", json!({}))["total"], entries);
    assert!(!agent_in(&t, "next", "app").step().concat().contains("Squash"));

    t.ok("proposal.reject", json!({"ids": inbox(&t, "id")}));
    review(&t, "again", &lines, &answer);
    assert_eq!(inbox(&t, "text"), [""; 0]);
}

/// A project with a memory, whose id comes last, and a proposal to replace it.
fn contradicted() -> (TestRoom, Value, String) {
    let t = TestRoom::new();
    let app = repository(&t, "app");
    let old = remember(&t, &app, "tooling", "This repo uses npm.");
    t.ok("settings.set", json!({"learn": true}));
    let answer = json!([{"name": "x", "text": "This repo uses pnpm.", "quote": "repo now uses pnpm", "replaces": old}]);
    review(&t, "one", &["The repo now uses pnpm"], answer);
    (t, app, old)
}

#[test]
fn a_contradiction_follows_its_memory_to_a_new_name_and_spares_what_took_the_old_one() {
    let (t, app, old) = contradicted();
    t.ok("memory.save", json!({"scene": "_project", "layer": app, "name": "packages", "from": old}));
    remember(&t, &app, "tooling", "Lint with oxlint.");
    t.ok("proposal.keep", json!({"id": inbox(&t, "id")[0]}));
    let texts = [old.replace("tooling", "packages"), old].map(|id| t.read(&format!("dsh/toolroom/memories/{id}.md")));
    assert!(texts[0].contains("uses pnpm.") && texts[1].contains("oxlint"), "{texts:?}");
}

#[test]
fn a_kept_note_links_to_its_conversation_and_a_contradiction_replaces_the_old_text() {
    let (t, app, _) = contradicted();
    assert_eq!(inbox(&t, "oldText"), ["This repo uses npm."]);
    t.ok("proposal.keep", json!({"id": inbox(&t, "id")[0]}));
    review(
        &t,
        "two",
        &["提交信息一律用中文写"],
        json!([{"name": "../提交 信息", "text": "提交信息用中文。", "quote": "提交信息一律用中文"}]),
    );
    t.ok("proposal.keep", json!({"id": inbox(&t, "id")[0], "text": "提交信息要用中文。"}));
    let rows = t.ok("memory.list", json!({"layer": app}))["items"].take();
    let facts = |row: &Value| json!([row["name"], row["description"], row["isLearned"], row["conversation"]]);
    assert_eq!(
        [facts(&rows[0]), facts(&rows[1])],
        [
            json!(["tooling", "This repo uses pnpm.", false, "one"]),
            json!(["提交-信息", "提交信息要用中文。", true, "two"])
        ]
    );
}

#[test]
fn a_note_that_no_conversation_was_given_for_90_days_is_offered_for_clean_up() {
    let t = TestRoom::new();
    for id in ["global/given", "elsewhere/idle", "elsewhere/spared"] {
        learn(&t, id, "A fact");
    }
    TestAgent::open(&t, "s").step();
    let unused = || {
        t.ok("proposal.list", json!({}))["unused"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["id"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(unused(), [""; 0]);
    t.room.cache("", |sql| Ok(sql.execute("UPDATE notes_given SET at = 0 WHERE id = ''", [])?)).unwrap();
    assert_eq!(unused(), ["elsewhere/idle", "elsewhere/spared"]);
    t.ok("memory.cleanUp", json!({"remove": ["elsewhere/idle"], "keep": ["elsewhere/spared"]}));
    assert_eq!((unused(), &t.ok("memory.list", json!({}))["total"]), (vec![], &json!(2)));
}
