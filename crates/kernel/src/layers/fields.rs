//! The parts of records and replies that have a field for each kind of some sort. Flatten them into their record.

use serde::de::{Deserializer, Error as _, IgnoredAny, MapAccess, Visitor};

use super::Pick;
use crate::names::Control;
use crate::prelude::*;

type FieldOf = fn(KindId) -> Option<&'static str>;

const LISTS: FieldOf = |kind| kind.0.scene_field;

fn fields(field_of: FieldOf) -> impl Iterator<Item = (&'static str, KindId)> {
    KindId::all().filter_map(move |kind| Some((field_of(kind)?, kind)))
}

/// The values of those fields that are there and not `null`.
fn read<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    input: D,
    field_of: FieldOf,
) -> Result<BTreeMap<KindId, T>, D::Error> {
    input.deserialize_map(Reader(field_of, BTreeMap::new()))
}

struct Reader<T>(FieldOf, BTreeMap<KindId, T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Reader<T> {
    type Value = BTreeMap<KindId, T>;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self::Value, M::Error> {
        while let Some(field) = map.next_key::<String>()? {
            let Some((_, kind)) = fields(self.0).find(|(name, _)| *name == field) else {
                map.next_value::<IgnoredAny>()?;
                continue;
            };
            let value = map.next_value::<Option<T>>().map_err(|cause| M::Error::custom(format!("{field}: {cause}")))?;
            self.1.extend(value.map(|value| (kind, value)));
        }
        Ok(self.1)
    }
}

/// A TypeScript object with some fields of one type.
pub fn declare(fields: impl Iterator<Item = impl std::fmt::Display>, of_type: &str) -> String {
    format!("{{ {} }}", fields.map(|field| format!("{field}: {of_type}, ")).collect::<String>())
}

/// Each kind's list, under its [`crate::names::KindInfo::scene_field`].
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Sections(#[serde(deserialize_with = "read_lists")] pub BTreeMap<KindId, Vec<Pick>>);

fn read_lists<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<KindId, Vec<Pick>>, D::Error> {
    read(input, LISTS)
}

impl Serialize for Sections {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(fields(LISTS).map(|(field, kind)| (field, self.0.get(&kind))))
    }
}

crate::registered_type!(
    Sections,
    "SceneSections",
    declare(fields(LISTS).map(|it| it.0), "Array<ScenePick> | null"),
    Pick
);

/// The item that is chosen of each kind, under the kind's key.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Chosen(#[serde(deserialize_with = "read_choices")] pub BTreeMap<KindId, String>);

pub(super) fn read_choices<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    input: D,
) -> Result<BTreeMap<KindId, T>, D::Error> {
    read(input, |kind| (kind.control == Control::Choice).then_some(kind.0.key))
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
        let mut holders = read(input, |kind| kind.has_members.then_some(kind.0.key))?;
        let (kind, name) = holders.pop_first().ok_or_else(|| D::Error::custom("a member of nothing"))?;
        Ok(Self { kind, name })
    }
}
