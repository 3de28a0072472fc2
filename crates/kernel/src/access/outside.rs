//! The way to files outside Toolroom's own. Taking it checks the access token, so no operation that reads a path can
//! lack the guard.

use super::Clearance;
use crate::prelude::*;

/// Proof that the caller may have Toolroom look at this machine's files.
#[derive(Clone, Copy)]
pub struct Outside<'a> {
    pub home: &'a Home,
}

impl Outside<'_> {
    /// A path as people type or paste it: perhaps with `~`, or in the quotes of Explorer's "Copy as path".
    pub fn path(self, typed: &str) -> PathBuf {
        self.home.expand(typed.trim().trim_matches(['"', '\'']))
    }

    pub fn absolute(self, typed: &str) -> Result<PathBuf> {
        let path = self.path(typed);
        std::path::absolute(&path).at(&path)
    }
}

pub(crate) fn open<'a>(room: &'a Toolroom, caller: &Caller) -> Result<Outside<'a>> {
    super::check(room, caller, "", Clearance::Guarded).map(|()| Outside { home: &room.home })
}

impl<'a> View<'a> {
    pub fn outside(&self) -> Result<Outside<'a>> {
        open(self.room, self.caller)
    }
}
