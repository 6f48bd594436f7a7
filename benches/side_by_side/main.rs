//! Whole-process times as multiples of `/bin/true` in the same run. `benches/run` installs what this needs.

mod cases;
mod project;
mod timing;

use std::path::PathBuf;

use cases::Case;
use project::Project;
use timing::Measure;

const SIZES: [usize; 3] = [10, 1000, 10_000];

fn main() {
    let Some(tools) = std::env::var_os("HANDOFF_BENCH_TOOLS").map(PathBuf::from) else {
        eprintln!("Run benches/run, which installs the programs to time.");
        return;
    };
    let filter = std::env::args().skip(1).find(|arg| !arg.starts_with("--")).unwrap_or_default();
    let projects = SIZES.map(|size| Project::build(&tools, size));
    println!("| Operation | 10 tasks | 1,000 | 10,000 | Peak MB | Bytes out at 1,000 | Target |");
    println!("|---|--:|--:|--:|--:|--:|---|");
    let mut baselines = Vec::new();
    for case in cases::all().iter().filter(|case| case.name.contains(&filter)) {
        let measures = projects
            .each_ref()
            .map(|project| (project.size <= case.most_tasks).then(|| timing::measure(project, case)));
        baselines.extend(measures.iter().flatten().map(|measure| measure.baseline));
        println!("{}", row(case, &measures));
    }
    baselines.sort();
    if let [least, .., most] = baselines[..] {
        println!(
            "\n`/bin/true` took {:.2?}: the median over all cells, which ranged from {least:.2?} to {most:.2?}.",
            baselines[baselines.len() / 2]
        );
    }
}

fn row(case: &Case, measures: &[Option<Measure>; 3]) -> String {
    let ratios = measures.each_ref().map(|measure| match measure {
        Some(Measure { ratio, .. }) if *ratio < 10.0 => format!("{ratio:.1}x"),
        Some(Measure { ratio, .. }) => format!("{ratio:.0}x"),
        None => "not run".into(),
    });
    let megabytes = measures.iter().flatten().map(|measure| measure.peak_megabytes).fold(0.0, f64::max);
    let bytes = measures[1].as_ref().map_or(0, |measure| measure.output_bytes);
    format!(
        "| {} | {} | {megabytes:.0} | {bytes} | {} |",
        case.name,
        ratios.join(" | "),
        verdict(case, measures, megabytes)
    )
}

fn verdict(case: &Case, measures: &[Option<Measure>; 3], megabytes: f64) -> String {
    let word = |met: bool| if met { "met" } else { "**missed**" };
    let is_met =
        |index: usize, target: f64| measures[index].as_ref().is_some_and(|measure| measure.ratio <= target);
    let mut verdicts: Vec<_> = match case.targets {
        [Some(a), Some(b), Some(c)] if a == b && b == c => {
            vec![format!("{a}x {}", word((0..3).all(|index| is_met(index, a))))]
        }
        targets => (0..3)
            .filter_map(|index| {
                Some(format!(
                    "{}x at {} {}",
                    targets[index]?,
                    SIZES[index],
                    word(is_met(index, targets[index]?))
                ))
            })
            .collect(),
    };
    if let Some(limit) = case.most_megabytes {
        verdicts.extend((megabytes > limit).then(|| format!("{limit} MB **missed**")));
        let grows = measures[1].as_ref().is_some_and(|middle| !is_met(2, middle.ratio * 10.0));
        verdicts.extend(grows.then(|| "10x growth **missed**".into()));
    }
    verdicts.join(", ")
}
