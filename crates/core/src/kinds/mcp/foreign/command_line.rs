//! Command lines as READMEs print them. They are split into words here, and never given to a shell.

use super::{Draft, Parsed, entry, syntax};
use crate::kinds::mcp::placeholder::is_variable;
use crate::kinds::mcp::{Definition, Transport};
use crate::prelude::*;

/// A line that starts with one of these is taken for a server's own command.
const LAUNCHERS: [&str; 14] = [
    "npx", "uvx", "bunx", "pnpx", "pipx", "docker", "podman", "node", "deno", "python", "python3", "uv", "java", "cmd",
];

const ADDING: [&str; 2] = [" mcp add", "--add-mcp"];

pub fn adds_a_server(text: &str) -> bool {
    ADDING.iter().any(|words| text.contains(words))
}

/// How much of a text is left where its first line adds a server for the last time.
fn left_at_last_adding(text: &str) -> Option<usize> {
    let line = text.lines().next()?;
    ADDING.iter().filter_map(|words| line.rfind(words)).max().map(|at| text.len() - at)
}

/// A path may have spaces in it, so only a bare program name, or a quoted path, is split from what follows.
pub fn is_line(command: &str) -> bool {
    command.trim().split_once(' ').is_some_and(|(first, _)| !first.contains(['/', '\\']) || first.starts_with('"'))
}

/// The words of one line, or `None` if a quote is left open.
pub fn words(line: &str) -> Option<Vec<String>> {
    commands(line).into_iter().map(|(_, words)| words).collect::<Option<Vec<_>>>().map(|commands| commands.concat())
}

