//! Asking the person, if there is one.

use std::io::{IsTerminal, Read, stderr, stdin};

use base::Result;

pub fn is_attended() -> bool {
    stdin().is_terminal() && stderr().is_terminal()
}

/// Without a terminal the answer is no: a piped "yes" is not a person.
pub fn confirm(question: &str) -> bool {
    let is_yes = |answer: String| matches!(answer.to_lowercase().as_str(), "y" | "yes" | "是");
    is_attended() && line(&format!("{question} [y/N]")).ok().flatten().is_some_and(is_yes)
}

/// `None` for an empty answer.
pub fn line(question: &str) -> Result<Option<String>> {
    eprint!("{question} ");
    let mut answer = String::new();
    stdin().read_line(&mut answer).map_err(unreadable)?;
    Ok(Some(answer.trim().to_owned()).filter(|answer| !answer.is_empty()))
}

/// Asks without showing what is typed.
pub fn secret(label: &str) -> Result<String> {
    rpassword::prompt_password(format!("{label}: ")).map_err(unreadable)
}

/// The text itself or, for `-`, standard input.
pub fn text_or_input(given: &str) -> Result<String> {
    if given != "-" {
        return Ok(given.to_owned());
    }
    let mut bytes = Vec::new();
    stdin().read_to_end(&mut bytes).map_err(unreadable)?;
    let text = base::text::decode(&bytes);
    // The command before the pipe has failed, and its silence must not replace anything.
    if text.trim().is_empty() {
        fail!(ArgsInvalid, "Standard input is empty.", "标准输入为空。");
    }
    Ok(text)
}

fn unreadable(cause: std::io::Error) -> base::Error {
    error!(Io, "Could not read the input: {cause}", "无法读取输入：{cause}")
}
