//! Arguments and values that many operations share.

use crate::prelude::*;

const MAX_LIMIT: usize = 10_000;

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(type = "Record<string, never>")]
pub struct NoArgs {}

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
            fail!("args.invalid", "limit can be at most {MAX_LIMIT}.", "limit 最大为 {MAX_LIMIT}。");
        }
        Ok(Page { total: all.len(), items: all.into_iter().skip(self.offset.unwrap_or(0)).take(limit).collect() })
    }
}

/// What a change did and, for a switch or a scene entered, in which layer.
#[derive(Debug, Serialize, TS)]
pub struct Receipt {
    pub summary: Text,
    pub layer: Option<LayerId>,
}
