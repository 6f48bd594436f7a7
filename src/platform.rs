//! Everything that differs between Unix and Windows.

use std::fs::{DirBuilder, Metadata};
use std::io;
use std::path::{Path, PathBuf};

pub use system::*;

#[cfg(unix)]
mod system {
    use std::os::unix::ffi::OsStringExt;
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};

    use super::*;

    /// Differs once the file has been replaced by another of the same name.
    pub fn file_id(metadata: &Metadata) -> u64 {
        metadata.ino()
    }

    /// Seconds and nanoseconds of the last change. Unlike the modification time, no tool can set it back.
    pub fn change_stamp(metadata: &Metadata) -> (i64, i64) {
        (metadata.ctime(), metadata.ctime_nsec())
    }

    /// Makes the renames in a folder survive a power cut.
    pub fn sync_dir(dir: &Path) -> io::Result<()> {
        std::fs::File::open(dir)?.sync_all()
    }

    /// Creates a folder that only its owner may enter. Missing parents get the usual mode.
    pub fn create_private_dir(dir: &Path) -> io::Result<()> {
        dir.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        DirBuilder::new().recursive(true).mode(0o700).create(dir)
    }

    pub fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
        std::ffi::OsString::from_vec(bytes).into()
    }

    /// An absolute path with no `..` and no symlink.
    pub fn real_path(path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::fs::MetadataExt;

    use super::*;

    /// The creation time: stable Rust does not expose the file index.
    pub fn file_id(metadata: &Metadata) -> u64 {
        metadata.creation_time()
    }

    /// Seconds and nanoseconds of the last write.
    pub fn change_stamp(metadata: &Metadata) -> (i64, i64) {
        const TICKS_A_SECOND: u64 = 10_000_000;
        let ticks = metadata.last_write_time();
        ((ticks / TICKS_A_SECOND) as i64, (ticks % TICKS_A_SECOND * 100) as i64)
    }

    /// Windows cannot flush a folder; NTFS journals renames itself.
    pub fn sync_dir(_dir: &Path) -> io::Result<()> {
        Ok(())
    }

    /// The folder inherits its parent's access list.
    pub fn create_private_dir(dir: &Path) -> io::Result<()> {
        DirBuilder::new().recursive(true).create(dir)
    }

    /// Git for Windows writes paths as UTF-8.
    pub fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
        String::from_utf8_lossy(&bytes).into_owned().into()
    }

    /// Without the `\\?\` before a drive, which other programs do not accept.
    pub fn real_path(path: &Path) -> io::Result<PathBuf> {
        let real = path.canonicalize()?;
        let plain = real.to_str().and_then(|text| text.strip_prefix(r"\\?\"));
        Ok(plain.filter(|text| !text.starts_with("UNC")).map_or_else(|| real.clone(), PathBuf::from))
    }
}
