//! Every command that writes, each with a project in which it has something to do.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use handoff::error::Result;
use handoff::intake::Intake;
use handoff::model::{FreezeFields, Mode, Permission, Resolution};
use handoff::ops::{self, Context, Outcome};

use super::bench::{Bench, JOURNAL, LOCAL, differences, holders};
use super::disk::{Image, Moment, Node, TestDisk};

/// The next action of each freeze under test.
pub const NEXT: &str = "Wire the zebra route";
pub const CHECKPOINT: &str = "\
<!-- STATUS -->\nEpic: Shop\nFeature: Cart\nTask: Totals\n<!-- /STATUS -->\n\nProse between the regions.\n
<!-- CHECKPOINT -->\n**Updated:** 2026-08-11\n**Next step:** Wire the zebra route\n<!-- /CHECKPOINT -->\n";

/// True if it was acknowledged.
pub type Command = fn(&Context) -> bool;

#[derive(Clone, Copy)]
pub struct Scenario {
    pub name: &'static str,
    set_up: fn(&Bench),
    pub command: Command,
}

pub fn ok<T>(result: Result<Outcome<T>>) -> bool {
    result.is_ok_and(|outcome| outcome.problem.is_none())
}

pub fn said(next: &str, more: impl FnOnce(&mut FreezeFields)) -> Intake {
    let mut fields = FreezeFields { next: Some(next.into()), ..FreezeFields::default() };
    more(&mut fields);
    Intake { fields, ..Intake::default() }
}

fn after(bench: &Bench, commands: &[Command]) {
    commands.iter().for_each(|command| assert!(bench.run(command)));
}

fn titled(title: &str) -> ops::task::Changes {
    ops::task::Changes { title: Some(title.into()), ..Default::default() }
}

fn first_task(context: &Context) -> String {
    ops::task::list(context, &Default::default()).unwrap().value.remove(0).task.id
}

fn resolve(context: &Context, resolution: Resolution) -> bool {
    let id = ops::incident::list(context).unwrap().value.remove(0).incident.id;
    ok(ops::incident::resolve(context, &id, resolution, None))
}

fn import(context: &Context, mirror: bool) -> bool {
    ok(ops::import::import(
        context,
        &ops::import::Request { name: "STATE.md", text: CHECKPOINT, next: None, mirror },
    ))
}

pub const INIT: Command = |c| ok(ops::init::init(c, &Default::default()));
pub const PAUSE: Command = |c| ok(ops::pause::pause(c, Some("Deploying")));
pub const NOTE: Command = |c| ok(ops::note::note(c, "Batching was faster"));
pub const ADD_TASK: Command = |c| ok(ops::task::add(c, &titled("Export")));
const EARLIER: Command = |c| ok(ops::freeze::freeze(c, said("Write the parser", |_| {})));
const ASK: Command = |c| ok(ops::freeze::freeze(c, said("Which columns?", |f| f.to = Some("user".into()))));
const FREEZE: Command = |c| ok(ops::freeze::freeze(c, said(NEXT, |_| {})));
const CONSTRAIN: Command = |c| ok(ops::constraint::add(c, "Never touch production"));
const ADD_ROLE: Command = |c| {
    let role = ops::role::NewRole { name: "docs".into(), like: Some("builder".into()), ..Default::default() };
    ok(ops::role::add(c, &role))
};
const OPEN_INCIDENT: Command = |c| {
    let (intended, actual, summary) = ("reviewer".into(), "builder".into(), "Wrong paste".into());
    ok(ops::incident::open(c, &ops::incident::Report { intended, actual, summary, since: None }))
};

fn fresh(bench: &Bench) {
    after(bench, &[INIT]);
}

fn frozen(bench: &Bench) {
    after(bench, &[INIT, EARLIER]);
}

fn with_checkpoint(bench: &Bench) {
    fresh(bench);
    bench.write("STATE.md", CHECKPOINT);
}

fn mirrored(bench: &Bench) {
    frozen(bench);
    bench.write("STATE.md", &CHECKPOINT.replace(NEXT, "Older"));
    bench.write("handoff.toml", &(bench.read("handoff.toml") + "\n[mirror]\ncheckpoint = \"STATE.md\"\n"));
}

fn damaged(bench: &Bench) {
    frozen(bench);
    bench.write("USER_STATUS.md", "<<<<<<< ours\nstatus: active\n=======\nstatus: paused\n>>>>>>> theirs\n");
    fs::remove_file(bench.root.join("AGENT_BOARD.md")).unwrap();
}

