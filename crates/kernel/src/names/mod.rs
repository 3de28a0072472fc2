//! The words that every level shares: kinds, states, layers and renames.

mod kind;
mod layer;
mod rename;

pub(crate) use kind::KNOWN;
pub use kind::{Bill, Control, KindId, KindInfo, PLAIN, SCENE, State, Thrift, Through};
pub use layer::{Depth, LayerId, Receipt};
pub use rename::Rename;

/// Declares a TypeScript type whose text depends on the registry.
#[macro_export]
macro_rules! registered_type {
    ($type:ty, $name:expr, $text:expr $(, $uses:ty)?) => {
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

/// Lets a type that has `all()` and `key()` be sent as its key, with `#[serde(try_from = "String", into = "&str")]`.
#[macro_export]
macro_rules! registered_keys {
    ($type:ident) => {
        impl $type {
            fn keys() -> String {
                Self::all().map(|it| format!("{:?}", it.key())).collect::<Vec<_>>().join(" | ")
            }
        }

        impl From<$type> for &str {
            fn from(it: $type) -> Self {
                it.key()
            }
        }

        impl TryFrom<String> for $type {
            type Error = String;

            fn try_from(key: String) -> Result<Self, String> {
                let unknown = || format!("unknown kind `{key}`, expected {}", Self::keys());
                Self::all().find(|it| it.key() == key).ok_or_else(unknown)
            }
        }

        $crate::registered_type!($type, stringify!($type), $type::keys());
    };
}
