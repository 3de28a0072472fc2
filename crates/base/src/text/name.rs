//! The rule for names that become file names: it must hold on every platform, as homes and packs travel.

use unicode_normalization::UnicodeNormalization;

use crate::Result;

pub const MAX_CHARS: usize = 64;

pub fn check(name: &str) -> Result<()> {
    let cause = if name.trim().is_empty() {
        text!("it is empty", "名称为空")
    } else if name.chars().count() > MAX_CHARS {
        text!("it is longer than {MAX_CHARS} characters", "超过 {MAX_CHARS} 个字符")
    } else if name.chars().any(|c| c.is_control() || r#"/\<>:"|?*"#.contains(c)) {
        text!("it holds a control character or one of / \\ < > : \" | ? *", "含有控制字符或 / \\ < > : \" | ? *")
    } else if name.starts_with('.') || name.ends_with('.') || name.trim() != name {
        text!("it starts or ends with a dot or a space", "以点或空格开头或结尾")
    } else if is_windows_device(name) {
        text!("Windows reserves it for a device", "这是 Windows 保留的设备名")
    } else {
        return Ok(());
    };
    let shown: String = name.chars().take(MAX_CHARS).collect();
    fail!(NameInvalid, "\"{shown}\" cannot be a name: {cause}.", "“{shown}”不能用作名称：{cause}。")
}

/// As people sort: s2 comes before s10.
pub fn order(a: &str, b: &str) -> std::cmp::Ordering {
    alphanumeric_sort::compare_str(a, b).then_with(|| a.cmp(b))
}

/// As [`check`], and refuses a name that Windows or macOS would take for one of `others`.
pub fn check_among(name: &str, others: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
    check(name)?;
    let folded = fold(name);
    match others.into_iter().find(|other| other.as_ref() != name && fold(other.as_ref()) == folded) {
        None => Ok(()),
        Some(other) => Err(clash(name, other.as_ref())),
    }
}

pub fn clash(name: &str, other: &str) -> crate::Error {
    error!(
        NameClash,
        "\"{name}\" differs from \"{other}\" only by case or Unicode form. Choose another name.",
        "“{name}”与“{other}”仅大小写或 Unicode 形式不同，请换一个名称。"
    )
}

/// The name, then `name-2`, `name-3`…, each with a last part of at most `most` characters.
pub fn numbered(name: &str, most: usize) -> impl Iterator<Item = String> {
    let (folder, last) = name.split_at(name.rfind('/').map_or(0, |at| at + 1));
    [name.to_owned()].into_iter().chain((2..).map(move |number| {
        let ending = format!("-{number}");
        let stem: String = last.chars().take(most - ending.len()).collect();
        format!("{folder}{}{ending}", stem.trim_end_matches('-'))
    }))
}

/// Equal for two names that a case-insensitive file system would confuse.
pub fn fold(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}

fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or_else(|| stem.strip_prefix("LPT"));
    matches!(stem.as_str(), "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || port.is_some_and(|n| n.chars().count() == 1 && n.chars().all(char::is_numeric))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refuses_what_some_file_system_would() {
        for name in ["", " ", "..", "a/b", "a\\b", "x.", " x", "nul", "Com1.md", "a\n", "*", &"长".repeat(65)] {
            assert_eq!(check(name).unwrap_err().code, "name.invalid", "{name:?}");
        }
        for name in ["写作", "deep work", "console", "com10", "v1.2", "__proto__"] {
            check(name).unwrap();
        }
    }

    #[test]
    fn refuses_twins_by_case_or_form() {
        assert_eq!(check_among("Work", ["work"]).unwrap_err().code, "name.clash");
        assert_eq!(check_among("cafe\u{301}", ["café"]).unwrap_err().code, "name.clash");
        check_among("work", ["work"]).unwrap();
    }
}
