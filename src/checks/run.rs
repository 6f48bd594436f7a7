//! Runs one check in a process group of its own.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::tail::Tail;
use crate::model::Check;
use crate::platform::{self, HeldSignals};

/// How long a check gets to tidy up once asked to stop.
const GRACE: Duration = Duration::from_millis(500);
/// How long output may trail the command.
const LINGER: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outcome {
    pub name: String,
    pub passed: bool,
    /// `exit 1`, `timed out after 5 s` or `could not start: …`.
    pub ended: String,
    pub seconds: f64,
    /// The last lines of both streams, redacted.
    pub tail: String,
}

/// Ctrl-C or SIGTERM ends the check with all that it started, and then this process.
pub fn run(check: &Check, dir: &Path) -> Outcome {
    let started = Instant::now();
    let tail = Arc::new(Mutex::new(Tail::default()));
    let (passed, ended) = supervise(check, dir, Arc::clone(&tail))
        .unwrap_or_else(|error| (false, format!("could not start: {error}")));
    let seconds = started.elapsed().as_millis() as f64 / 1000.0;
    let tail = tail.lock().map(|tail| tail.text()).unwrap_or_default();
    Outcome { name: check.name.clone(), passed, ended, seconds, tail }
}

fn supervise(check: &Check, dir: &Path, tail: Arc<Mutex<Tail>>) -> io::Result<(bool, String)> {
    if check.run.trim().is_empty() {
        return Err(io::Error::other("`run` is empty"));
    }
    // One pipe keeps the two streams in order.
    let (mut output, input) = io::pipe()?;
    let (open, closed) = mpsc::channel::<()>();
    thread::Builder::new().spawn(move || {
        let _open = open;
        let mut chunk = vec![0; 64 << 10];
        loop {
            match (output.read(&mut chunk), tail.lock()) {
                (Ok(length @ 1..), Ok(mut tail)) => tail.push(&chunk[..length]),
                (Err(error), _) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => break,
            }
        }
    })?;
    let output_ends = |within| closed.recv_timeout(within) == Err(mpsc::RecvTimeoutError::Disconnected);

    let signals = HeldSignals::hold();
    let mut child = platform::shell_in_own_group(&check.run)
        .current_dir(dir)
        .stdin(Stdio::null())
        .stdout(input.try_clone()?)
        .stderr(input)
        .spawn()?;
    let verdict = wait(&mut child, check.timeout, &signals);
    if verdict.is_err() || !output_ends(LINGER) {
        platform::ask_group_to_end(&child);
        output_ends(GRACE);
        platform::kill_group(&child);
        let _ = child.kill();
        let _ = child.wait();
        output_ends(LINGER);
    }
    Ok(verdict.unwrap_or_else(|why| (false, why)))
}

/// How the command ended, or why we stopped waiting for it.
fn wait(child: &mut Child, timeout: u64, signals: &HeldSignals) -> Result<(bool, String), String> {
    let started = Instant::now();
    loop {
        if signals.arrived() {
            return Err("interrupted".into());
        }
        if let Some(status) = child.try_wait().map_err(|error| format!("could not wait: {error}"))? {
            let ended =
                status.code().map_or_else(|| format!("ended by {status}"), |code| format!("exit {code}"));
            return Ok((status.success(), ended));
        }
        if started.elapsed().as_secs() >= timeout {
            return Err(format!("timed out after {timeout} s"));
        }
        thread::sleep((started.elapsed() / 8).clamp(Duration::from_micros(500), Duration::from_millis(25)));
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn check(command: &str, timeout: u64) -> Check {
        Check { name: "test".into(), run: command.into(), timeout }
    }

    fn outcome(command: &str) -> (bool, String, String) {
        let outcome = run(&check(command, u64::MAX), Path::new("/"));
        (outcome.passed, outcome.ended, outcome.tail)
    }

    /// A command that records its id, ignores SIGTERM and outlasts any test.
    const STUBBORN: &str =
        "sh -c 'trap \"\" TERM; echo $$ > pid; exec sleep 300' & until [ -s pid ]; do :; done";

    fn assert_ends(dir: &Path) {
        let id = std::fs::read_to_string(dir.join("pid")).unwrap();
        let is_gone = |_| {
            thread::sleep(Duration::from_millis(20));
            if cfg!(target_os = "linux") {
                let state = std::fs::read_to_string(format!("/proc/{}/stat", id.trim()));
                return state.map_or(true, |state| state.contains(") Z"));
            }
            !outcome(&format!("kill -0 {id}")).0
        };
        assert!((0..250).any(is_gone));
    }

    #[test]
    fn both_streams_come_in_order_and_stdin_is_empty() {
        assert_eq!(
            outcome("cat; echo a; echo b >&2; pwd; exit 3"),
            (false, "exit 3".into(), "a\nb\n/".into())
        );
        let (passed, _, tail) = outcome("seq 100000");
        assert!(passed && tail.starts_with("99981\n") && tail.ends_with("\n100000"));
    }

    #[test]
    fn a_check_that_cannot_run_is_red() {
        assert_eq!(outcome(" ").1, "could not start: `run` is empty");
        let outcome = run(&check("true", 5), Path::new("/no/such/folder"));
        assert!(!outcome.passed && outcome.ended.starts_with("could not start: "));
    }

    #[test]
    fn a_timeout_ends_the_whole_group() {
        let dir = tempfile::tempdir().unwrap();
        let outcome = run(&check(&format!("{STUBBORN}; echo begun; wait"), 1), dir.path());
        assert_eq!(
            (outcome.passed, &*outcome.ended, &*outcome.tail),
            (false, "timed out after 1 s", "begun")
        );
        assert_ends(dir.path());
    }

    #[test]
    fn a_background_child_does_not_hold_the_result() {
        let dir = tempfile::tempdir().unwrap();
        assert!(run(&check(STUBBORN, 60), dir.path()).passed);
        assert_ends(dir.path());
    }

    /// Runs itself again in a scratch folder, and that copy takes the signal.
    #[test]
    fn a_signal_ends_the_check_and_then_us() {
        if Path::new("take-the-signal").exists() {
            run(&check(&format!("{STUBBORN}; kill -TERM $PPID; wait"), 60), Path::new("."));
            return;
        }
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join("take-the-signal"), "").unwrap();
        let mut copy = std::process::Command::new(std::env::current_exe().unwrap());
        let output = copy.arg("a_signal_ends_the_check_and_then_us").current_dir(&dir).output().unwrap();
        assert!(output.status.to_string().contains("SIGTERM"), "{output:?}");
        assert_ends(dir.path());
    }
}
