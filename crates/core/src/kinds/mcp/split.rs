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
        let mut values = Vec::new();
        let shown = self.map(|place, text| {
            let mut spans = match place {
                Place::Env(_) | Place::Header(_) => {
                    (!is_reference(text)).then_some(0..text.len()).into_iter().collect()
                }
                Place::Argument(previous) => mask::spans_in_argument(previous, text),
                Place::Command => mask::spans_in(text),
                Place::Url => mask::spans_in_url(text),
                Place::Path => Vec::new(),
            };
            spans.extend(mask::occurrences(text, known));
            spans.extend(mask::occurrences(text, &[MASK.into()]));
            let spans = mask::merged(spans);
            values.extend(spans.iter().map(|span| text[span.clone()].to_owned()));
            mask::cover(text, &spans)
        });
        let secrets = shown.labels().into_iter().zip(values).map(|(label, value)| Secret { label, value }).collect();
        (shown, secrets)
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
                    _ if text[..at].ends_with("://") => "url.login".to_owned(),
                    _ if text[..at].ends_with('#') => "url.fragment".to_owned(),
                    Place::Url if !text[..at].ends_with('=') => "url.key".to_owned(),
                    Place::Url => format!("url.{}", last_word(&text[..at])),
                    Place::Argument(previous) if at == 0 && previous.starts_with('-') => {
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
        Ok(filled)
    }
}

fn last_word(text: &str) -> &str {
    let mut words = text.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-');
    words.find(|word| !word.is_empty()).map_or("key", |word| word.trim_start_matches('-'))
}
