//! Sentences for people, carried in both languages until a reply is written.

use std::cell::Cell;
use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    En,
    Zh,
}

thread_local!(static REPLY_LANGUAGE: Cell<Language> = const { Cell::new(Language::En) });

impl Language {
    /// Makes this the language in which the current thread prints and serialises a [`Text`].
    pub fn adopt(self) {
        REPLY_LANGUAGE.set(self);
    }
}

/// Made with `text!`. It prints and serialises as one string, in the language of the current caller.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, TS)]
#[ts(rename = "Sentence", type = "string")]
pub struct Text {
    pub en: String,
    pub zh: String,
}

impl Text {
    /// Words that are not ours to translate, such as a server's own error.
    pub fn verbatim(words: impl Into<String>) -> Self {
        let en = words.into();
        Self { zh: en.clone(), en }
    }

    /// With the name of the thing that it is about in front.
    pub fn about(self, name: &str) -> Self {
        if name.is_empty() {
            return self;
        }
        let Self { en, zh } = self;
        text!("{name}: {en}", "{name}：{zh}")
    }

    /// Several texts as one, with a separator for each language.
    pub fn join(texts: impl IntoIterator<Item = Self>, between_en: &str, between_zh: &str) -> Self {
        let (en, zh): (Vec<_>, Vec<_>) = texts.into_iter().map(|text| (text.en, text.zh)).unzip();
        Self { en: en.join(between_en), zh: zh.join(between_zh) }
    }
}

impl From<[&str; 2]> for Text {
    fn from([en, zh]: [&str; 2]) -> Self {
        Self { en: en.into(), zh: zh.into() }
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match REPLY_LANGUAGE.get() {
            Language::En => &self.en,
            Language::Zh => &self.zh,
        })
    }
}

impl Serialize for Text {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
