//! Everything that differs between Unix and Windows.

use std::fs::{DirBuilder, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

pub use system::*;

/// While one of these lives, Ctrl-C and SIGTERM wait. They take effect when the last is dropped.
pub struct HeldSignals(());

struct Signals {
    holders: Mutex<usize>,
    unheld: Arc<AtomicBool>,
    arrived: Arc<AtomicUsize>,
}

// A handler cannot be taken back, so it stays and acts as the default would while nobody holds it.
static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals { holders: 0.into(), unheld: Arc::new(true.into()), arrived: Arc::default() };
    for signal in [SIGINT, SIGTERM] {
        let _ = flag::register_conditional_default(signal, Arc::clone(&signals.unheld))
            .and_then(|_| flag::register_usize(signal, Arc::clone(&signals.arrived), signal as usize));
    }
    signals
});

impl HeldSignals {
    pub fn hold() -> Self {
        let mut holders = SIGNALS.holders.lock().unwrap_or_else(PoisonError::into_inner);
        *holders += 1;
        SIGNALS.unheld.store(false, SeqCst);
        Self(())
    }

    pub fn arrived(&self) -> bool {
        SIGNALS.arrived.load(SeqCst) != 0
    }
}

impl Drop for HeldSignals {
    fn drop(&mut self) {
        let mut holders = SIGNALS.holders.lock().unwrap_or_else(PoisonError::into_inner);
        *holders -= 1;
        SIGNALS.unheld.store(*holders == 0, SeqCst);
        if *holders == 0 && self.arrived() {
            let _ = signal_hook::low_level::emulate_default_handler(SIGNALS.arrived.load(SeqCst) as i32);
        }
    }
}

#[cfg(unix)]
mod system {
    use std::os::unix::ffi::OsStringExt;
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    use std::os::unix::process::CommandExt;

    use rustix::process::{Pid, Signal, kill_process_group};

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
    /// Gives this process over to another program, and returns only if that cannot start.
    pub fn become_program(command: &mut Command) -> io::Result<std::process::ExitCode> {
        Err(command.exec())
    }

    pub fn shell_in_own_group(script: &str) -> Command {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", "--", script]).process_group(0);
        command
    }

    pub fn ask_group_to_end(leader: &Child) {
        let _ = kill_process_group(Pid::from_child(leader), Signal::TERM);
    }

    pub fn kill_group(leader: &Child) {
        let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::fs::MetadataExt;
    use std::os::windows::process::CommandExt;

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
    pub fn become_program(command: &mut Command) -> io::Result<std::process::ExitCode> {
        Ok(std::process::ExitCode::from(u8::from(!command.status()?.success())))
    }

    pub fn shell_in_own_group(script: &str) -> Command {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        let mut command = Command::new("cmd");
        command.raw_arg(format!("/d /s /c \"{script}\"")).creation_flags(CREATE_NEW_PROCESS_GROUP);
        command
    }

    /// Console programs cannot be asked.
    pub fn ask_group_to_end(leader: &Child) {
        kill_group(leader);
    }

    pub fn kill_group(leader: &Child) {
        let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &leader.id().to_string()]).output();
    }
}
