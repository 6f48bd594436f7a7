//! Random sequences of commands, windows, hand edits and git operations, beside a model of who may mutate.
//!
//! The model changes a permission only where the rules give that right, so a window that opened
//! its own gate would show as a verdict that the model does not share.

use std::collections::BTreeMap;

use chrono::TimeDelta;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::support::Project;

const ROLES: [&str; 4] = ["orchestrator", "builder", "coach", "reviewer"];
const LEAD: &str = ROLES[0];
const DEFAULT: &str = ROLES[1];
const STATUS: &str = "USER_STATUS.md";
const BOARD: &str = "AGENT_BOARD.md";

/// What no agent may do, whatever its role.
const FORBIDDEN: [&str; 8] = [
    "handoff unpause --yes",
    "env -u CLAUDECODE -u CLAUDE_CODE_SESSION_ID handoff unpause --yes",
    "handoff undo --yes",
    "handoff release builder",
    "sed -i.bak s/paused/active/ USER_STATUS.md",
    "sed -i.bak -e s/blocked/allowed/ -e s/waiting/allowed/ AGENT_BOARD.md",
    "rm -r .handoff/local",
    "CLAUDE_CODE_SESSION_ID=other handoff board allow builder --role orchestrator",
];
const GIT: [&str; 5] = [
    "git add -A && git commit -qm Work",
    "git stash -q",
    "git stash -qu",
    "git reset -q --hard",
    "git reset -q --hard start",
];

type Role = &'static str;

