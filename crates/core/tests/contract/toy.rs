//! A kind that the product does not have. All that it takes is this file and its line in the registry.

use kernel::items::{Kind, Layout, Library};
use kernel::names::{KindInfo, PLAIN};
use kernel::prelude::*;

pub struct Toys;

impl Kind for Toys {
    fn id(&self) -> KindId {
        KindId(&KindInfo {
            key: "toy",
            rank: 110,
            noun: ["toy", "玩具"],
            scene_field: Some("toys"),
            tab: Some("toys"),
            menu_rank: Some(99),
            ..PLAIN
        })
    }

    fn library(&self) -> Option<&dyn Library> {
        Some(self)
    }
}

impl Library for Toys {
    fn layout(&self) -> &'static Layout {
        &Layout {
            folder: "toys",
            main: Some("TOY.md"),
            max_bytes: 1 << 10,
            codes: [Code::ItemMissing, Code::NameInvalid, Code::ArgsInvalid],
        }
    }
}
