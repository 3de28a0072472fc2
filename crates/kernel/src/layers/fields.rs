//! The parts of records and replies that have a field for each kind of some sort. Flatten them into their record.

use serde::de::{DeserializeOwned, Deserializer, Error as _};

use super::Pick;
use crate::prelude::*;

type Field = (&'static str, KindId);

/// The values of those fields that are there and not `null`.
fn read<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    input: D,
    fields: impl Iterator<Item = Field>,
) -> Result<BTreeMap<KindId, T>, D::Error> {
    let mut given = serde_json::Map::deserialize(input)?;
    let values = fields.filter_map(|(field, kind)| {
        let value = serde_json::from_value(given.remove(field).filter(|value| !value.is_null())?);
        Some(value.map(|value| (kind, value)).map_err(|cause| D::Error::custom(format!("{field}: {cause}"))))
    });
    values.collect()
}

/// A TypeScript object with some fields of one type.
pub fn declare(fields: impl Iterator<Item = impl std::fmt::Display>, of_type: &str) -> String {
    format!("{{ {} }}", fields.map(|field| format!("{field}: {of_type}, ")).collect::<String>())
}

/// Each kind's list, under its [`crate::names::KindInfo::scene_field`].
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Sections(#[serde(deserialize_with = "read_lists")] pub BTreeMap<KindId, Vec<Pick>>);

fn listed() -> impl Iterator<Item = Field> {
    KindId::all().filter_map(|kind| Some((kind.scene_field?, kind)))
}

fn read_lists<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<KindId, Vec<Pick>>, D::Error> {
    read(input, listed())
}

impl Serialize for Sections {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(listed().map(|(field, kind)| (field, self.0.get(&kind))))
    }
}

crate::registered_type!(Sections, "SceneSections", declare(listed().map(|it| it.0), "Array<ScenePick> | null"), Pick);

/// The item that is chosen of each kind, under the kind's key.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Chosen(#[serde(deserialize_with = "read_choices")] pub BTreeMap<KindId, String>);

pub(super) fn read_choices<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    input: D,
) -> Result<BTreeMap<KindId, T>, D::Error> {
    read(input, KindId::chosen().map(|kind| (kind.key, kind)))
}

impl Chosen {
    pub fn get(&self, kind: KindId) -> Option<&str> {
        self.0.get(&kind).map(String::as_str)
    }
}

impl Serialize for Chosen {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(KindId::chosen().map(|kind| (kind, self.get(kind))))
    }
}

crate::registered_type!(Chosen, "Chosen", declare(KindId::chosen().map(|kind| kind.key), "string | null"));

/// The item that a member is tied to, as its name under its kind's key.
#[derive(Debug, Clone, PartialEq)]
pub struct Holder {
    pub kind: KindId,
    pub name: String,
}

impl Serialize for Holder {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([(self.kind, &self.name)])
    }
}

impl<'de> Deserialize<'de> for Holder {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let holders = KindId::all().filter(|kind| kind.has_members).map(|kind| (kind.key, kind));
        let (kind, name) = read(input, holders)?.pop_first().ok_or_else(|| D::Error::custom("a member of nothing"))?;
        Ok(Self { kind, name })
    }
}
