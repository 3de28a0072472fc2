//! The subcommands that show a preview, ask, and then write.

use serde_json::{Value, json};
use toolroom_core::{Result, fail};

use crate::commands::{Consent, Import, Pack, Picking, Snapshot};
use crate::console::{Console, Exit};
use crate::print::{self, list, text};
use crate::terminal;

pub fn import(console: &mut Console, Import { source, kind, no_agents, turn_on, picking }: Import) -> Result<Exit> {
    let Some(source) = source else {
        let preview = console.call("migrate.preview", json!({ "agents": !no_agents }))?;
        return take(console, preview, &picking, "migrate.apply", json!({ "agents": !no_agents, "turnOn": turn_on }));
    };
    let mut args = match source.as_str() {
        "-" => json!({ "text": terminal::text_or_input("-")?, "kind": kind }),
        path => json!({ "path": path, "kind": kind }),
    };
    if source != "-" && kind.is_none() {
        match import_pack(console, &source, &picking) {
            Err(error) if error.code == "pack.none" => {}
            outcome => return outcome,
        }
    }
    let preview = console.call("import.plan", args.clone())?;
    args["commit"] = preview["commit"].clone();
    (args["turnOn"], args["workspace"]) = (turn_on.into(), console.workspace().into());
    take(console, preview, &picking, "import.apply", args)
}

pub fn pack(console: &mut Console, command: Pack) -> Result<Exit> {
    let here = json!({ "workspace": console.workspace().unwrap_or(".".into()) });
    match command {
        Pack::Export { scene, path } => {
            let path = path.unwrap_or_else(|| format!("{scene}.scene.zip"));
            console.tell("pack.export", json!({ "scene": scene, "path": path, "layer": here }), print::exported)
        }
        Pack::Import { source: Some(source), picking } => import_pack(console, &source, &picking),
        Pack::Import { source: None, picking } => {
            let preview = console.call("projectPack.preview", json!({ "layer": here }))?;
            let args = json!({ "layer": here, "digest": preview["digest"] });
            take(console, preview, &picking, "projectPack.accept", args)
        }
    }
}

pub fn snapshot(console: &mut Console, command: Snapshot) -> Result<Exit> {
    match command {
        Snapshot::Export { path, with_secrets } => {
            let op = if with_secrets { "snapshot.exportWithSecrets" } else { "snapshot.export" };
            console.tell(op, json!({ "path": path }), print::exported)
        }
        Snapshot::Import { path, picking } => {
            let preview = console.call("pack.preview", json!({ "path": path }))?;
            let args = json!({ "path": path, "digest": preview["digest"] });
            take(console, preview, &picking, "snapshot.apply", args)
        }
    }
}

pub fn eject(console: &mut Console, consent: &Consent) -> Result<Exit> {
    let preview = console.call("eject.preview", json!({}))?;
    if let Some(exit) = ask(console, consent, &preview, print::eject) {
        return Ok(exit);
    }
    let remove = text(&preview["removeCommand"]);
    let next = say!(
        "Now remove the plugin with: {remove}\nTo stay, run: toolroom undo",
        "现在可以卸载插件：{remove}\n如需撤销：toolroom undo"
    );
    console.tell("eject.apply", json!({}), |done| format!("{}\n{next}", print::summary(done)))
}

fn import_pack(console: &mut Console, source: &str, picking: &Picking) -> Result<Exit> {
    let preview = console.call("pack.preview", json!({ "path": source }))?;
    if preview["kind"] == "snapshot" {
        fail!(
            "pack.kind",
            "This is a snapshot of a whole toolroom. Use: toolroom snapshot import",
            "这是整个 Toolroom 的快照，请使用：toolroom snapshot import"
        );
    }
    let args = json!({ "path": source, "digest": preview["digest"] });
    take(console, preview, picking, "pack.apply", args)
}