fn misdirected(bench: &Bench) {
    after(bench, &[INIT, EARLIER, NOTE, OPEN_INCIDENT]);
}

pub fn all() -> Vec<Scenario> {
    let new = |name, set_up: fn(&Bench), command: Command| Scenario { name, set_up, command };
    vec![
        new("init", |_| {}, INIT),
        new("freeze", fresh, FREEZE),
        new("freeze with a mirror", mirrored, |c| {
            ok(ops::freeze::freeze(c, said(NEXT, |f| f.section = Some("Checkout".into()))))
        }),
        new("freeze and hand over", frozen, |c| {
            let more =
                |f: &mut FreezeFields| (f.to, f.lessons) = (Some("reviewer".into()), vec!["Quote".into()]);
            ok(ops::freeze::freeze(c, said(NEXT, more)))
        }),
        new("freeze as done", frozen, |c| ok(ops::freeze::done(c, said(NEXT, |_| {}), &mut |_| {}))),
        new("freeze by import", with_checkpoint, |c| import(c, true)),
        new("pause", fresh, PAUSE),
        new("unpause", |b| after(b, &[INIT, PAUSE]), |c| ok(ops::pause::unpause(c))),
        new("answer", |b| after(b, &[INIT, ASK]), |c| ok(ops::answer::answer(c, "All", None))),
        new("board", fresh, |c| ok(ops::board::set(c, "builder", Permission::Blocked))),
        new("role add", fresh, ADD_ROLE),
        new(
            "role remove",
            |b| after(b, &[INIT, ADD_ROLE, |c| ok(ops::mode::set(c, "docs", Mode::Prep))]),
            |c| ok(ops::role::remove(c, "docs")),
        ),
        new("constraint add", fresh, CONSTRAIN),
        new("constraint drop", |b| after(b, &[INIT, CONSTRAIN]), |c| ok(ops::constraint::drop(c, "1"))),
        new("note", frozen, NOTE),
        new("rotate", |b| after(b, &[INIT, NOTE]), |c| ok(ops::note::rotate(c))),
        new("prep", frozen, |c| ok(ops::mode::prep(c, Some("Orders")))),
        new("mode", fresh, |c| ok(ops::mode::set(c, "reviewer", Mode::Prep))),
        new("incident open", frozen, OPEN_INCIDENT),
        new("incident adopt", misdirected, |c| resolve(c, Resolution::Adopted)),
        new("incident correct", misdirected, |c| resolve(c, Resolution::Corrected)),
        new("task add", fresh, ADD_TASK),
        new("task set", frozen, |c| ok(ops::task::set(c, &first_task(c), &titled("Renamed")))),
        new("task claim", |b| after(b, &[INIT, ADD_TASK]), |c| ok(ops::task::claim(c, &first_task(c)))),
        new("task close", frozen, |c| ok(ops::task::close(c, &first_task(c)))),
        new("lesson", fresh, |c| ok(ops::lesson::add(c, "Quote every field"))),
        new("template eject", fresh, |c| ok(ops::template::eject(c, &["resume".into()]))),
        new("undo a freeze", frozen, |c| ok(ops::history::undo(c))),
        new("undo a task", |b| after(b, &[INIT, ADD_TASK]), |c| ok(ops::history::undo(c))),
        new("repair", damaged, |c| ok(ops::repair::repair(c))),
        new("join", fresh, |c| {
            let caller =
                ops::Caller { host: Some("claude"), session: Some("one".into()), ..Default::default() };
            ok(ops::window::join(&Context::new(c.disk, c.cwd.clone(), c.now, caller, 1), "reviewer", None))
        }),
    ]
}

/// A scenario that has run once on a sound disk.
pub struct Trial {
    pub scenario: Scenario,
    pub bench: Bench,
    pub old: Image,
    pub new: Image,
    pub steps: usize,
    pub moments: Vec<Moment>,
    /// Recovered images whose freeze has been followed up.
    followed: HashSet<(Image, bool)>,
}

impl Trial {
    pub fn of(scenario: Scenario) -> Self {
        let bench = Bench::new();
        (scenario.set_up)(&bench);
        let old = bench.image();
        let disk = TestDisk::new(&bench.root, Moment::at_rest(old.clone()));
        assert!((scenario.command)(&bench.context(&disk)), "{} fails on a sound disk", scenario.name);
        let new = bench.image();
        assert!(!differences(&old, &new).is_empty(), "{} writes nothing", scenario.name);
        assert!(differences(&new, &disk.now().killed()).is_empty(), "{} goes around the disk", scenario.name);
        Self {
            scenario,
            bench,
            old,
            new,
            steps: disk.steps(),
            moments: disk.moments(),
            followed: HashSet::new(),
        }
    }

