//! Checks of Toolroom's own files.

use base::volume;
use kernel::operations::access::{self, TokenState};

use super::{Check, Level};
use crate::prelude::*;

pub fn checks(call: &Call) -> Vec<Check> {
    let failed = |failure: Error| (Level::Error, failure.message);
    let mut checks = vec![
        Check::new("data", text!("Data folder", "数据文件夹"), folder(call).unwrap_or_else(failed)),
        Check::new("database", text!("Database", "数据库"), call.read(database).unwrap_or_else(failed)),
        Check::new("token", text!("Access token", "访问令牌"), token(call).unwrap_or_else(failed)),
    ];
    for problem in crate::host::health::problems(call.room) {
        if checks.iter().all(|check| check.detail != problem.message) {
            let title = text!("Reported problem", "已报告的问题");
            checks.push(Check::new(problem.code.as_str(), title, (Level::Warn, problem.message)));
        }
    }
    checks
}

fn folder(call: &Call) -> Result<(Level, Text)> {
    let dir = &call.room.home.data;
    base::disk::create_private_dir(dir)?;
    tempfile::tempfile_in(dir).at(dir)?;
    let (real, shown) = (disk::real_path(dir), dir.display());
    let Text { en, zh } = match volume::synced_root(&real).map(Path::display) {
        Some(root) => text!("in {root}, which is synced", "位于会被同步的 {root} 中"),
        None if volume::is_on_network(&real) => text!("on a network drive", "位于网络驱动器上"),
        None => return Ok((Level::Ok, Text::verbatim(dir.to_string_lossy()))),
    };
    let warning = text!(
        "{shown} is {en}. The database can be damaged if another machine reaches it. Move the folder to a local disk, \
         and set DSH_TOOLROOM_DATA to its new place.",
        "{shown} {zh}。如果其他电脑也访问它，数据库可能损坏。请把该文件夹移到本地磁盘，并用 DSH_TOOLROOM_DATA 指向新位置。"
    );
    Ok((Level::Warn, warning))
}

fn database(view: &View) -> Result<(Level, Text)> {
    view.check_integrity()?;
    Ok((Level::Ok, text!("state.db is sound.", "state.db 完好。")))
}

fn token(call: &Call) -> Result<(Level, Text)> {
    let detail = match call.run(access::get, NoArgs {})?.state {
        TokenState::On => text!("On.", "已启用。"),
        TokenState::Off => text!("Set, but switched off.", "已设置，但已停用。"),
        TokenState::None => {
            text!("None is set. Whoever can open DSH can make changes.", "未设置。能打开 DSH 的人都可以进行更改。")
        }
    };
    Ok((Level::Ok, detail))
}
