//! Named points at which a test can make a debug build fail. Release builds have none.
//!
//! `TOOLROOM_FAULT=panic:<point>` panics there, and `TOOLROOM_FAULT=kill:<point>` ends the process with no clean-up.
//! Every operation's name is a point, and so is each step of the commit function.

pub fn point(name: &str) {
    if !cfg!(debug_assertions) {
        return;
    }
    match std::env::var("TOOLROOM_FAULT").ok().as_deref().and_then(|fault| fault.split_once(':')) {
        Some(("panic", at)) if at == name => panic!("injected fault at {name}"),
        Some(("kill", at)) if at == name => std::process::exit(137),
        _ => {}
    }
}

/// `TOOLROOM_FAULT=hurry:<point>` makes a long wait take four seconds.
pub fn shortened(point: &str, wait: std::time::Duration) -> std::time::Duration {
    let is_hurried =
        cfg!(debug_assertions) && std::env::var("TOOLROOM_FAULT").is_ok_and(|it| it == format!("hurry:{point}"));
    if is_hurried { std::time::Duration::from_secs(4) } else { wait }
}