    pub fn named(name: &str) -> Self {
        Self::of(all().into_iter().find(|scenario| scenario.name == name).unwrap())
    }

    /// A disk that starts from `moment`, with the project as a kill at that moment left it.
    pub fn disk_at(&self, moment: &Moment) -> TestDisk {
        self.bench.restore(&moment.killed());
        TestDisk::new(&self.bench.root, moment.clone())
    }

    /// The moments at which a whole journal is there to be finished.
    pub fn journalled_moments(&self) -> Vec<Moment> {
        self.moments
            .iter()
            .filter(|moment| moment.killed().contains_key(Path::new(JOURNAL)))
            .cloned()
            .collect()
    }

    /// Recovers from `image`, which must give the old state or the new one. Says whether it is the new one.
    pub fn recovers(&mut self, image: &Image, is_saved: bool, case: &str) -> bool {
        let (bench, case) = (&self.bench, format!("{}, {case}", self.scenario.name));
        bench.restore(image);
        bench.recover(&bench.disk()).unwrap_or_else(|error| panic!("{case}: {error}"));
        let mut recovered = bench.image();
        let (from_old, from_new) = (differences(&recovered, &self.old), differences(&recovered, &self.new));
        assert!(
            from_old.is_empty() || from_new.is_empty(),
            "{case}: {from_old:?} not old, {from_new:?} not new"
        );
        assert!(!recovered.contains_key(Path::new(JOURNAL)), "{case}: the journal is still there");
        let is_kept = |path: &Path| !path.to_string_lossy().ends_with("tmp") && !path.ends_with("lock");
        recovered.retain(|path, _| is_kept(path) && !path.starts_with(".handoff/local/work"));
        let ledger = |image: &Image| match image.get(&Path::new(LOCAL).join("ledger")) {
            // Its first line names the folder.
            Some(Node::File(bytes)) => bytes.splitn(2, |byte| *byte == b'\n').nth(1).map(Vec::from),
            _ => None,
        };
        let expected = if from_new.is_empty() { &self.new } else { &self.old };
        // An `init` in a new local folder writes other stamps, and so other digests of the same length.
        let is_renamed = super::bench::visible(&recovered) != super::bench::visible(expected);
        let (found, wanted) = (ledger(&recovered), ledger(expected));
        let agrees = if is_renamed {
            found.map(|text| text.len()) == wanted.map(|text| text.len())
        } else {
            found == wanted
        };
        assert!(agrees, "{case}: the ledger is not that of the files");
        if recovered.iter().any(|(path, node)| path.starts_with(LOCAL) && *node != Node::Folder) {
            assert_eq!(bench.read(".handoff/local/.gitignore"), "*\n", "{case}: git sees the local files");
        }
        if self.scenario.name.starts_with("freeze") && self.followed.insert((recovered.clone(), is_saved)) {
            self.follow_freeze(&recovered, is_saved || from_new.is_empty(), &case);
        }
        from_new.is_empty()
    }

    /// A saved freeze is reported at once, and the next write files it, once.
    fn follow_freeze(&self, recovered: &Image, is_saved: bool, case: &str) {
        let is_saved = is_saved || !holders(recovered, ".handoff/local/pending", NEXT).is_empty();
        let disk = self.bench.disk();
        let mut context = self.bench.context(&disk);
        context.now += chrono::TimeDelta::seconds(5);
        let prompt = ops::resume::resume(&context, Some("builder")).unwrap().value.prompt;
        assert_eq!(prompt.contains(NEXT), is_saved, "{case}:\n{prompt}");
        let is_filed = !holders(recovered, "handoff", NEXT).is_empty();
        assert_eq!(prompt.contains("/pending/"), is_saved && !is_filed, "{case}:\n{prompt}");
        // A write with nothing of its own to do.
        assert!(ok(ops::window::release(&context, "coach")));
        let image = self.bench.image();
        let filings = holders(&image, ".handoff/local/history", NEXT);
        assert_eq!(filings.len(), usize::from(is_saved), "{case}: {filings:?}");
        assert_eq!(self.bench.read("handoff/builder.md").contains(NEXT), is_saved, "{case}");
        let waiting = holders(&image, ".handoff/local/pending", NEXT);
        assert!(waiting.iter().all(|path| path.extension().unwrap() != "json"), "{case}: {waiting:?}");
    }
}
