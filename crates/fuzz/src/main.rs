#![no_main]

use std::sync::LazyLock;

/// One program serves every parser, so that the core is linked once.
static CHECK: LazyLock<fn(&[u8])> = LazyLock::new(|| toolroom_fuzz::check(&std::env::var("FUZZ_PARSER").unwrap()));

libfuzzer_sys::fuzz_target!(|input: &[u8]| CHECK(input));
