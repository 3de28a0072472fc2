//! The words that every level shares: kinds, states, layers and renames.

mod kind;
mod layer;
mod rename;

pub(crate) use kind::KNOWN;
pub use kind::{BUNDLE, Bill, Control, KindId, KindInfo, PLAIN, PRESET, SCENE, State};
pub use layer::{Depth, LayerId, Receipt};
pub use rename::Rename;

/// Declares a TypeScript type whose text depends on the registry.
#[macro_export]
macro_rules! registered_type {
    ($type:ty, $name:literal, $text:expr $(, $uses:ty)?) => {
        impl ts_rs::TS for $type {
            type WithoutGenerics = Self;
            type OptionInnerType = Self;
            fn name(_: &ts_rs::Config) -> String { $name.into() }
            fn inline(_: &ts_rs::Config) -> String { $text }
            fn inline_flattened(_: &ts_rs::Config) -> String { $text }
            fn decl(_: &ts_rs::Config) -> String { format!("type {} = {};", $name, $text) }
            fn output_path() -> Option<std::path::PathBuf> { Some($name.into()) }
            $(fn visit_dependencies(visitor: &mut impl ts_rs::TypeVisitor) { visitor.visit::<$uses>() })?
        }
    };
}