/// Each command with its line. Unlike in a POSIX shell, a backslash before a letter stays, as in a Windows path.
fn commands(text: &str) -> Vec<(usize, Option<Vec<String>>)> {
    let (mut commands, mut words, mut word) = (Vec::new(), Vec::new(), None::<String>);
    let (mut line, mut first_line, mut quote) = (1, 1, None);
    let (mut rest, mut is_path, mut last_adding) = (text, false, None);
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        line += usize::from(c == '\n');
        let continued = "\\`^".contains(c).then(|| rest.trim_start_matches([' ', '\t']).strip_prefix('\n')).flatten();
        is_path = word.as_ref().is_some_and(|word| is_path || word.ends_with(":\\"));
        if c == ';' && last_adding.is_none_or(|(seen_in, _)| seen_in != line) {
            last_adding = Some((line, left_at_last_adding(rest)));
        }
        match (quote, c) {
            (None, '\\' | '`' | '^') if continued.is_some() && !is_path => {
                (rest, line) = (continued.unwrap_or(rest), line + 1)
            }
            (None | Some('"'), '\\')
                if !is_path && (rest.starts_with(['"', '$']) || quote.is_none() && rest.starts_with([' ', '\''])) =>
            {
                word.get_or_insert_default().push_str(&rest[..1]);
                rest = &rest[1..];
            }
            (Some(close), _) if c == close => quote = None,
            (None, '"' | '\'' | '“') => {
                quote = Some(if c == '“' { '”' } else { c });
                word.get_or_insert_default();
            }
            (None, ';') if last_adding.and_then(|(_, left)| left).is_some_and(|left| left <= rest.len()) => {
                words.extend(word.take());
                commands.push((first_line, Some(std::mem::take(&mut words))));
                first_line = line;
            }
            // Blogs and word processors turn the hyphens of a flag into one dash.
            (None, '–' | '—') if word.is_none() => {
                let is_short = rest.find(char::is_whitespace).unwrap_or(rest.len()) == 1;
                word = Some(if is_short { "-" } else { "--" }.into());
            }
            (None, '#') if word.is_none() => rest = &rest[rest.find('\n').unwrap_or(rest.len())..],
            (None, _) if c.is_whitespace() => {
                words.extend(word.take());
                let is_chained = words.pop_if(|last| last == "&&" || last == ";").is_some();
                if c == '\n' || is_chained {
                    commands.push((first_line, Some(std::mem::take(&mut words))));
                    first_line = line;
                }
            }
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    commands.push((first_line, quote.is_none().then_some(words)));
    commands
}

pub fn read(text: &str, lines_before: usize, parsed: &mut Parsed) {
    let text = &without_substitutions(&text.replace('\u{a0}', " "));
    let is_explicit = adds_a_server(text);
    for (line, words) in commands(text) {
        let line = lines_before + line;
        let Some(words) = words else {
            if is_explicit || LAUNCHERS.iter().any(|launcher| text.trim_start().starts_with(launcher)) {
                parsed.complain(line, text!("a quote is not closed.", "引号没有闭合。"));
            }
            continue;
        };
        let words: Vec<_> =
            words.iter().map(String::as_str).skip_while(|word| ["$", ">", "%", "PS>"].contains(word)).collect();
        let after = |verb: &str| words.windows(2).position(|pair| pair == ["mcp", verb]).map(|at| &words[at + 2..]);
        if let Some(rest) = after("add") {
            parsed.take(|| line, add(rest));
        } else if let Some(rest) =
            after("add-json").or(words.iter().position(|word| *word == "--add-mcp").map(|at| &words[at + 1..]))
        {
            add_json(rest, line, parsed);
        } else if let Some(definition) = bare(&words).filter(|_| !is_explicit) {
            parsed.take(|| line, Draft { definition, ..Draft::default() }.checked());
        }
    }
}

/// What a shell would work out with `$(…)` is asked of the user instead.
fn without_substitutions(text: &str) -> String {
    static SUBSTITUTION: Lazy<regex::Regex> = Lazy::new(|| {
        regex::Regex::new(r#"(?:([A-Za-z_][\w-]*)([=:] ?["']?(?:Bearer )?))?(?:\$\(((?:[^()\n]|\([^()\n]*\))*)\)|`([^`\n]+)`(["' ]))"#).expect("a valid pattern")
    });
    let asked = |found: &regex::Captures| {
        let part = |at| found.get(at).map_or("", |part| part.as_str());
        match (part(1), [part(3), part(4)].concat().trim()) {
            ("", _) if found.get(4).is_some() => found[0].to_owned(),
            (name, "pwd") => format!("{name}{}${{workspaceFolder}}{}", part(2), part(5)),
            ("", command) => format!("${{input:{}}}", command.replace(|c: char| !c.is_alphanumeric(), "_")),
            (name, _) => format!("{name}{}${{input:{name}}}{}", part(2), part(5)),
        }
    };
    SUBSTITUTION.replace_all(text, asked).into_owned()
}

fn add_json(words: &[&str], line: usize, parsed: &mut Parsed) {
    let Some(json) = words.iter().find(|word| word.trim_start().starts_with('{')) else {
        return parsed.complain(line, text!("the server's JSON is missing.", "缺少服务器的 JSON。"));
    };
    let is_name = |at: &usize| {
        !words[*at].starts_with(['-', '{']) && !words[..*at].last().is_some_and(|flag| ["-s", "--scope"].contains(flag))
    };
    let before = parsed.servers.len();
    if let Err((inner, cause)) = syntax::json(json, line - 1, parsed) {
        parsed.complain(line - 1 + inner, cause);
    }
    if let Some(name) = (0..words.len()).find(is_name) {
        let nameless = parsed.servers[before..].iter_mut().filter(|draft| draft.name.is_empty());
        nameless.for_each(|draft| draft.name = words[name].into());
    }
}

/// A lone URL, or a launcher with its arguments and perhaps variables before it.
fn bare(words: &[&str]) -> Option<Definition> {
    let env: BTreeMap<_, _> = words.iter().map_while(|word| assignment(word)).collect();
    let (&first, args) = words.get(env.len()..)?.split_first()?;
    if args.is_empty() && crate::kinds::mcp::definition::is_web_address(first) {
        return Some(Definition { transport: entry::transport_of(first), url: first.into(), ..Definition::default() });
    }
    let is_set_up = args
        .first()
        .is_none_or(|verb| ["build", "pull", "install", "pip", "sync", "venv", "add", "init"].contains(verb));
    let is_launcher = LAUNCHERS.contains(&first.trim_end_matches(".cmd").trim_end_matches(".exe"));
    let args = args.iter().map(|&word| word.to_owned()).collect();
    (is_launcher && !is_set_up).then(|| Definition { command: first.into(), args, env, ..Definition::default() })
}

fn assignment(word: &str) -> Option<(String, String)> {
    word.split_once('=').filter(|(name, _)| is_variable(name)).map(|(name, value)| (name.into(), value.into()))
}

/// What follows `claude mcp add`, or the same command of Codex, Gemini CLI or Kiro.
fn add(words: &[&str]) -> Result<Draft> {
    let mut definition = Definition::default();
    let (mut plain, mut transport, mut allowed, mut refused) = (Vec::new(), "", None, None);
    // Kiro gives these by flags.
    let (mut named, mut program, mut listed) = (None, None, Vec::new());
    let mut words = words.iter().copied().peekable();
    while let Some(word) = words.next() {
        let has_command = plain.get(1).is_some_and(|target: &&str| !target.contains("://"));
        let (flag, attached) =
            word.split_once('=').filter(|_| word.starts_with("--")).map_or((word, None), |(f, v)| (f, Some(v)));
        if flag == "--" {
            plain.extend(words);
            break;
        }
        if has_command && !is_ours_after(plain[1], flag, words.peek().copied().unwrap_or_default()) {
            plain.push(word);
            continue;
        }
        let mut value = || attached.or_else(|| words.next());
        match flag {
            "-s" | "--scope" | "--description" | "--timeout" => _ = value(),
            "--name" => named = value(),
            "--command" => program = value(),
            "--args" => {
                let given = value().unwrap_or_default();
                listed.extend(
                    serde_json::from_str(given).unwrap_or_else(|_| Vec::from_iter(given.split(',').map(String::from))),
                );
            }
            "--client-id" => definition.oauth_client_id = value().map(str::to_owned),
            "--callback-port" => definition.oauth_callback_port = value().and_then(|port| port.parse().ok()),
            "-t" | "--transport" => transport = value().unwrap_or_default(),
            "--include-tools" => allowed = value(),
            "--exclude-tools" => refused = value(),
            "--url" => (definition.url, transport) = (value().unwrap_or_default().into(), "http"),
            "--bearer-token-env-var" => {
                let variable = value().unwrap_or_default();
                definition.headers.insert("Authorization".into(), format!("Bearer ${{{variable}}}"));
            }
            "-e" | "--env" => {
                let first = value().unwrap_or_default();
                definition.env.extend([assignment(first).unwrap_or_else(|| (first.into(), format!("${{{first}}}")))]);
                while let Some(more) = words.next_if(|word| assignment(word).is_some()) {
                    definition.env.extend(assignment(more));
                }
            }
            "-H" | "--header" => {
                let first = value().unwrap_or_default();
                let more = std::iter::from_fn(|| words.next_if(|word| word.contains(": ")));
                for header in [first].into_iter().chain(more) {
                    let (name, value) = header.split_once([':', '=']).unwrap_or((header, ""));
                    definition.headers.insert(name.into(), value.into());
                }
            }
            _ if word.starts_with('-') => {}
            _ => plain.push(word),
        }
    }
    plain.splice(..0, named);
    plain.splice(plain.len().min(1)..plain.len().min(1), program);
    let mut plain = plain.into_iter().map(str::to_owned).chain(listed);
    let (name, target) = (plain.next().unwrap_or_default(), plain.next().unwrap_or_default());
    let stated = entry::transport_named(transport, &name)?;
    if !target.is_empty() && stated.map_or(target.contains("://"), |stated| stated != Transport::Stdio) {
        definition.url = target;
    } else {
        let rest: Vec<_> = plain.collect();
        let is_line = rest.is_empty() && is_line(&target);
        let mut command = self::words(&target).filter(|_| is_line).unwrap_or(vec![target]).into_iter().chain(rest);
        (definition.command, definition.args) = (command.next().unwrap_or_default(), command.collect());
    }
    definition.transport = stated.unwrap_or(entry::transport_of(&definition.url));
    let [allowed, refused] = [allowed, refused]
        .map(|list: Option<&str>| Some(list?.split(',').map(|tool| tool.trim().to_owned()).collect()));
    Draft { name, definition, tools: entry::tool_switches(allowed, refused), ..Draft::default() }.checked()
}

/// Once the command has begun a flag is the server's own, unless it is plainly one of `mcp add`'s.
fn is_ours_after(command: &str, flag: &str, next: &str) -> bool {
    match flag {
        "--scope" => true,
        "-s" => ["user", "project", "local"].contains(&next),
        "-e" | "--env" => assignment(next).is_some() && !["docker", "podman"].contains(&command),
        _ => false,
    }
}
