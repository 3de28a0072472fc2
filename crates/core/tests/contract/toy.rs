//! Kinds that the product does not have. All that one takes is its part of this file and its line in the registry.

use kernel::audience::{Audience, Size};
use kernel::items::{Cost, Item, Kind, Layout, Library};
use kernel::names::{Bill, Control, KindInfo, PLAIN, Thrift, Through};
use kernel::prelude::*;

pub struct Toys;

impl Kind for Toys {
    fn id(&self) -> KindId {
        KindId(
            &const {
                KindInfo {
                    key: "toy",
                    rank: 110,
                    noun: ["toy", "玩具"],
                    scene_field: Some("toys"),
                    tab: Some("toys"),
                    menu_rank: Some(99),
                    bill: Some(Bill {
                        part: "toys",
                        title: ["Toys", "玩具"],
                        messages: &[],
                        has_items: true,
                        is_allowed_for: false,
                    }),
                    is_counted: true,
                    thrift: Some(Thrift {
                        remedy: State::Off, ..Thrift::on_demand("toys", ["toy", "toys", "个玩具"])
                    }),
                    through: Some(Through { tool: "play", argument: "toy", verb: "wind up" }),
                    ..PLAIN
                }
            },
        )
    }

    fn library(&self) -> Option<&dyn Library> {
        Some(self)
    }

    fn costs(&self, audience: &Audience) -> Result<Vec<Cost>> {
        let cost = |item: Item| {
            let is_sent = item.decision.state == State::On;
            item.costing(Size { bytes: 1200, tokens: 300 }, is_sent)
        };
        Ok(self.items(audience.view, &audience.resolver)?.into_iter().map(cost).collect())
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

/// A kind that is all in its facts, with a folder of one file for each item.
pub struct Simple(KindInfo, Layout);

const fn folders_in(folder: &'static str) -> Layout {
    Layout {
        folder,
        main: Some("ITEM.md"),
        max_bytes: 1 << 10,
        codes: [Code::ItemMissing, Code::NameInvalid, Code::ArgsInvalid],
    }
}

/// One is chosen at a time.
pub static HATS: &Simple = &Simple(
    KindInfo { key: "hat", rank: 111, noun: ["hat", "帽子"], control: Control::Choice, menu_rank: Some(98), ..PLAIN },
    folders_in("hats"),
);

/// Other items can be tied to one.
pub static CHESTS: &Simple = &Simple(
    KindInfo {
        key: "chest",
        rank: 109,
        noun: ["chest", "箱子"],
        has_members: true,
        scene_field: Some("chests"),
        ..PLAIN
    },
    folders_in("chests"),
);

impl Kind for &'static Simple {
    fn id(&self) -> KindId {
        KindId(&self.0)
    }

    fn library(&self) -> Option<&dyn Library> {
        Some(self)
    }
}

impl Library for &'static Simple {
    fn layout(&self) -> &'static Layout {
        &self.1
    }
}
