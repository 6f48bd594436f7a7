//! The real program, killed with SIGKILL in the middle of its writes.

use std::process::Stdio;
use std::time::{Duration, Instant};

use super::bench::JOURNAL;
use crate::support::{PROGRAM, Project};

const KILLS: usize = 80;
const SIGNS: [&str; 8] = [
    ".handoff/local/pending",
    ".handoff/local",
    JOURNAL,
    "handoff",
    "tasks",
    "knowledge/LESSONS_LEARNED.md",
    "handoff/builder.md",
    ".handoff/local/history",
];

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
        // Most of a run is start-up, so the delay counts from a change to one of the files.
        let sign = project.dir.join(SIGNS[random.usize(..SIGNS.len())]);
        let changed = || sign.metadata().and_then(|file| file.modified()).ok();
        let before = changed();
        let mut child =
            project.command(PROGRAM).args(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while changed() == before && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(10));
        }
        let (start, delay) = (Instant::now(), Duration::from_micros(1 << random.u32(..11)));
        while start.elapsed() < delay {
            std::hint::spin_loop();
        }
        child.kill().unwrap();
        let is_acknowledged = child.wait().unwrap().success();
        killed += usize::from(!is_acknowledged);
        mid_write += usize::from(project.exists(JOURNAL));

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
    println!("{killed} of {KILLS} runs killed, {mid_write} with a live journal");
}