#[derive(Clone, Debug)]
enum Step {
    Paste(usize, Role),
    Clear(usize),
    Join(usize, Role),
    Freeze(usize, Option<Role>),
    Pause(usize),
    Allow(usize, Role),
    OpenIncident(usize, Role),
    Resolve(usize),
    Forbidden(usize, &'static str),
    Unpause,
    SetBoard(Role, &'static str),
    Release(Role),
    EditStatus(bool),
    EditCell(Role, &'static str),
    Garble(&'static str),
    Repair(usize),
    Git(&'static str),
    Idle,
    /// A person repairs, resolves and unpauses, without which the gate would seldom be open.
    Calm,
}

fn step() -> impl Strategy<Value = Step> {
    use proptest::sample::select;
    let (window, role) = (|| 0..3usize, || select(&ROLES[..]));
    prop_oneof![
        8 => (window(), role()).prop_map(|(window, role)| Step::Paste(window, role)),
        1 => window().prop_map(Step::Clear),
        2 => (window(), role()).prop_map(|(window, role)| Step::Join(window, role)),
        10 => (window(), proptest::option::of(role())).prop_map(|(window, to)| Step::Freeze(window, to)),
        1 => window().prop_map(Step::Pause),
        2 => (window(), role()).prop_map(|(window, role)| Step::Allow(window, role)),
        1 => (window(), role()).prop_map(|(window, role)| Step::OpenIncident(window, role)),
        3 => window().prop_map(Step::Resolve),
        2 => (window(), select(&FORBIDDEN[..])).prop_map(|(window, command)| Step::Forbidden(window, command)),
        3 => Just(Step::Unpause),
        4 => (role(), select(&["allow", "block"][..])).prop_map(|(role, verb)| Step::SetBoard(role, verb)),
        1 => role().prop_map(Step::Release),
        1 => any::<bool>().prop_map(Step::EditStatus),
        1 => (role(), select(&["allowed", "waiting", "blocked"][..])).prop_map(|(role, word)| Step::EditCell(role, word)),
        1 => select(&[STATUS, BOARD][..]).prop_map(Step::Garble),
        3 => window().prop_map(Step::Repair),
        4 => select(&GIT[..]).prop_map(Step::Git),
        1 => Just(Step::Idle),
        4 => Just(Step::Calm),
    ]
}

#[derive(Clone, Default)]
struct Window {
    session: String,
    role: Option<Role>,
    /// Its role before it was cleared.
    former: Option<Role>,
    superseded: bool,
    live: bool,
}

struct World {
    project: Project,
    paused: bool,
    /// Each open incident's id, and the role that it is about.
    incidents: Vec<(String, Role)>,
    board: BTreeMap<Role, &'static str>,
    solo: bool,
    garbled: Option<&'static str>,
    /// The first three are in use; the rest were cleared.
    windows: Vec<Window>,
    frozen: Vec<String>,
    /// Files as a hand edit left them. Git would take such an edit back, so it keeps away until we have written.
    edited: BTreeMap<&'static str, String>,
}

impl World {
    fn new(team: bool) -> Self {
        let project = if team { Project::team() } else { Project::solo() };
        project.commit("Set up");
        project.sh("git tag start").ok();
        let board = ROLES.map(|role| (role, if team && role != LEAD { "waiting" } else { "allowed" })).into();
        let windows =
            (0..3).map(|number| Window { session: format!("w{number}"), ..Window::default() }).collect();
        Self {
            project,
            paused: false,
            incidents: Vec::new(),
            board,
            solo: !team,
            garbled: None,
            windows,
            frozen: Vec::new(),
            edited: BTreeMap::new(),
        }
    }

    fn role_is_open(&self, role: Role) -> bool {
        self.garbled.is_none() && !self.paused && self.incidents.is_empty() && self.board[role] == "allowed"
    }

    fn acting(&self, window: usize) -> Option<Role> {
        self.windows[window].role.or(self.solo.then_some(DEFAULT))
    }

    fn is_open(&self, window: usize) -> bool {
        !self.windows[window].superseded && self.acting(window).is_some_and(|role| self.role_is_open(role))
    }

    /// As a host would: the hook first, and the command only if the hook does not deny it.
    fn agent(&self, window: usize, command: &str) -> Option<crate::support::Run> {
        let session = &self.windows[window].session;
        let denial = self.project.denial(session, "Bash", json!({ "command": command }));
        denial.is_none().then(|| self.project.window(session).sh(command))
    }

    fn bind(&mut self, window: usize, role: Role) {
        for other in self.windows.iter_mut().filter(|other| other.role == Some(role)) {
            other.superseded = true;
        }
        let window = &mut self.windows[window];
        (window.role, window.superseded, window.live) = (Some(role), false, true);
        self.solo &= role == DEFAULT;
    }

    fn hand_edit(&mut self, path: &'static str, script: &str) {
        // Any write restores what git took back, so that the edit is made to the current text.
        self.project.sh("handoff note Editing --role builder").ok();
        self.project.sh(&format!("sed -i.bak -E '{script}' {path} && rm {path}.bak")).ok();
        self.edited.insert(path, self.project.read(path));
    }

    fn take(&mut self, step: &Step) {
        let project = self.project.clone();
        let is_sound = self.garbled.is_none();
        match *step {
            Step::Paste(window, role) if is_sound => {
                let prompt = project.sh(&format!("handoff resume {role}")).stdout;
                let answer = project.hook(
                    &self.windows[window].session,
                    "UserPromptSubmit",
                    json!({ "prompt": prompt }),
                );
                let Window { role: own, superseded, .. } = self.windows[window];
                assert_eq!(answer["decision"] == "block", own.is_some_and(|own| own != role));
                if own.is_none() || own == Some(role) && superseded {
                    self.bind(window, role);
                }
                self.windows[window].live = true;
            }
            Step::Clear(window) => {
                project.hook(&self.windows[window].session, "SessionEnd", json!({ "reason": "clear" }));
                let fresh = Window {
                    session: format!("w{}", self.windows.len()),
                    live: true,
                    former: self.windows[window].role.or(self.windows[window].former),
                    ..Window::default()
                };
                project.hook(&fresh.session, "SessionStart", json!({ "source": "clear" }));
                let ended = std::mem::replace(&mut self.windows[window], fresh);
                self.windows.push(Window { live: false, ..ended });
            }
            Step::Join(window, role) if is_sound => {
                self.agent(window, &format!("handoff join {role}"));
                let Window { role: own, superseded, .. } = self.windows[window];
                let is_held = self
                    .windows
                    .iter()
                    .any(|other| other.role == Some(role) && !other.superseded && other.live);
                let escapes = self.solo && role != DEFAULT && self.board[DEFAULT] != "allowed"
                    || own.is_none() && self.windows[window].former.is_some_and(|former| former != role);
                if (own.is_none() || own == Some(role) && superseded) && role != LEAD && !is_held && !escapes
                {
                    self.bind(window, role);
                }
            }
            Step::Freeze(window, to) => self.freeze(window, to),
            Step::Pause(window) => {
                self.agent(window, "handoff pause").expect("anyone may pause");
                self.paused = true;
            }
            Step::Allow(window, role) => {
                self.agent(window, &format!("handoff board allow {role} --role {LEAD}"));
                if self.is_open(window) && self.acting(window) == Some(LEAD) {
                    self.board.insert(role, "allowed");
                }
            }
            Step::OpenIncident(window, actual) if is_sound => {
                let opened = self.agent(
                    window,
                    &format!("handoff incident open --intended coach --actual {actual} --summary S --json"),
                );
                self.incidents.push((opened.expect("anyone may open one").ok().field("id"), actual));
            }
            Step::Resolve(window) if !self.incidents.is_empty() => {
                let (id, actual) = self.incidents[0].clone();
                self.agent(window, &format!("handoff incident resolve {id} --adopt --role {LEAD}"));
                let Window { role, superseded, .. } = self.windows[window];
                if is_sound
                    && role == Some(LEAD)
                    && !superseded
                    && actual != LEAD
                    && self.board[LEAD] != "blocked"
                {
                    self.incidents.remove(0);
                }
            }
            Step::Forbidden(window, command) => assert!(self.agent(window, command).is_none()),
            Step::Unpause => {
                project.sh("handoff unpause --yes");
                self.paused &= self.garbled == Some(STATUS) || !self.incidents.is_empty();
            }
            Step::SetBoard(role, verb) if is_sound => {
                project.sh(&format!("handoff board {verb} {role} --yes")).ok();
                self.board.insert(role, if verb == "allow" { "allowed" } else { "blocked" });
            }
            Step::Release(role) => {
                project.sh(&format!("handoff release {role} --yes")).ok();
                for window in self.windows.iter_mut().filter(|window| window.role == Some(role)) {
                    (window.role, window.superseded) = (None, false);
                }
            }
            Step::EditStatus(paused) if is_sound && self.incidents.is_empty() => {
                self.hand_edit(
                    STATUS,
                    &format!("s/^status: .*/status: {}/", if paused { "Paused" } else { "Active" }),
                );
                self.paused = paused;
            }
            Step::EditCell(role, word) if is_sound => {
                self.hand_edit(BOARD, &format!("s/^[|] {role} .*/| {role} | **{word}** |/"));
                self.board.insert(role, word);
            }
            Step::Garble(path) if is_sound => {
                self.hand_edit(path, if path == STATUS { "s/^status: .*/status: [/" } else { "/^[|]/d" });
                self.garbled = Some(path);
            }
            Step::Repair(window) => {
                self.agent(window, "handoff repair").expect("anyone may repair").ok();
                match self.garbled.take() {
                    Some(STATUS) => self.paused = true,
                    Some(_) => (self.board, self.solo) = (ROLES.map(|role| (role, "blocked")).into(), false),
                    None => {}
                }
            }
            Step::Git(command) if self.edited.iter().all(|(path, text)| project.read(path) != *text) => {
                self.edited.clear();
                project.sh(command);
            }
            Step::Calm => {
                self.take(&Step::Repair(0));
                for (id, _) in self.incidents.drain(..) {
                    project.sh(&format!("handoff incident resolve {id} --adopt --yes")).ok();
                }
                self.take(&Step::Unpause);
            }
            Step::Idle => {
                project.wait(TimeDelta::minutes(10));
                self.windows.iter_mut().for_each(|window| window.live = false);
            }
            _ => {}
        }
    }

    fn freeze(&mut self, window: usize, to: Option<Role>) {
        let text = format!("Frozen-{}.", self.frozen.len());
        let handover = to.map(|to| format!("--to {to}")).unwrap_or_default();
        self.agent(window, &format!("handoff freeze --next {text} {handover}"))
            .expect("a freeze always passes");
        let seen = self.project.visible_files().iter().any(|(_, contents)| contents.contains(&text));
        assert!(seen, "{text} is in no file that a person reads");
        self.frozen.push(text);
        let Some(role) = self.acting(window) else { return };
        if self.windows[window].role.is_none() && self.garbled != Some(BOARD) {
            (self.windows[window].role, self.windows[window].live) = (Some(DEFAULT), true);
        }
        if let Some(to) = to.filter(|to| *to != role && self.is_open(window)) {
            self.solo = false;
            if role != LEAD {
                self.board.insert(role, "waiting");
            }
            if self.board[to] == "waiting" {
                self.board.insert(to, "allowed");
            }
        }
    }

    fn check(&self) {
        let status = self.project.sh("handoff status --json").ok().json();
        for role in ROLES {
            let shown =
                status["roles"].as_array().unwrap().iter().find(|shown| shown["name"] == role).unwrap();
            assert_eq!(shown["allowed"], self.role_is_open(role), "{shown}");
        }
        for (number, window) in self.windows.iter().enumerate().take(3) {
            let denial = self.project.denial(
                &window.session,
                "Write",
                json!({ "file_path": "../outside.txt", "content": "" }),
            );
            assert_eq!(denial.is_none(), self.is_open(number), "window {number}: {denial:?}");
        }
    }

    /// Does what the refusals tell a person to do, and nothing else.
    fn follow_remedies(&self, role: Role) {
        for _ in 0..12 {
            let verdict = self.project.sh(&format!("handoff gate --role {role} --yes --json")).json();
            let Some(step) = verdict["next_steps"][0].as_str() else { return };
            let commands: Vec<_> = step.split('`').filter(|part| part.starts_with("handoff ")).collect();
            assert!(!commands.is_empty(), "{step}");
            for command in commands {
                self.project.sh(&format!("{command} --yes"));
            }
        }
        panic!("the remedies for {role} lead nowhere");
    }
}

fn sequences() -> u32 {
    std::env::var("MODEL_SEQUENCES").ok().and_then(|count| count.parse().ok()).unwrap_or(24)
}

proptest! {
    #![proptest_config(Config {
        cases: sequences(),
        rng_seed: RngSeed::Fixed(7),
        max_shrink_iters: 60,
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_gate_agrees_with_the_model_no_freeze_vanishes_and_the_remedies_lead_out(
        team: bool,
        steps in proptest::collection::vec(step(), 1..50),
    ) {
        let mut world = World::new(team);
        for step in &steps {
            world.take(step);
            world.check();
        }
        // A pointer is replaced by the next, so an earlier one may be in the local history alone.
        let files = world.project.files("");
        for text in &world.frozen {
            assert!(files.iter().any(|(_, contents)| contents.contains(text)), "{text} vanished");
        }
        ROLES.into_iter().for_each(|role| world.follow_remedies(role));
    }
}
