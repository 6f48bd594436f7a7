//! The real program, killed with SIGKILL in the middle of its writes.

use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::support::{PROGRAM, Project};

const KILLS: usize = 60;

#[test]
fn a_process_killed_at_a_random_moment_leaves_all_of_its_write_or_none() {
    let project = Project::solo();
    project.handoff(&["freeze", "--next", "Start"]).ok();
    project.commit("Set up");
    let (mut random, mut killed, mut mid_write) = (fastrand::Rng::with_seed(8), 0, 0);
    let mut written = Vec::new();
    for round in 0..KILLS {
        let mark = format!("mark{round}x");
        let (args, places): (&[&str], &[&str]) = match round % 4 {
            0 => (&["note", &mark], &["handoff/"]),
            1 => (&["task", "add", &mark], &["tasks/"]),
            _ => (
                &["freeze", "--next", &mark, "--topic", &mark, "--lesson", &mark],
                &["USER_STATUS.md", "archive/", "handoff/", "knowledge/", "tasks/"],
            ),
        };
        let mut child =
            project.command(PROGRAM).args(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        // Most of a run is start-up, so the delay counts from the first sign of writing.
        let is_writing =
            || ["journal", "staged"].iter().any(|name| project.exists(&format!(".handoff/local/{name}")));
        while round % 5 != 0 && !is_writing() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(50));
        }
        let (start, delay) = (Instant::now(), Duration::from_micros(1 << random.u32(..14)));
        while start.elapsed() < delay {
            std::hint::spin_loop();
        }
        child.kill().unwrap();
        let is_acknowledged = child.wait().unwrap().success();
        killed += usize::from(!is_acknowledged);
        mid_write += usize::from(is_writing());

        let is_saved = project
            .files(".handoff/local/pending")
            .iter()
            .any(|(path, text)| path.ends_with(".json") && text.contains(&mark));
        let prompt = project.handoff(&["resume"]).ok().stdout;
        assert!(!is_saved || prompt.contains(&mark), "{mark} is not reported:\n{prompt}");
        // A write with nothing of its own to do files what waits.
        project.handoff(&["release", "coach", "--yes"]).ok();
        let files = project.visible_files();
        let count = |place: &str| {
            files.iter().filter(|(path, text)| path.starts_with(place) && text.contains(&mark)).count()
        };
        let expected = usize::from(is_acknowledged || is_saved || count("") > 0);
        assert!(places.iter().all(|place| count(place) == expected), "{args:?} left {files:#?}");
        assert!(files.iter().all(|(path, _)| !path.ends_with("tmp")), "{args:?} left {files:#?}");
        written.extend((expected == 1).then_some(mark));
    }
    assert!(written.iter().all(|mark| project.visible_files().iter().any(|(_, text)| text.contains(mark))));
    assert!(killed > 0, "every process had ended before its kill");
    println!("{killed} of {KILLS} runs killed, {mid_write} with a write under way");
}
