//! The seam between the store and the file system, where tests fail or crash each step.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use crate::platform;

pub trait Disk: Sync {
    /// The whole of a regular file. A longer one than `limit` is `FileTooLarge`, and a link is `InvalidInput`.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>>;
    /// Makes a file that does not exist yet. Only with `sync` do its bytes survive a power cut.
    fn create(&self, path: &Path, bytes: &[u8], mode: Option<Permissions>, sync: bool) -> io::Result<()>;
    /// Adds to a disposable log, and gives its new length.
    fn append(&self, path: &Path, bytes: &[u8]) -> io::Result<u64>;
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    fn remove(&self, path: &Path) -> io::Result<()>;
    fn create_dir(&self, path: &Path, private: bool) -> io::Result<()>;
    /// Makes the folder's creations, renames and removals survive a power cut.
    fn sync_dir(&self, path: &Path) -> io::Result<()>;
}

pub struct RealDisk;

impl Disk for RealDisk {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let metadata = fs::symlink_metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "it is a link or a folder, not a plain file",
            ));
        } else if metadata.len() > limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        File::open(path)?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn create(&self, path: &Path, bytes: &[u8], mode: Option<Permissions>, sync: bool) -> io::Result<()> {
        let mut file = File::create_new(path)?;
        if let Some(mode) = mode {
            file.set_permissions(mode)?;
        }
        file.write_all(bytes)?;
        if sync { file.sync_all() } else { Ok(()) }
    }

    fn append(&self, path: &Path, bytes: &[u8]) -> io::Result<u64> {
        let mut file = File::options().append(true).create(true).open(path)?;
        file.write_all(bytes)?;
        file.stream_position()
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn create_dir(&self, path: &Path, private: bool) -> io::Result<()> {
        if private { platform::create_private_dir(path) } else { fs::create_dir(path) }
    }

    fn sync_dir(&self, path: &Path) -> io::Result<()> {
        platform::sync_dir(path)
    }
}