/// Narrows a preview as the options say, asks, and imports what was shown.
fn take(console: &mut Console, mut preview: Value, picking: &Picking, op: &str, mut args: Value) -> Result<Exit> {
    let Picking { consent, only, skip, secret } = picking;
    let is_named = |row: &Value, name: &String| {
        ["id", "name", "kind", "source"].iter().any(|field| text(&row[field]).eq_ignore_ascii_case(name))
    };
    let rows = list(&preview["items"]);
    if let Some(name) = only.iter().chain(skip).find(|name| !rows.iter().any(|row| is_named(row, name))) {
        fail!("args.invalid", "Nothing in the preview is called \"{name}\".", "预览中没有名为“{name}”的内容。");
    }
    let is_picked = |row: &&Value| {
        let is_asked_for = only.iter().any(|name| is_named(row, name));
        (is_asked_for || only.is_empty() && row["outcome"] != "removed") && !skip.iter().any(|name| is_named(row, name))
    };
    let rows: Vec<_> = rows.iter().filter(is_picked).cloned().collect();
    let mut secrets = given_secrets(&rows, secret)?;
    args["ids"] = rows.iter().map(|row| row["id"].clone()).collect();
    preview["items"] = rows.clone().into();

    let is_new = |row: &Value| !matches!(row["outcome"].as_str(), Some("same" | "taken"));
    let has_work = rows.iter().any(is_new) || preview["transcripts"].as_u64() > Some(0) || op == "projectPack.accept";
    if !has_work {
        let nothing = say!("Nothing new to import.", "没有可导入的新内容。");
        console.show(&preview, |preview| format!("{}\n{nothing}", print::report(preview)).trim_start().to_owned());
        return Ok(exit_after(&preview));
    }
    if let Some(exit) = ask(console, consent, &preview, print::report) {
        return Ok(exit);
    }
    for row in rows.iter().filter(|_| !consent.yes) {
        for ask in list(&row["asks"]) {
            let (server, key) = (text(&row["name"]), text(&ask["key"]));
            if secrets[&server][&key].is_null() {
                let label = print::harmless(&text(&ask["label"]));
                secrets[&server][&key] = terminal::secret(&format!("{server}, {label}"))?.into();
            }
        }
    }
    args["secrets"] = secrets;
    let done = console.call(op, args)?;
    console.show(&done, |done| print::imported(done, &preview));
    Ok(exit_after(&done))
}

fn given_secrets(rows: &[Value], given: &[(String, String)]) -> Result<Value> {
    let mut secrets = json!({});
    for (name, value) in given {
        let mut asked = rows.iter().flat_map(|row| list(&row["asks"]).iter().map(move |ask| (row, ask)));
        match asked.find(|(row, ask)| print::secret_name(row, ask) == *name) {
            Some((row, ask)) => secrets[text(&row["name"])][text(&ask["key"])] = value.as_str().into(),
            None if rows
                .iter()
                .any(|row| name.starts_with(&format!("{}.", text(&row["name"]))) && row["outcome"] == "same") => {}
            None => fail!(
                "args.invalid",
                "No server asks for {name}. See --dry-run.",
                "没有服务器需要 {name}，可用 --dry-run 查看。"
            ),
        }
    }
    Ok(secrets)
}

/// Shows a preview. It returns the exit code if the run ends there.
fn ask(console: &mut Console, consent: &Consent, preview: &Value, draw: fn(&Value) -> String) -> Option<Exit> {
    // With --json there is one reply: the preview or the result.
    if !(console.options.json && consent.yes) {
        console.show(preview, draw);
    }
    if consent.dry_run {
        return Some(exit_after(preview));
    }
    if consent.yes || !console.options.json && terminal::confirm(&say!("\nGo ahead?", "\n是否继续？")) {
        return None;
    }
    eprintln!(
        "{}",
        say!(
            "Nothing was changed. Add --yes to go ahead without being asked.",
            "未做任何更改。加上 --yes 可直接执行。"
        )
    );
    Some(Exit::NotConfirmed)
}

fn exit_after(report: &Value) -> Exit {
    if list(&report["problems"]).is_empty() { Exit::Done } else { Exit::Problems }
}
