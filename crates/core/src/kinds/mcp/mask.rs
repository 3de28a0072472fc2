//! Finding the secrets in text.

use std::ops::Range;

use once_cell::sync::Lazy;
use regex::Regex;
use serde_json::Value;

use super::placeholder::is_reference;

pub const MASK: &str = "••••••";

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// Whether a flag or key of this name holds a credential.
pub fn is_secret_name(name: &str) -> bool {
    const ENDINGS: [&str; 14] = [
        "token",
        "secret",
        "password",
        "passwd",
        "pwd",
        "passphrase",
        "key",
        "auth",
        "authorization",
        "credential",
        "credentials",
        "cookie",
        "bearer",
        "dsn",
    ];
    let name = name.trim_start_matches('-').to_ascii_lowercase();
    let last_word = name.rsplit(['-', '_', '.']).next().unwrap_or_default();
    !name.starts_with("no-") && (ENDINGS.iter().any(|end| name.ends_with(end)) || ["pat", "pass"].contains(&last_word))
}

/// Whether a variable's value is evidently no secret: a switch, a log level, a path, or a setting that its name tells.
pub fn is_harmless(name: &str, value: &str) -> bool {
    static SENSITIVE: Lazy<Regex> =
        Lazy::new(|| pattern("KEY|TOKEN|SECRET|PASS|PWD|AUTH|CRED|COOKIE|SESSION|HOOK|PRIVATE|SALT|PIN$|OTP"));
    static ALWAYS: Lazy<Regex> = Lazy::new(|| {
        pattern(
            r"^(?:(?i-u:true|false|yes|no|on|off|trace|debug|info|warn|warning|error|silent|production|development|utf-?8)|0|1)$",
        )
    });
    static PATH: Lazy<Regex> = Lazy::new(|| pattern(r"^(?:/|~[/\\]|\.\.?[/\\]|[a-zA-Z]:[/\\])[^+=@?\n]*$"));
    static PLACE: Lazy<Regex> = Lazy::new(|| pattern("PATH|DIR|FILE|FOLDER|HOME|ROOT|DB|DATABASE|CONFIG|WORKSPACE"));
    static SETTING: Lazy<Regex> = Lazy::new(|| {
        pattern(
            "(?:^|_)(?:PORT|HOST|TIMEOUT|LIMIT|MAX|LEVEL|MODE|TZ|TIMEZONE|LANG|LANGUAGE|LOCALE|REGION|TRANSPORT)(?:_|$)",
        )
    });
    static WORD: Lazy<Regex> = Lazy::new(|| pattern("^[a-zA-Z0-9_./-]{1,40}$"));
    let (name, looks_like_key) =
        (name.to_ascii_uppercase(), || value.split(['/', '\\', '.']).any(looks_random) || !spans_in(value).is_empty());
    let is_telling =
        || (PATH.is_match(value) && PLACE.is_match(&name)) || (WORD.is_match(value) && SETTING.is_match(&name));
    !SENSITIVE.is_match(&name)
        && !is_secret_name(&name)
        && (ALWAYS.is_match(value) || (is_telling() && !looks_like_key()))
}

/// A port, or a container's mapping of ports.
pub fn is_port(argument: &str) -> bool {
    argument.rsplit(':').next().is_some_and(|last| last.parse::<u16>().is_ok())
}

pub fn spans_in_url(url: &str) -> Vec<Range<usize>> {
    let start = url.find("://").map_or(0, |at| at + 3);
    let end_of = |from: usize, stops: &[char]| url[from..].find(stops).map_or(url.len(), |length| from + length);
    let authority = &url[start..end_of(start, &['/', '?', '#'])];
    // People paste passwords with a raw / ? or # in them, which shows as a port that is no number.
    let is_cut_short = authority.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_err());
    let at_sign = if is_cut_short && !authority.contains('@') { url[start..].find('@') } else { authority.rfind('@') };
    let mut spans: Vec<_> = at_sign.map(|length| start..start + length).into_iter().collect();

    let path = end_of(start + at_sign.unwrap_or(0), &['/', '?', '#']);
    let (query, fragment) = (end_of(path, &['?', '#']), end_of(path, &['#']));
    spans.extend(parts(url, path..query, '/').filter(|segment| looks_random(&url[segment.clone()])));
    let value = |pair: Range<usize>| url[pair.clone()].find('=').map_or(pair.start, |at| pair.start + at + 1)..pair.end;
    spans.extend(parts(url, (query + 1).min(fragment)..fragment, '&').map(value));
    spans.push((fragment + 1).min(url.len())..url.len());
    spans.retain(|span| !is_reference(&url[span.clone()]));
    spans
}

