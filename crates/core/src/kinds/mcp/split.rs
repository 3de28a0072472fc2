//! A definition taken apart into what may be shown and its secrets, and put together again.

use super::Definition;
use super::definition::Place;
use super::mask::{self, MASK};
use super::placeholder::is_reference;
use crate::prelude::*;

#[derive(Debug, Clone, PartialEq)]
pub struct Secret {
    /// Where it stands: `env.API_KEY`, `header.Authorization`, `url.key`, `arg.token`.
    pub label: String,
    pub value: String,
}

impl Definition {
    /// The definition with a mask for each secret, and the secrets in the order of the masks.
    pub fn split(&self) -> (Self, Vec<Secret>) {
        self.split_with(&[])
    }

    /// As [`Definition::split`]. The values in `known` are secret wherever they stand.
    pub fn split_with(&self, known: &[String]) -> (Self, Vec<Secret>) {
        let has_user = self.args.iter().any(|flag| ["-u", "-U", "--user", "--username"].contains(&flag.as_str()));
        let mut values = Vec::new();
        let shown = self.map(|place, text| {
            let (whole, mark) = (Vec::from_iter((!is_reference(text)).then_some(0..text.len())), self.mark_of(&place));
            let mut spans = match place {
                _ if mark == Some(false) => Vec::new(),
                _ if mark == Some(true) => whole,
                Place::Env(name) if mask::is_harmless(name, text) => Vec::new(),
                Place::Env(_) | Place::Header(_) | Place::ClientSecret => whole,
                // It is also a port and a package, but beside a user it is a password.
                Place::Argument(_, "-p") if has_user && !mask::is_port(text) => whole,
                Place::Argument(_, previous) => mask::spans_in_argument(previous, text),
                Place::Command => mask::spans_in(text),
                Place::Url => mask::spans_in_url(text),
                Place::Path => Vec::new(),
            };
            spans.extend(mask::occurrences(text, if mark == Some(false) { &[] } else { known }));
            spans.extend(mask::occurrences(text, &[MASK.into()]));
            let spans = mask::merged(spans);
            values.extend(spans.iter().map(|span| text[span.clone()].to_owned()));
            mask::cover(text, &spans)
        });
        let secrets = shown.labels().into_iter().zip(values).map(|(label, value)| Secret { label, value }).collect();
        (shown, secrets)
    }

    fn mark_of(&self, place: &Place) -> Option<bool> {
        self.is_secret.as_ref()?.get(&place.mark()?).copied()
    }

    /// Marks as secret each variable that is masked in `shown`, and that would otherwise pass for harmless.
    pub fn keeping_masks_of(mut self, shown: &Self) -> Self {
        let is_masked = |name: &String| shown.env.get(name).is_some_and(|value| value == MASK);
        for (name, _) in self.env.iter().filter(|(name, value)| is_masked(name) && mask::is_harmless(name, value)) {
            self.is_secret.get_or_insert_default().insert(format!("env.{name}"), true);
        }
        self
    }

    /// With no variable's value and no marks, so that it is the same however the user has marked them.
    pub fn anonymous(&self, known: &[String]) -> Self {
        let all = self.env.keys().map(|name| (format!("env.{name}"), true)).collect();
        Self { is_secret: None, ..Self { is_secret: Some(all), ..self.clone() }.split_with(known).0.masks_as_inputs() }
    }

    pub fn masks_as_inputs(&self) -> Self {
        self.fill(self.labels().into_iter().map(|label| format!("${{input:{label}}}")))
    }

    /// Puts values in place of the masks, in order.
    pub fn fill(&self, values: impl IntoIterator<Item = String>) -> Self {
        let mut values = values.into_iter();
        self.map(|_, text| {
            let mut parts = text.split(MASK);
            let first = parts.next().unwrap_or_default().to_owned();
            parts.fold(first, |done, part| done + &values.next().unwrap_or_default() + part)
        })
    }

    /// A name for each mask, which stays the same when the text around it is edited.
    pub fn labels(&self) -> Vec<String> {
        let (mut labels, mut uses) = (Vec::new(), HashMap::new());
        self.map(|place, text| {
            for (at, _) in text.match_indices(MASK) {
                let label = match place {
                    Place::Env(name) => format!("env.{name}"),
                    Place::Header(name) => format!("header.{name}"),
                    Place::ClientSecret => "oauth.clientSecret".to_owned(),
                    _ if text[..at].ends_with("://") => "url.login".to_owned(),
                    _ if text[..at].ends_with('#') => "url.fragment".to_owned(),
                    Place::Url if !text[..at].ends_with('=') => "url.key".to_owned(),
                    Place::Url => format!("url.{}", last_word(&text[..at])),
                    Place::Argument(_, previous) if at == 0 && previous.starts_with('-') => {
                        format!("arg.{}", last_word(previous))
                    }
                    _ => format!("arg.{}", last_word(&text[..at])),
                };
                let count = uses.entry(label.clone()).and_modify(|count| *count += 1).or_insert(1);
                labels.push(if *count == 1 { label } else { format!("{label}.{count}") });
            }
            String::new()
        });
        labels
    }

    /// Fills the masks of an edit with the secrets of the definition that was shown, if they still go to the same place.
    pub fn unmask(&self, old: &Self, secrets: &[Secret]) -> Result<Self> {
        let unveiled = |place: Place, text: &str| match self.mark_of(&place) {
            Some(false) if text.contains(MASK) => fail!(
                McpMasked,
                "A stored secret cannot be made plain as it is. Enter its value again.",
                "已保存的密钥不能直接改为明文，请重新填写它的值。"
            ),
            _ => Ok(String::new()),
        };
        self.try_map(unveiled)?;
        let labels = self.labels();
        let value_of = |label: &String| secrets.iter().find(|old| old.label == *label).map(|old| old.value.clone());
        let is_half_edited = |value: &String| value.contains("••") && value != MASK;
        let filled = self.fill(labels.iter().filter_map(value_of));
        if labels.iter().any(|label| value_of(label).is_none())
            || self.env.values().chain(self.headers.values()).any(is_half_edited)
            || filled.texts().iter().any(|text| text.contains("••"))
        {
            fail!(
                McpMasked,
                "A field holds {MASK} where no secret is stored, or a part of it. Enter the real value.",
                "某个字段含有 {MASK} 或其片段，但该处没有已保存的密钥。请填写真实的值。"
            );
        }
        if !labels.is_empty() && filled.destination() != old.destination() {
            let labels = labels.join(", ");
            fail!(
                McpSecretsAgain,
                "The command or the URL's host has changed, so enter these again: {labels}.",
                "命令或 URL 的主机已改变，请重新填写：{labels}。"
            );
        }
        Ok(filled.keeping_masks_of(self))
    }
}

fn last_word(text: &str) -> &str {
    let mut words = text.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-');
    words.find(|word| !word.is_empty()).map_or("key", |word| word.trim_start_matches('-'))
}
