//! Reading ZIP files as Finder, Explorer and GitHub make them, and writing them the same way every time.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::{Contents, File, check_unpacked, is_litter};
use crate::prelude::*;

pub(super) fn read(name: &str, bytes: &[u8]) -> Result<Contents> {
    let damaged = |cause: zip::result::ZipError| {
        error!(ArchiveInvalid, "This is not a readable ZIP file: {cause}", "无法读取此 ZIP 文件：{cause}")
    };
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    check_unpacked(archive.len(), 0)?;
    let mut entries = Vec::with_capacity(archive.len());
    let mut size = 0u64;
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(damaged)?;
        size = size.saturating_add(entry.size());
        entries.push((entry.name_raw().to_vec(), entry.is_symlink()));
    }
    check_unpacked(entries.len(), size)?;

    // The flag for UTF-8 names is often left unset, and one short name is too little to guess an encoding from.
    let encoding = crate::text::encoding_of(&entries.iter().map(|(raw, _)| &raw[..]).collect::<Vec<_>>().join(&b'\n'));
    let (mut files, mut links, mut problems) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (raw, is_link)) in entries.iter().enumerate() {
        // Decoding comes first: in GBK the byte of `\` can be the second half of a character.
        let path = encoding.decode(raw).0.replace('\\', "/");
        if path.ends_with('/') || path.split('/').any(is_litter) {
            continue;
        }
        match unpack(&mut archive, index, &path) {
            Ok(link) if *is_link => links.push(link),
            Ok(file) => files.push(file),
            Err(cause) => problems.push(text!("Left out {path}: {cause}", "已跳过 {path}：{cause}")),
        }
    }
    super::links::follow(&mut files, links, &mut problems)?;
    Ok(Contents::gather(name, files, problems))
}

/// Never inflates past the declared size, so the sum that was checked holds even if the sizes are false.
fn unpack(archive: &mut ZipArchive<Cursor<&[u8]>>, index: usize, path: &str) -> std::io::Result<File> {
    let entry = archive.by_index(index)?;
    let (declared, executable) = (entry.size(), entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0));
    let mut bytes = Vec::new();
    entry.take(declared + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 != declared {
        return Err(std::io::Error::other(text!("its stated size is false", "其声明的大小不实").to_string()));
    }
    Ok(File { path: path.to_owned(), bytes, executable })
}

/// The same files give the same bytes, in whatever order and on whatever day. What it writes can be read back.
pub fn zip(files: &[File]) -> Result<Vec<u8>> {
    check_unpacked(files.len(), files.iter().map(|file| file.bytes.len() as u64).sum())?;
    let mut sorted: Vec<_> = files.iter().collect();
    sorted.sort_by_key(|file| &file.path);
    let write = || -> zip::result::ZipResult<Vec<u8>> {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        let options =
            SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated).system(zip::System::Unix);
        for file in sorted {
            writer.start_file(&file.path, options.unix_permissions(if file.executable { 0o755 } else { 0o644 }))?;
            writer.write_all(&file.bytes)?;
        }
        Ok(writer.finish()?.into_inner())
    };
    let bytes =
        write().map_err(|cause| error!(ArchiveFailed, "Could not make the ZIP: {cause}", "无法生成 ZIP：{cause}"))?;
    if bytes.len() as u64 > super::MAX_PACKED {
        fail!(
            LimitExceeded,
            "The ZIP would be over the limit of 64 MiB. Export fewer items at a time.",
            "ZIP 将超过 64 MiB 的上限，请分批导出。"
        );
    }
    Ok(bytes)
}
