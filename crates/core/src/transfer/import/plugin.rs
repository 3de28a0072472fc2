//! A Claude Code plugin, a Gemini extension or an MCP bundle, as a bundle and its members.

use base::archive::{Contents, File, last_part, resolve};
use base::text::{decode, digest, markdown_stem};
use kernel::items::{Content, Find};
use kernel::layers::{EVERYWHERE, Member};

use super::instructions::{self, Imports};
use super::marketplace::{MANIFESTS, inside, parent, parse_json};
use super::{Alias, Bundle, Tracking};
use crate::agents::BUNDLE_ROOT;
use crate::kinds::bundle::{BUNDLE, Facts, MAIN_FILE};
use crate::kinds::mcp::{self, MCP};
use crate::kinds::persona;
use crate::kinds::skill::{self, command, finding};
use crate::prelude::*;
use crate::transfer::loose::Loose;

/// What a plugin can have and DSH has no place for: its key in the manifest, and its usual file or folder.
const LEFT_BEHIND: [(&str, &str); 6] = [
    ("lspServers", ".lsp.json"),
    ("outputStyles", "output-styles"),
    ("monitors", "monitors"),
    ("channels", "settings.json"),
    ("themes", "themes"),
    ("policies", "policies"),
];

struct Plugin<'a> {
    name: String,
    manifest: Value,
    files: &'a [File],
    bundle: Bundle,
}

/// `entry` is what a marketplace says of it, and `source` where an update comes from.
pub fn read(contents: Contents, entry: &Value, source: String) -> Result<Bundle> {
    let Contents { name: folder, mut files, problems, .. } = contents;
    let own = MANIFESTS.iter().find_map(|path| files.iter().find(|file| file.path == *path));
    let parse = |file: &File| {
        parse_json(&file.bytes).map_err(|cause| Error { message: cause.message.about(&file.path), ..cause })
    };
    let own = own.map(parse).transpose()?;
    let fields = [own.as_ref(), Some(entry)].into_iter().flatten().filter_map(Value::as_object).flatten();
    let manifest = Value::Object(fields.map(|(key, value)| (key.clone(), value.clone())).collect());
    let name = skill::host_name(manifest["name"].as_str().unwrap_or(&folder));

    // Several plugins of a marketplace may share one folder, and each name some of its skills.
    let listed = paths_in(&entry["skills"]);
    if entry["strict"] == false && !listed.is_empty() {
        let mains =
            files.iter().filter(|file| finding::is_main_file(&file.path)).filter_map(|file| file.path.rsplit_once('/'));
        let is_other = |folder: &&str| !listed.iter().any(|own| own == folder || inside(own, folder).is_some());
        let others: Vec<_> = mains.map(|(folder, _)| folder).filter(is_other).map(String::from).collect();
        files.retain(|file| others.iter().all(|other| inside(other, &file.path).is_none()));
    }
    files.retain(|file| file.path != MAIN_FILE);

    let id = format!("bundle.{}", &digest(format!("{source} {name}"))[..12]);
    let bundle = Bundle { problems, is_whole: true, ..Bundle::new(id, &name, Tracking::None) };
    let mut plugin = Plugin { name, manifest, files: &files, bundle };
    plugin.skills();
    plugin.personas();
    plugin.servers();
    plugin.context();
    plugin.left_behind();
    let Plugin { name, manifest, mut bundle, .. } = plugin;
    let word = |key: &str| one_line(manifest[key].as_str().unwrap_or_default(), 1000);
    let content = Facts { description: word("description"), version: word("version"), source }.with_files(files);
    bundle.items.insert(0, Find::new(BUNDLE, &name, content).starting(State::On));
    for list in [&mut bundle.notes, &mut bundle.problems] {
        *list = list.drain(..).map(|line| line.about(&name)).collect();
    }
    Ok(bundle)
}

/// A path or a list of them. One that leads outside the plugin means nothing.
fn paths_in(field: &Value) -> Vec<String> {
    let listed = field.as_array().map_or(std::slice::from_ref(field), Vec::as_slice);
    listed.iter().filter_map(|path| resolve("", path.as_str()?)).collect()
}

