//! One error type: a stable code for programs, and a message in both languages that names cause and remedy.

use std::path::Path;

use crate::text::Text;

/// A [`Text`] from an English and a Chinese format string.
#[macro_export]
macro_rules! text {
    ($en:literal, $zh:literal $(,)?) => {
        $crate::text::Text { en: format!($en), zh: format!($zh) }
    };
}

/// An [`Error`] from a code and an English and a Chinese format string.
#[macro_export]
macro_rules! error {
    ($code:literal, $en:literal, $zh:literal $(,)?) => {
        $crate::Error { code: $code.into(), message: $crate::text!($en, $zh) }
    };
}

/// Returns an [`error!`] from the current function.
#[macro_export]
macro_rules! fail {
    ($($error:tt)*) => {
        return Err($crate::error!($($error)*))
    };
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, thiserror::Error, serde::Serialize, ts_rs::TS)]
#[ts(rename = "Failure")]
#[error("{message}")]
pub struct Error {
    pub code: String,
    pub message: Text,
}

/// Turns an I/O error into one that names the file.
pub trait AtPath<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for std::io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| {
            let path = path.display();
            error!("io", "Could not use {path}: {cause}", "无法访问 {path}：{cause}")
        })
    }
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::*;
        match cause.sqlite_error_code() {
            Some(DatabaseCorrupt | NotADatabase) => error!(
                "store.corrupt",
                "The database is damaged ({cause}). Try again, and it is restored from its good copy.",
                "数据库已损坏（{cause}）。请重试，届时会从完好副本恢复。"
            ),
            Some(DatabaseBusy | DatabaseLocked) => busy(),
            // SQLite reports a full disk as a plain I/O error when it cannot create its side files.
            Some(DiskFull | SystemIoFailure | ReadOnly | CannotOpen) => error!(
                "store.unwritable",
                "The database cannot be written ({cause}). Check whether the disk is full or the DSH home is read-only.",
                "无法写入数据库（{cause}）。请检查磁盘是否已满，或 DSH 主目录是否为只读。"
            ),
            _ => error!("store.failed", "The database reported: {cause}", "数据库报告错误：{cause}"),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(cause: serde_json::Error) -> Self {
        error!("data.invalid", "Data had an unexpected shape: {cause}", "数据格式不符合预期：{cause}")
    }
}

pub(crate) fn busy() -> Error {
    error!(
        "store.busy",
        "Another process is still writing Toolroom's data. Try again.", "另一个进程仍在写入 Toolroom 的数据，请重试。"
    )
}
