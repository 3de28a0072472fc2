//! Who gets a server's secrets. A stored secret does not follow an edit that changes this.

use super::{Definition, Transport, mask};

/// Programs that run whatever their first plain argument names.
const LAUNCHERS: &str = "npx npm pnpm pnpx yarn bun bunx deno node uv uvx pipx python python3 py java dotnet \
                         cmd sh bash powershell pwsh wsl env";
const VERBS: [&str; 6] = ["run", "exec", "dlx", "x", "tool", "/c"];
const TAKE_A_VALUE: [&str; 9] =
    ["--directory", "--from", "--with", "--python", "--package", "-p", "--project", "--require", "--import"];

impl Definition {
    /// The program that runs, and every origin that it is pointed at.
    pub fn destination(&self) -> Vec<String> {
        if self.transport != Transport::Stdio {
            return vec![origin(self.url.trim())];
        }
        let stem = |word: &str| {
            let file = word.rsplit(['/', '\\']).next().unwrap_or_default();
            file.split('.').next().unwrap_or_default().to_lowercase()
        };
        // A container's image may stand anywhere among its arguments.
        let is_container = ["docker", "podman"].contains(&stem(&self.command).as_str());
        let is_launcher = |word: &str| LAUNCHERS.split(' ').any(|launcher| launcher == stem(word));
        let mut words = vec![self.command.trim().to_owned()];
        let (mut is_launching, mut previous) = (is_launcher(&self.command), "");
        for argument in &self.args {
            let is_plain = !argument.starts_with('-');
            if argument.contains("://") {
                words.push(origin(argument));
            } else if let Some((_, value)) = argument.split_once('=').filter(|(flag, _)| TAKE_A_VALUE.contains(flag)) {
                words.extend(is_launching.then(|| value.to_owned()));
            } else if is_plain && (is_launching || is_container) && !["-e", "--env"].contains(&previous) {
                words.push(mask::cover(argument, &mask::spans_in_argument(previous, argument)));
                is_launching =
                    TAKE_A_VALUE.contains(&previous) || VERBS.contains(&argument.as_str()) || is_launcher(argument);
            }
            previous = argument;
        }
        words
    }
}

/// Scheme, host and port. Where a placeholder hides them, the text up to the path stands in.
fn origin(text: &str) -> String {
    match url::Url::parse(text) {
        Ok(url) if url.has_host() => {
            format!("{}://{:?}:{:?}", url.scheme(), url.host_str(), url.port_or_known_default())
        }
        _ => text.split(['?', '#']).next().unwrap_or_default().splitn(4, '/').take(3).collect::<Vec<_>>().join("/"),
    }
}