fn parts(text: &str, range: Range<usize>, separator: char) -> impl Iterator<Item = Range<usize>> {
    text[range.clone()].split(separator).scan(range.start, |start, part| {
        let span = *start..*start + part.len();
        *start = span.end + 1;
        Some(span)
    })
}

/// Some services put the key in the URL's path.
fn looks_random(word: &str) -> bool {
    word.len() >= 24
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=".contains(c))
        && word.chars().filter(char::is_ascii_digit).count() >= 3
}

fn well_known_keys(text: &str) -> Vec<Range<usize>> {
    static KEY: Lazy<Regex> = Lazy::new(|| {
        pattern(concat!(
            r"(?-u:\b)(?:(?:sk|rk|glpat|xox[a-z]|gh[pousr]|github_pat|hf|ntn)[-_]|AIza|eyJ)[a-zA-Z0-9_.-]{20,}",
            r"|Bearer [a-zA-Z0-9_.~+/=-]{8,}"
        ))
    });
    // Packages and files start like these too, so the rest must look random.
    static LIKELY_KEY: Lazy<Regex> = Lazy::new(|| {
        pattern(concat!(
            r"(?-u:\b)(?:(?:tvly|pplx|fc|xai|xapp|ctx7sk|pypi|pat)-|ya29\.|SG\.|ATATT|dapi",
            r"|(?:figd|lin_api|sbp|npm|gsk|r8|secret|shpat|dop_v1|glsa|napi|sntry[su]|apify_api|jina|whsec)_)",
            r"[a-zA-Z0-9_.=-]{20,}"
        ))
    });
    let is_random = |key: &regex::Match| key.as_str().split('.').any(looks_random) || has_mixed_case(key.as_str());
    KEY.find_iter(text).chain(LIKELY_KEY.find_iter(text).filter(is_random)).map(|key| key.range()).collect()
}

fn has_mixed_case(word: &str) -> bool {
    word.bytes().filter(u8::is_ascii_uppercase).count() >= 4 && word.contains(|c: char| c.is_ascii_lowercase())
}

/// The login of an argument that is one connection string. People leave any character in a password unescaped.
fn login_in(argument: &str) -> Option<Range<usize>> {
    static LOGIN: Lazy<Regex> = Lazy::new(|| {
        pattern(concat!(
            r"^(?:--[a-z-]+=)?(?:",
            r"(?:postgres|mysql|maria|mongo|redis|amqp|mssql|sqlserver|oracle|clickhouse|neo4j)[a-z0-9+]*://([^:/@]*:.*)@",
            r"|[a-z][a-z0-9+.-]*://([^:/@\s]*:[^/@]*)@",
            r"|([^:/@\s]+:.*)@(?:tcp|unix)\(",
            r"|jdbc:oracle:[a-z]+:([^/@\s]+/.+)@)"
        ))
    });
    let login = LOGIN.captures(argument)?.iter().skip(1).flatten().next()?;
    (!login.as_str().split([':', '/']).all(is_reference)).then(|| login.range())
}

