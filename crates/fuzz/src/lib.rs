//! No input may make a parser panic or hang, and an edit must mean what was asked for.

use std::sync::{Arc, LazyLock};

use base::archive;
use base::text::decode;
use base::text::frontmatter::{self, Document};
use base64::Engine;
use kernel::prelude::{Actor, Caller, Home, Toolroom};
use serde_json::{Value, json};
use toolroom_core::handlers::transcript::{Source, Transcript};
use toolroom_core::handlers::{Detail, mcp, parse_foreign, patch};

/// In the throwaway home that `DSH_HOME` names.
static ROOM: LazyLock<Arc<Toolroom>> = LazyLock::new(|| {
    let dsh = std::env::var("DSH_HOME").unwrap();
    toolroom_core::open(Home::new(["DSH_HOME", "HOME"].map(|name| (name.to_owned(), dsh.clone())).into()).unwrap())
});

pub fn check(parser: &str) -> fn(&[u8]) {
    match parser {
        "mcp" => |input| drop(mcp::parse(&decode(input))),
        "frontmatter" => edit_frontmatter,
        "transcript" => read_transcript,
        "pack" => preview_pack,
        "patch" => edit_patch,
        "plugin" => plan_plugin,
        _ => panic!("there is no parser {parser}"),
    }
}

fn edit_frontmatter(input: &[u8]) {
    let text = decode(input);
    let _ = parse_foreign("agent.md", &text);
    let known = &["name", "description"];
    let before = Document::parse(&text, known);
    let after = Document::parse(&frontmatter::edit(&text, known, &[("description", Some(json!("a: b")))], None), known);
    assert_eq!(after.body, before.body);
    assert_eq!(after.fields.get("description"), Some(&json!("a: b")));
    if before.yaml_error.is_none() {
        for (key, value) in before.fields.iter().filter(|(key, _)| *key != "description") {
            // Another spelling of the edited key is replaced with it.
            let kept = (!frontmatter::is_among(key, &["description"])).then_some(value);
            assert_eq!(after.fields.get(key), kept, "{key}");
        }
    }
}

fn read_transcript(input: &[u8]) {
    let Some(transcript) = Transcript::read(Source::Bytes(input.into())).unwrap_or_default().pop() else { return };
    let _ = transcript.preview(1000);
    let _ = transcript.messages(Detail::Reasoning).map(Iterator::count);
}

/// The input is the ZIP itself or, as few random changes get past a checksum, its manifest.
fn preview_pack(input: &[u8]) {
    let files = [archive::File::new("toolroom.json", input), archive::File::new("memories/a/b.md", "text")];
    let zip = if input.starts_with(b"PK") { input.to_vec() } else { archive::zip(&files).unwrap() };
    preview("pack.preview", &zip);
}

/// Each file that an import of a plugin, an extension or a marketplace reads. The first byte picks one to replace.
fn plan_plugin(input: &[u8]) {
    let mut files = [
        (".claude-plugin/plugin.json", r#"{"name": "sample"}"#),
        (".claude-plugin/marketplace.json", r#"{"name": "market", "plugins": [{"name": "sample", "source": "./"}]}"#),
        (".mcp.json", r#"{"mcpServers": {"log": {"command": "log"}}}"#),
        ("agents/pilot.md", "---\nname: pilot\ndescription: Steers\n---\nSteer."),
        ("commands/berth.md", "Find a berth for $ARGUMENTS."),
        ("commands/moor.toml", "prompt = \"Moor.\""),
        ("hooks/hooks.json", "{}"),
        ("skills/tides/SKILL.md", "---\nname: tides\ndescription: Tides\n---\nRead."),
        ("other/gemini-extension.json", r#"{"name": "other"}"#),
    ]
    .map(|(path, text)| archive::File::new(path, text));
    let Some((pick, content)) = input.split_first() else { return };
    files[usize::from(*pick) % files.len()].bytes = content.to_vec();
    preview("import.plan", &archive::zip(&files).unwrap());
}

/// The dispatcher turns a panic into an error.
fn preview(op: &str, zip: &[u8]) {
    let file = json!({ "name": "pack.zip", "base64": base64::engine::general_purpose::STANDARD.encode(zip) });
    if let Err(failure) = ROOM.call(op, json!({ "file": file }), &Caller::new(Actor::Cli), None) {
        assert_ne!(failure.code, base::Code::InternalPanic, "{}", failure.message.en);
    }
}

fn edit_patch(input: &[u8]) {
    let _ = ROOM.rehearse(&Caller::new(Actor::Cli), |tx| {
        tx.write_file(&patch::path(&ROOM, patch::Level::Home), input)?;
        let configs = |rows: Vec<patch::Row>| rows.into_iter().map(|row| (row.id, row.config)).collect::<Vec<_>>();
        let mut expected: Vec<(String, Value)> = configs(patch::rows(tx)?);
        let is_named_once =
            |id: &String| !id.starts_with('#') && expected.iter().filter(|row| row.0 == *id).count() == 1;
        if let Some(at) = expected.iter().position(|(id, _)| is_named_once(id)) {
            let id = expected[at].0.clone();
            patch::set_disabled(tx, &id, true)?;
            expected[at].1 = json!({ "args": ["a b", "#"], "env": { "K": "1" } });
            patch::set_config(tx, &id, expected[at].1.clone())?;
            assert_eq!(configs(patch::rows(tx).unwrap()), expected);
            patch::remove(tx, &id)?;
        }
        patch::insert(tx, patch::Level::Home, "added-row", "package", None)?;
        assert!(patch::rows(tx).unwrap().iter().any(|row| row.id == "added-row"));
        Ok(())
    });
}
