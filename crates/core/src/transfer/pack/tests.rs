mod project;
mod sharing;
mod snapshot;

use serde_json::json;

use crate::testing::TestRoom;

const SECRETS: [&str; 4] = ["sk-in-env", "sk-in-arg", "sk-in-url", "sk-in-header"];

/// A toolroom with the scene "coding", and things that it does not use.
fn furnished() -> TestRoom {
    let room = TestRoom::new();
    let env = json!({ "TOKEN": SECRETS[0], "REGION": "${REGION}" });
    room.ok("mcp.save", json!({ "name": "files", "command": "files-mcp", "args": ["--token", SECRETS[1], "My Dir"], "env": env, "note": "NOTE" }));
    let url = format!("https://wiki.example.com/mcp?key={}", SECRETS[2]);
    room.ok("mcp.save", json!({ "name": "wiki", "url": url, "headers": { "Authorization": SECRETS[3] } }));
    room.ok("mcp.save", json!({ "name": "unused", "command": "unused-mcp" }));
    room.write("dsh/skills/review/SKILL.md", "---\nname: review\ndescription: Reviews.\n---\nREVIEW");
    room.write("dsh/skills/review/.env", format!("KEY={}", SECRETS[0]));
    room.ok("persona.save", json!({ "name": "critic", "description": "Judges", "body": "JUDGE" }));
    room.ok("preset.save", json!({ "name": "strict", "body": "STRICT" }));
    let scene = json!({ "name": "coding", "mcp": ["files", "wiki"], "skills": ["review"], "personas": ["critic"], "preset": "strict" });
    room.ok("scene.save", scene);
    for (scene, name) in [("coding", "build"), ("coding", "old"), ("global", "private")] {
        room.ok("memory.save", json!({ "scene": scene, "name": name, "body": name.to_uppercase() }));
    }
    for (kind, id, state) in
        [("mcp-tool", "files/delete", "off"), ("memory", "coding/old", "off"), ("mcp", "wiki", "on-demand")]
    {
        room.ok("switch.set", json!({ "kind": kind, "ids": [id], "state": state }));
    }
    room
}

/// Every file of a ZIP or a folder as one text.
fn text_of(path: &std::path::Path) -> String {
    let files = base::archive::read_path(path).unwrap().files.into_iter();
    files.map(|file| format!("{}\n{}\n", file.path, String::from_utf8(file.bytes).unwrap())).collect()
}
