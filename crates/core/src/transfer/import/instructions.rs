//! Other agents' instruction files and rules.

use base::text::frontmatter::{self, Document};
use kernel::items::{Content, Find};
use regex::{Captures, Regex};

use crate::kinds::memory::MEMORY;
use crate::prelude::*;

const MAX_DEPTH: usize = 5;
const MAX_BYTES: usize = 1 << 20;

type Read<'a> = &'a dyn Fn(&Path, &str) -> Option<(PathBuf, String)>;

/// Puts the text of each file that is named as `@path` in its place. `read` gets the folder of the file that names it.
pub struct Imports<'a> {
    pub read: Read<'a>,
    pub notes: &'a mut Vec<Text>,
}

impl Imports<'_> {
    pub fn expand(&mut self, file: &Path, text: &str) -> String {
        self.within(&mut vec![file.to_owned()], text, &mut 0)
    }

    fn within(&mut self, chain: &mut Vec<PathBuf>, text: &str, added: &mut usize) -> String {
        // Code is matched only so that it is passed over.
        static IMPORT: Lazy<Regex> = Lazy::new(|| {
            Regex::new(r"(?ms)^```.*?^```|`[^`\n]*`|(^|[ \t])@((?:\\ |[^\s`])*[\w/])").expect("a valid pattern")
        });
        let folder = chain.last().and_then(|file| file.parent()).unwrap_or(Path::new("")).to_owned();
        let expand = |found: &Captures| {
            let Some(path) = found.get(2).map(|path| path.as_str().replace("\\ ", " ")) else {
                return found[0].to_owned();
            };
            match (self.read)(&folder, &path)
                .filter(|(file, _)| !chain.contains(file) && chain.len() <= MAX_DEPTH && *added < MAX_BYTES)
            {
                Some((file, inner)) => {
                    *added += inner.len() + 1;
                    chain.push(file);
                    let inner = self.within(chain, inner.trim(), added);
                    chain.pop();
                    format!("{}{inner}", &found[1])
                }
                None => {
                    let is_path = path.starts_with(['.', '~', '/']) || path.to_lowercase().ends_with(".md");
                    self.notes.extend(is_path.then(|| {
                        text!(
                            "@{path} stays as it is written: it is missing, out of bounds or imports itself.",
                            "@{path} 保持原样：该文件不存在、超出范围或循环引用。"
                        )
                    }));
                    found[0].to_owned()
                }
            }
        };
        IMPORT.replace_all(text, expand).into_owned()
    }
}

/// A file with its imports. With a `fence`, nothing outside that folder is read.
pub fn read(home: &Home, file: &Path, fence: Option<&Path>, notes: &mut Vec<Text>) -> Result<Option<String>> {
    let read = |folder: &Path, typed: &str| {
        let real = dunce::canonicalize(folder.join(home.expand(typed))).ok().filter(|real| real.is_file())?;
        let is_fit =
            fence.is_none_or(|fence| real.starts_with(fence)) && real.metadata().ok()?.len() <= MAX_BYTES as u64;
        Some((real.clone(), is_fit.then(|| disk::read_text(&real).ok())???))
    };
    let text = disk::read_text(file)?.filter(|text| !text.trim().is_empty());
    Ok(text.map(|text| Imports { read: &read, notes }.expand(&kernel::layers::real_folder(file), &text)))
}

/// A rule as a memory. One that held only for some files, or only on request, is listed and read when it is needed.
pub fn rule(scene: &str, name: &str, text: &str) -> Find {
    let keys = &["description", "paths", "globs", "applyTo", "fileMatchPattern", "alwaysApply", "inclusion"];
    let rule = Document::parse(text, keys);
    let files = rule.names(&["paths", "globs", "applyTo", "fileMatchPattern"]).unwrap_or_default().join(", ");
    let is_always = match rule.word(&["alwaysApply", "inclusion"]).as_deref() {
        Some(word) => ["true", "always"].contains(&word),
        None => ["", "**", "**/*"].contains(&&*files),
    };
    let scope = (!is_always && !files.is_empty()).then(|| format!("Read this before working on {files}."));
    let description =
        Vec::from_iter(Some(rule.prose("description")).filter(|it| !it.is_empty()).into_iter().chain(scope)).join(" ");
    let header = [("description", (!description.is_empty()).then(|| description.into()))];
    let text = frontmatter::edit("", &[], &header, Some(&rule.body));
    Find {
        state: (!is_always).then_some(State::OnDemand),
        ..Find::new(MEMORY, format!("{scene}/{name}"), Content::of_text(text))
    }
}