/// The secrets in free text: in URLs, after a telling name, or in the shape of a well-known key.
pub fn spans_in(text: &str) -> Vec<Range<usize>> {
    static URL: Lazy<Regex> = Lazy::new(|| pattern(r#"[a-zA-Z][a-zA-Z0-9+.:-]*://[^ \t\r\n"'`]+"#));
    static NAME: Lazy<Regex> = Lazy::new(|| pattern(r#"(-?[a-zA-Z0-9_.-]+)(["']? *[=:] *| +)"#));
    static VALUE: Lazy<Regex> =
        Lazy::new(|| pattern(r#"^(?:"([^"]*)"|'([^']*)'|((?:Bearer |Basic )?[^ \t\r\n;&"']+))"#));
    let mut spans = well_known_keys(text);
    for url in URL.find_iter(text) {
        spans.extend(spans_in_url(url.as_str()).into_iter().map(|at| url.start() + at.start..url.start() + at.end));
    }
    for found in NAME.captures_iter(text) {
        let (name, after) = (&found[1], found.get_match().end());
        let is_assigned = name.starts_with('-') || !found[2].trim().is_empty();
        if !is_assigned || !is_secret_name(name) || text[after..].starts_with("--") || text[after..].starts_with("//") {
            continue;
        }
        let value = VALUE.captures(&text[after..]).and_then(|value| value.iter().skip(1).flatten().next());
        spans.extend(value.map(|value| after + value.start()..after + value.end()));
    }
    spans.retain(|span| !is_reference(&text[span.clone()]));
    merged(spans)
}

pub fn spans_in_argument(previous: &str, argument: &str) -> Vec<Range<usize>> {
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    // A shell's script must stay readable: the user is asked to trust it.
    if ["-c", "-lc", "/c", "-Command"].contains(&previous) {
        return spans_in(argument);
    }
    const BEFORE_PAIRS: [&str; 5] = ["-e", "--env", "-H", "--header", "--headers"];
    if let Some((flag, pair)) =
        argument.split_once('=').filter(|(flag, _)| BEFORE_PAIRS.contains(flag) && !BEFORE_PAIRS.contains(&previous))
    {
        let shifted = |span: Range<usize>| span.start + flag.len() + 1..span.end + flag.len() + 1;
        return spans_in_argument(flag, pair).into_iter().map(shifted).collect();
    }
    let introduces_pair = BEFORE_PAIRS.contains(&previous);
    let start = match argument.find(['=', ':']).map(|at| argument.split_at(at)) {
        _ if previous.starts_with('-')
            && is_name(previous)
            && is_secret_name(previous)
            && !argument.starts_with("--") =>
        {
            0
        }
        Some((name, rest))
            if is_name(name) && !rest.starts_with("://") && (introduces_pair || is_secret_name(name)) =>
        {
            argument.len() - rest[1..].trim_start().len()
        }
        _ => return merged(spans_in(argument).into_iter().chain(login_in(argument)).collect()),
    };
    (!is_reference(&argument[start..])).then_some(start..argument.len()).into_iter().collect()
}

/// In order, without empty ones, and with those that touch joined.
pub fn merged(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.sort_by_key(|span| span.start);
    let mut joined: Vec<Range<usize>> = Vec::new();
    for span in spans.into_iter().filter(|span| !span.is_empty()) {
        match joined.last_mut() {
            Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
            _ => joined.push(span),
        }
    }
    joined
}

pub fn cover(text: &str, spans: &[Range<usize>]) -> String {
    let (mut covered, mut end) = (String::with_capacity(text.len()), 0);
    for span in spans {
        covered.extend([&text[end..span.start], MASK]);
        end = span.end;
    }
    covered + &text[end..]
}

pub fn occurrences(text: &str, values: &[String]) -> Vec<Range<usize>> {
    values.iter().flat_map(|value| text.match_indices(value).map(|(at, found)| at..at + found.len())).collect()
}

/// Takes known secrets, and whatever looks like one, out of a server's or the host's own words.
pub fn scrub(text: &str, secrets: &[String]) -> String {
    const SHORTEST: usize = 4;
    let mut forms = Vec::new();
    for secret in secrets {
        let decoded = url::form_urlencoded::parse(secret.as_bytes()).next().map(|(name, _)| name.into_owned());
        let encoded = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
        let quoted = Value::from(secret.as_str()).to_string().trim_matches('"').to_owned();
        forms.extend([secret.clone(), encoded, quoted].into_iter().chain(decoded));
        forms.extend(secret.split([' ', ':', '\n']).filter(|part| part.len() > "Bearer".len()).map(str::to_owned));
    }
    forms.retain(|form| form.len() >= SHORTEST);
    cover(text, &merged([occurrences(text, &forms), spans_in(text)].concat()))
}

/// The arguments of a server operation, fit for a confirmation card.
pub fn mask_arguments(args: &Value) -> Value {
    let Some(fields) = args.as_object() else { return args.clone() };
    let covered = |value: &Value, find: &dyn Fn(&str) -> Vec<Range<usize>>| {
        value.as_str().map_or(MASK.into(), |text| Value::from(cover(text, &merged(find(text)))))
    };
    let whole = |text: &str| (!is_reference(text)).then_some(0..text.len()).into_iter().collect();
    let field = |key: &str, value: &Value| match (key, value) {
        ("env" | "headers", Value::Object(map)) => {
            map.iter().map(|(name, v)| (name.clone(), covered(v, &whole))).collect()
        }
        ("args", Value::Array(items)) => {
            let args = items.iter().map(|item| item.as_str().unwrap_or(MASK).to_owned()).collect();
            super::Definition { args, ..Default::default() }.split().0.args.into()
        }
        ("env" | "headers" | "text" | "base64" | "source" | "pick" | "picks" | "oauthClientSecret", _) => MASK.into(),
        ("url", _) => covered(value, &spans_in_url),
        (_, Value::String(_)) => covered(value, &spans_in),
        _ => value.clone(),
    };
    fields.iter().map(|(key, value)| (key.clone(), field(key, value))).collect()
}
