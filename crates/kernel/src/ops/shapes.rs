//! Arguments and values that many operations share.

use crate::prelude::*;

const MAX_LIMIT: usize = 10_000;

#[derive(Clone, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(type = "Record<string, never>")]
pub struct NoArgs {}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(rename = "NameArgs")]
pub struct Named {
    pub name: String,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct InLayer {
    pub layer: Option<LayerRef>,
}

/// A list as it is seen from a layer.
#[derive(Clone, Default, Deserialize, TS)]
#[ts(optional_fields, rename = "ListArgs")]
pub struct Listing {
    pub layer: Option<LayerRef>,
    #[serde(flatten)]
    pub paging: Paging,
}

impl Listing {
    pub fn of(layer: Option<LayerRef>) -> Self {
        Self { layer, paging: Paging::default() }
    }
}

/// Flatten this into the arguments of every list.
#[derive(Debug, Default, Clone, Copy, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Paging {
    pub offset: Option<usize>,
    /// At most 10,000, which is also the default.
    pub limit: Option<usize>,
}

#[derive(Debug, Serialize, TS)]
pub struct Page<T> {
    pub total: usize,
    pub items: Vec<T>,
}

impl Paging {
    pub fn cut<T>(self, all: Vec<T>) -> Result<Page<T>> {
        let limit = self.limit.unwrap_or(MAX_LIMIT);
        if limit > MAX_LIMIT {
            fail!(ArgsInvalid, "limit can be at most {MAX_LIMIT}.", "limit 最大为 {MAX_LIMIT}。");
        }
        Ok(Page { total: all.len(), items: all.into_iter().skip(self.offset.unwrap_or(0)).take(limit).collect() })
    }
}
