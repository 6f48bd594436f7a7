//! Each run of a case follows one of `/bin/true`, so that both meet the same noise.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::cases::{Call, Case};
use crate::project::Project;

const BUDGET: Duration = Duration::from_millis(600);
const LEAST_ROUNDS: usize = 7;

pub struct Measure {
    /// Of the two medians.
    pub ratio: f64,
    pub baseline: Duration,
    pub peak_megabytes: f64,
    pub output_bytes: usize,
}

fn time(command: &mut Command) -> Duration {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let start = Instant::now();
    command.status().expect("the program starts");
    start.elapsed()
}

/// The ratio, and the time of `/bin/true`.
fn rounds(project: &Project, case: &Case, mut run: impl FnMut(usize) -> Duration) -> (f64, Duration) {
    let (mut baselines, mut times, start) = (Vec::new(), Vec::new(), Instant::now());
    while times.len() < LEAST_ROUNDS || times.len() < case.most_rounds && start.elapsed() < BUDGET {
        let round = times.len() + 1;
        project.prepare(case, round);
        baselines.push(time(project.command("/bin/true").stdin(Stdio::null())));
        times.push(run(round));
    }
    let middle = times.len() / 2;
    let median = |mut times: Vec<Duration>| *times.select_nth_unstable(middle).1;
    let baseline = median(baselines);
    (median(times).div_duration_f64(baseline), baseline)
}

pub fn measure(project: &Project, case: &Case) -> Measure {
    match &case.call {
        Call::Program { words, stdin } => program(project, case, words, stdin.as_ref()),
        Call::Mcp { method, params } => mcp(project, case, method, params),
    }
}

fn program(project: &Project, case: &Case, words: &[String], stdin: Option<&Value>) -> Measure {
    let (input, memory) = (project.scratch("stdin"), project.scratch("memory"));
    fs::write(&input, stdin.map(|payload| project.fill(&payload.to_string(), 0)).unwrap_or_default())
        .unwrap();
    let command = |wrapper: &[&str], round: usize| {
        let mut words: Vec<_> = words.iter().map(|word| project.fill(word, round)).collect();
        words[0] = project.program(&words[0]);
        let mut words = wrapper.iter().map(|word| word.to_string()).chain(words);
        let mut command = project.command(&words.next().unwrap());
        command.args(words).current_dir(project.scratch(case.folder)).stdin(File::open(&input).unwrap());
        command
    };
    // The first run warms the caches, and shows that we are not timing an error.
    project.prepare(case, 0);
    let first = command(&["/usr/bin/time", "-f", "%M", "-o", memory.to_str().unwrap()], 0).output().unwrap();
    let output = String::from_utf8_lossy(&first.stdout);
    assert!(
        first.status.success() && output.contains(case.expected),
        "{}: {output}{}",
        case.name,
        String::from_utf8_lossy(&first.stderr)
    );
    let kilobytes: f64 = fs::read_to_string(memory).unwrap().trim().parse().unwrap();
    let (ratio, baseline) = rounds(project, case, |round| time(&mut command(&[], round)));
    Measure { ratio, baseline, peak_megabytes: kilobytes / 1024.0, output_bytes: output.len() }
}

/// One request and its answer, with a server that is already running.
fn mcp(project: &Project, case: &Case, method: &str, params: &Value) -> Measure {
    let mut server = project
        .command(&project.program("handoff"))
        .arg("mcp")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut requests, mut answers) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let mut ask = |lines: String| {
        let (mut answer, start) = (String::new(), Instant::now());
        requests.write_all(lines.as_bytes()).unwrap();
        answers.read_line(&mut answer).unwrap();
        (answer, start.elapsed())
    };
    let request = |round: usize, method: &str, params: &Value| {
        project.fill(
            &format!("{}\n", json!({ "jsonrpc": "2.0", "id": round, "method": method, "params": params })),
            round,
        )
    };
    let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "bench", "version": "1" } });
    ask(request(9999, "initialize", &hello));
    let ready = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
    let (first, _) = ask(format!("{ready}\n{}", request(0, method, params)));
    assert!(first.contains(case.expected) && !first.contains("\"isError\":true"), "{}: {first}", case.name);
    let (ratio, baseline) = rounds(project, case, |round| ask(request(round, method, params)).1);
    let status = fs::read_to_string(format!("/proc/{}/status", server.id())).unwrap();
    let kilobytes: f64 = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok())
        .unwrap();
    drop(requests);
    server.wait().unwrap();
    Measure { ratio, baseline, peak_megabytes: kilobytes / 1024.0, output_bytes: first.len() }
}
