//! Telling whether other machines may reach a folder.

use std::path::Path;

/// The folders of sync programs start with one of these, in lower case.
const SYNCED: [&str; 12] = [
    "baidusyncdisk",
    "cloudstorage",
    "dropbox",
    "google drive",
    "icloud drive",
    "iclouddrive",
    "mobile documents",
    "nextcloud",
    "nutstore",
    "onedrive",
    "synologydrive",
    "坚果云",
];
const MARKERS: [&str; 2] = [".stfolder", ".dropbox.cache"];

/// The folder around `path` that a sync program keeps.
pub fn synced_root(path: &Path) -> Option<&Path> {
    let is_synced = |folder: &&Path| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        SYNCED.iter().any(|known| name.starts_with(known)) || MARKERS.iter().any(|marker| folder.join(marker).exists())
    };
    path.ancestors().find(is_synced)
}

#[cfg(target_os = "linux")]
pub fn is_on_network(path: &Path) -> bool {
    // NFS, SMB in three generations, 9P as under WSL, Ceph and AFS.
    const REMOTE: [u32; 7] = [0x6969, 0x517b, 0xff53_4d42, 0xfe53_4d42, 0x0102_1997, 0x00c3_6400, 0x5346_414f];
    rustix::fs::statfs(path).is_ok_and(|volume| REMOTE.contains(&(volume.f_type as u32)))
}

#[cfg(target_os = "macos")]
pub fn is_on_network(path: &Path) -> bool {
    const MNT_LOCAL: u32 = 0x1000;
    rustix::fs::statfs(path).is_ok_and(|volume| volume.f_flags & MNT_LOCAL == 0)
}

/// A mapped drive resolves to its share.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn is_on_network(path: &Path) -> bool {
    std::fs::canonicalize(path).is_ok_and(|real| real.to_string_lossy().starts_with(r"\\?\UNC\"))
}