impl<'a> Plugin<'a> {
    fn file(&self, path: &str) -> Option<&'a File> {
        self.files.iter().find(|file| file.path == path)
    }

    /// The usual file, and those that the manifest lists under a key.
    fn usual_and_listed(&self, usual: &str, key: &str) -> Vec<&'a File> {
        let listed = paths_in(&self.manifest[key]);
        self.file(usual).into_iter().chain(listed.iter().filter_map(|path| self.file(path))).collect()
    }

    /// The files in the usual folder of that name and in those that the manifest adds, with their paths from there.
    fn files_of(&self, key: &str) -> Vec<(&'a str, &'a File)> {
        let places = [paths_in(&self.manifest[key]), vec![key.to_owned()]].concat();
        let from_place = |file: &'a File| {
            places.iter().find_map(|place| {
                if *place == file.path { Some(last_part(&file.path)) } else { inside(place, &file.path) }
            })
        };
        self.files.iter().filter_map(|file| Some((from_place(file)?, file))).collect()
    }

    fn add(&mut self, path: &str, read: Result<Option<Find>>) {
        let Some(mut find) = self.bundle.attempt_on(path, read).flatten() else { return };
        let folder = parent(path).to_owned();
        let key = if find.kind == MCP { find.name.clone() } else { path.to_owned() };
        find.tie.member = Some(Member::new(BUNDLE, &self.name, key, folder));
        self.bundle.items.push(find);
    }

    /// A skill's other files stay in the bundle, where its relative paths lead to the right places.
    fn skills(&mut self) {
        let files = self.files_of("skills").into_iter().map(|(_, file)| file);
        let mut mains: Vec<_> = files.filter(|file| finding::is_main_file(&file.path)).collect();
        mains.extend(self.file("SKILL.md").filter(|_| mains.is_empty()));
        for File { path, bytes, .. } in mains {
            let folder = parent(path);
            let policy = resolve(folder, finding::CODEX_POLICY).and_then(|path| self.file(&path));
            let beside = policy.map(|file| File::new(finding::CODEX_POLICY, file.bytes.clone()));
            let content = Content::of_files(bytes.clone(), Vec::from_iter(beside));
            let find = finding::Found::new(content, if folder.is_empty() { &self.name } else { last_part(folder) })
                .into_find();
            self.add(path, Ok(Some(Find { notes: command::notes_on(bytes), ..find })));
        }
        for (inner, File { path, bytes, .. }) in self.files_of("commands") {
            self.add(path, command::find(inner, with_root(bytes).as_bytes()));
        }
    }

    fn personas(&mut self) {
        for (_, File { path, bytes, .. }) in self.files_of("agents") {
            if markdown_stem(last_part(path)).is_some_and(|stem| !stem.eq_ignore_ascii_case("readme")) {
                let read = persona::parse_foreign(last_part(path), &with_root(bytes));
                self.add(path, read.map(|it| Some(it.into_find())));
            }
        }
    }

    fn servers(&mut self) {
        let files = self.usual_and_listed(".mcp.json", "mcpServers");
        let mut configs: Vec<_> = files.into_iter().map(|file| (file.path.as_str(), with_root(&file.bytes))).collect();
        configs.dedup();
        let mut inline = self.manifest["mcpServers"].as_object().cloned().unwrap_or_default();
        inline.extend(self.desktop_server().map(|entry| (self.name.clone(), entry)));
        if !inline.is_empty() {
            configs.push(("mcpServers", with_root(json!({ "mcpServers": inline }).to_string().as_bytes())));
        }
        for (path, text) in configs {
            let parsed = mcp::parse(&text);
            self.bundle.problems.extend(parsed.problems.into_iter().map(|problem| problem.about(path)));
            for mut draft in parsed.servers {
                draft.definition = draft.definition.map(|_, text| self.with_settings(text));
                // A Gemini extension's settings are variables for each of its servers.
                let settings = self.manifest["settings"].list().iter().filter_map(|it| it["envVar"].as_str());
                for name in settings.filter(|_| !draft.definition.command.is_empty()) {
                    draft.definition.env.insert(name.into(), format!("${{input:{name}}}"));
                }
                let (alias, mut find) =
                    (format!("plugin_{}_{}", self.name, draft.name), draft.into_find().starting(State::Off));
                find.parts.extend(self.manifest["excludeTools"].texts().map(|tool| (tool.to_owned(), State::Off)));
                let twin = (self.bundle.source.clone(), find.name.clone());
                self.bundle.aliases.push(Alias { kind: MCP, name: alias, twin });
                self.add(path, Ok(Some(find)));
            }
        }
    }

    /// The one server of an `.mcpb` file, as it starts on this system.
    fn desktop_server(&self) -> Option<Value> {
        let mut entry = self.manifest["server"]["mcp_config"].as_object()?.clone();
        let system = match std::env::consts::OS {
            "windows" => "win32",
            "macos" => "darwin",
            _ => "linux",
        };
        let overrides = entry.remove("platform_overrides").unwrap_or_default();
        entry.extend(overrides[system].as_object().cloned().unwrap_or_default());
        let program = entry.get("command").and_then(Value::as_str).filter(|path| self.file(path).is_some());
        entry.extend(program.map(|path| ("command".to_owned(), format!("${{{BUNDLE_ROOT}}}/{path}").into())));
        Some(entry.into())
    }

    /// Each of the user's settings gets its default, or is asked for.
    fn with_settings(&self, text: &str) -> String {
        static SETTING: Lazy<regex::Regex> =
            Lazy::new(|| regex::Regex::new(r"\$\{user_config\.([^{}]+)\}").expect("a valid pattern"));
        let value = |found: &regex::Captures| {
            let settings = ["user_config", "userConfig"].map(|key| &self.manifest[key][&found[1]]);
            let setting = settings.into_iter().find(|it| it.is_object()).unwrap_or(&Value::Null);
            match setting["default"].get(0).unwrap_or(&setting["default"]) {
                Value::String(default) => default.clone(),
                default @ (Value::Number(_) | Value::Bool(_)) => default.to_string(),
                _ if setting["required"] == false => String::new(),
                _ => format!("${{input:{}}}", &found[1]),
            }
        };
        let folders = [("HOME", ""), ("DESKTOP", "/Desktop"), ("DOCUMENTS", "/Documents"), ("DOWNLOADS", "/Downloads")];
        let text = SETTING.replace_all(text, value).into_owned();
        folders
            .iter()
            .fold(text, |text, (name, rest)| text.replace(&format!("${{{name}}}"), &format!("${{userHome}}{rest}")))
    }

    /// Gemini CLI gives an extension's context to every conversation, as a global memory is.
    fn context(&mut self) {
        if self.file(MANIFESTS[0]).is_some() || self.file(MANIFESTS[1]).is_none() {
            return;
        }
        let named = Some(paths_in(&self.manifest["contextFileName"])).filter(|paths| !paths.is_empty());
        let (files, mut notes) = (self.files, Vec::new());
        let read = |folder: &Path, typed: &str| {
            let path = resolve(&folder.to_string_lossy(), typed)?;
            Some((path.clone().into(), decode(&files.iter().find(|file| file.path == path)?.bytes)))
        };
        for file in Vec::from_iter(named.unwrap_or(vec!["GEMINI.md".into()]).iter().filter_map(|path| self.file(path)))
        {
            let text = Imports { read: &read, notes: &mut notes }.expand(file.path.as_ref(), &decode(&file.bytes));
            self.add(&file.path, Ok(Some(instructions::rule(EVERYWHERE[0], &self.name, &text))));
        }
        self.bundle.notes.extend(notes);
    }

    fn left_behind(&mut self) {
        let files = self.usual_and_listed("hooks/hooks.json", "hooks").into_iter();
        let hooks = files.filter_map(|file| parse_json(&file.bytes).ok()).chain([self.manifest["hooks"].clone()]);
        let note = note_on_hooks(hooks.map(|it| it.get("hooks").cloned().unwrap_or(it)));
        let has = |(key, place): &&(&str, &str)| {
            !self.manifest[key].is_null()
                || self.files.iter().any(|file| file.path == *place || inside(place, &file.path).is_some())
        };
        let parts = Vec::from_iter(LEFT_BEHIND.iter().filter(has).map(|(_, place)| *place)).join(", ");
        self.bundle.notes.extend(note);
        self.bundle.notes.extend((!parts.is_empty()).then(|| {
            text!(
                "These are copied, but DSH has no use for them: {parts}.",
                "以下内容已复制，但 DSH 不会使用：{parts}。"
            )
        }));
    }
}

/// From maps of events to their hooks.
pub fn note_on_hooks(maps: impl IntoIterator<Item = Value>) -> Option<Text> {
    let events: BTreeSet<_> =
        maps.into_iter().flat_map(|map| map.as_object().cloned().unwrap_or_default()).map(|(event, _)| event).collect();
    let (count, events) = (events.len(), Vec::from_iter(events).join(", "));
    (count > 0)
        .then(|| text!("Its hooks ({count}) are never run: {events}.", "它的钩子（{count} 个）不会运行：{events}。"))
}

fn with_root(bytes: &[u8]) -> String {
    let root = format!("${{{BUNDLE_ROOT}}}");
    decode(bytes)
        .replace("${extensionPath}", &root)
        .replace("${__dirname}", &root)
        .replace("${workspacePath}", "${workspaceFolder}")
}
