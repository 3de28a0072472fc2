//! Tasks for the live host. Each is declared once, here in Rust, and its TypeScript type is generated for the shim.

use serde::de::DeserializeOwned;

use super::describe::{Signature, Types};
use crate::prelude::*;

/// The live host, as far as the core sees it: a task goes out, and the operation waits for the answer.
pub trait Host {
    fn ask(&self, task: &str, args: Value) -> Result<Value>;
}

/// A task is its arguments.
pub trait Task: Serialize {
    const NAME: &str;
    type Answer: DeserializeOwned;
}

pub type TaskEntry = (&'static str, fn(&mut Types) -> Signature);

/// Declares tasks, and `TASKS`, which lists them for the registry.
#[macro_export]
macro_rules! tasks {
    ($($(#[$doc:meta])* $type:ident $name:literal { $($field:ident: $of:ty),* } -> $answer:ty;)*) => {
        $(
            $(#[$doc])*
            #[derive(serde::Serialize, ts_rs::TS)]
            #[serde(rename_all = "camelCase")]
            pub struct $type { $(pub $field: $of),* }

            impl $crate::ops::Task for $type {
                const NAME: &str = $name;
                type Answer = $answer;
            }
        )*
        pub const TASKS: &[$crate::ops::TaskEntry] = &[$(($name, $crate::ops::Types::signature::<$type, $answer>)),*];
    };
}
