//! One error type: a stable code for programs, and a message in both languages that names cause and remedy.

mod codes;

use std::path::Path;

use crate::text::Text;

pub use codes::Code;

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
    ($code:ident, $en:literal, $zh:literal $(,)?) => {
        $crate::Error { code: $crate::Code::$code, message: $crate::text!($en, $zh) }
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
    pub code: Code,
    pub message: Text,
}

impl Error {
    /// Whether the work as a whole cannot go on, as opposed to one of its items being at fault.
    pub fn is_fatal(&self) -> bool {
        use Code::*;
        let is_of_store =
            matches!(self.code, StoreBusy | StoreCorrupt | StoreFailed | StoreUnwritable | SecretsCorrupt);
        is_of_store || matches!(self.code, Io | JobCancelled | LayerLocked)
    }

    /// Whether the caller lacks the access token, or another proof.
    pub fn is_denial(&self) -> bool {
        use Code::*;
        matches!(self.code, AccessNeeded | AccessWrong | AccessThrottled | AccessConfirm | AccessCorrupt | AccessAgent)
    }
}

/// Turns an I/O error into one that names the file.
pub trait AtPath<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for std::io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| {
            let path = path.display();
            error!(Io, "Could not use {path}: {cause}", "无法访问 {path}：{cause}")
        })
    }
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::*;
        match cause.sqlite_error_code() {
            Some(DatabaseCorrupt | NotADatabase) => error!(
                StoreCorrupt,
                "The database is damaged ({cause}). Try again, and it is restored from its good copy.",
                "数据库已损坏（{cause}）。请重试，届时会从完好副本恢复。"
            ),
            Some(DatabaseBusy | DatabaseLocked) => busy(),
            // SQLite reports a full disk as a plain I/O error when it cannot create its side files.
            Some(DiskFull | SystemIoFailure | ReadOnly | CannotOpen) => error!(
                StoreUnwritable,
                "The database cannot be written ({cause}). Check whether the disk is full or the DSH home is read-only.",
                "无法写入数据库（{cause}）。请检查磁盘是否已满，或 DSH 主目录是否为只读。"
            ),
            _ => error!(StoreFailed, "The database reported: {cause}", "数据库报告错误：{cause}"),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(cause: serde_json::Error) -> Self {
        error!(DataInvalid, "Data had an unexpected shape: {cause}", "数据格式不符合预期：{cause}")
    }
}

pub fn busy() -> Error {
    error!(
        StoreBusy,
        "Another process is still writing Toolroom's data. Try again.", "另一个进程仍在写入 Toolroom 的数据，请重试。"
    )
}
