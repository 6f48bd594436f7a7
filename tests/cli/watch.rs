//! The live board, drawn into a buffer. scripts/tests/test_terminal.py drives it in a real terminal.

use std::time::Duration;

use handoff::ops::{self, Caller, Context};
use handoff::store::disk::RealDisk;
use handoff::watch::{App, Changes, Request, Screen, draw};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;
use ratatui::style::Color;
use serde_json::json;

use crate::support::Project;

struct Board {
    app: App,
    context: Context<'static>,
    _keeps_folder: Project,
}

impl Board {
    fn open(project: &Project) -> Self {
        let (now, caller) =
            ("2027-01-02T10:30:00Z".parse().unwrap(), Caller { person: true, ..Caller::default() });
        let context = Context::new(&RealDisk, project.dir.clone(), now, caller, 1);
        Self { app: App::open(&context).unwrap(), context, _keeps_folder: project.clone() }
    }

    fn press(&mut self, keys: &str) -> Option<Request> {
        let code = |key| if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) };
        keys.chars().fold(None, |_, key| self.app.press(&self.context, code(key).into()))
    }

    fn buffer(&mut self, width: u16, height: u16, colour: bool) -> Buffer {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        terminal.draw(|frame| draw(frame, &mut self.app, colour)).unwrap().buffer.clone()
    }

    fn screen(&mut self) -> String {
        let buffer = self.buffer(80, 24, false);
        let rows =
            buffer.content.chunks(80).map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>());
        rows.map(|row| row.trim_end().to_owned() + "\n").collect()
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(screen.contains(text), "no {text:?} in:\n{screen}");
        self
    }
}

fn handed_over() -> Project {
    let project = Project::solo();
    project.hook("one", "UserPromptSubmit", json!({ "prompt": project.sh("handoff resume").stdout }));
    project.sh("handoff freeze --next 'Export as CSV'").ok();
    project.sh("handoff freeze --to reviewer --next 'Review the export' --blocker 'No staging login'").ok();
    project
}

#[test]
fn the_board_leads_with_the_next_action_and_its_window() {
    let screen = Board::open(&handed_over()).screen();
    let mut lines = screen.lines();
    for expected in [
        "  ACTIVE  my project ü",
        " Next, in the reviewer window",
        " Review the export",
        " Open a window, press c to copy its prompt, and paste.",
        "   role          gate     context      frozen  task",
        "   builder       waiting  claude       29m",
        " > reviewer      open     no window    29m     Export as CSV",
        "     blocker: No staging login",
        "  29m  builder → reviewer       Review the export",
        "  29m  builder: freeze          Export as CSV",
        " ↑↓ role  c copy prompt  enter open task  p pause  u unpause  q quit",
    ] {
        assert!(lines.any(|line| line.starts_with(expected)), "no {expected:?} in its place:\n{screen}");
    }
}

#[test]
fn a_solo_user_sees_one_role_and_how_to_start() {
    let mut board = Board::open(&Project::solo());
    board.shows("Nothing is frozen yet").shows("handoff freeze --next");
    assert!(!board.screen().contains("reviewer"));
}

#[test]
fn c_copies_the_selected_roles_prompt() {
    let mut board = Board::open(&handed_over());
    for (keys, role) in [("c", "reviewer"), ("kc", "builder"), ("kkkkkc", "orchestrator")] {
        let Some(Request::Copy(resume)) = board.press(keys) else { panic!("{keys} copied nothing") };
        assert!(resume.prompt.starts_with(&format!("[handoff to={role} ")), "{}", resume.prompt);
    }
    board.shows("select reviewer, press c");
}

#[test]
fn the_selection_goes_with_the_work() {
    let project = handed_over();
    let mut board = Board::open(&project);
    board.press("kk");
    board.app.refresh(&board.context);
    board.shows("> coach");
    project.sh("handoff freeze --role reviewer --to builder --next 'Fix it'").ok();
    board.app.refresh(&board.context);
    board.shows("> builder");
}

#[test]
fn a_request_to_the_person_comes_first() {
    let project = handed_over();
    project.sh("handoff freeze --role reviewer --to user --next 'Which columns?'").ok();
    Board::open(&project).shows("The reviewer asks you").shows("\n Which columns?").shows("handoff answer");
}

#[test]
fn p_pauses_at_once_and_u_unpauses_only_when_confirmed() {
    let project = handed_over();
    let mut board = Board::open(&project);
    for (keys, status) in [("p", "paused"), ("un", "paused"), ("y", "paused"), ("uy", "active")] {
        board.press(keys);
        board.shows(&status.to_uppercase());
        assert_eq!(project.sh("handoff status --json").field("status"), status);
    }
}

#[test]
fn an_open_incident_is_shown_and_no_key_lifts_it() {
    let project = handed_over();
    project.sh("handoff incident open --intended reviewer --actual builder --summary 'Wrong paste'").ok();
    let mut board = Board::open(&project);
    board.press("uy");
    board.shows("PAUSED").shows(": Wrong paste").shows("is open in USER_STATUS.md").shows("> orchestrator");
}

#[test]
fn a_board_that_an_agent_opened_cannot_unpause() {
    let mut board = Board::open(&handed_over());
    board.context.caller = Caller { host: Some("claude"), ..Caller::default() };
    board.press("puy");
    board.shows("PAUSED");
}

#[test]
fn enter_opens_the_task_and_scrolls_to_its_end() {
    let project = handed_over();
    let id = project.sh("handoff task list --json").json()[0]["id"].as_str().unwrap().to_owned();
    project.append(&format!("tasks/{id}.md"), &format!("{}LAST_LINE\n", "line\n".repeat(40)));
    let mut board = Board::open(&project);
    board.press("\n");
    board.shows(&format!("tasks/{id}.md")).shows("No staging login").press(&"j".repeat(99));
    assert!(board.shows("LAST_LINE").press("q").is_none());
    assert!(matches!(board.shows("Timeline").press("q"), Some(Request::Quit)));
}

#[test]
fn escapes_in_users_text_are_shown_not_obeyed() {
    let project = Project::solo();
    project.handoff(&["freeze", "--next", "a\x1b[2Jb", "--blocker", "c\x1b]0;d\x07"]).ok();
    let mut board = Board::open(&project);
    for keys in ["", "\n"] {
        board.press(keys);
        assert!(!board.shows("[2Jb").screen().contains(['\x1b', '\x07']));
    }
}

#[test]
fn a_crowded_board_keeps_the_selection_and_the_keys_in_sight_at_any_size() {
    let project = handed_over();
    project.append("handoff.toml", &(0..30).map(|n| format!("\n[roles.extra-{n}]\n")).collect::<String>());
    project.handoff(&["freeze", "--role", "reviewer", "--next", &"日本語 word ".repeat(99)]).ok();
    let mut board = Board::open(&project);
    board.press(&"j".repeat(40));
    board.shows("> extra-29").shows("of 34").shows("Timeline").shows("q quit");
    for keys in ["p", "\n"] {
        board.press(keys);
        for (width, height) in [(0, 0), (1, 1), (3, 40), (20, 5), (300, 2)] {
            assert_eq!(board.buffer(width, height, true).area.width, width);
        }
    }
}

#[test]
fn without_colour_no_cell_has_one() {
    let mut board = Board::open(&handed_over());
    let mut is_plain =
        |colour| board.buffer(80, 24, colour).content.iter().all(|cell| cell.fg == Color::Reset);
    assert!(is_plain(false) && !is_plain(true));
}

#[test]
fn damage_and_a_lost_project_never_look_active() {
    let project = handed_over();
    let mut board = Board::open(&project);
    project.write("USER_STATUS.md", "nonsense");
    board.app.refresh(&board.context);
    board.shows("DAMAGED").shows("USER_STATUS.md");
    project.sh("rm -r .handoff handoff.toml").ok();
    board.app.refresh(&board.context);
    board.shows("STALE").shows("out of date");
}

#[test]
fn the_board_is_woken_by_our_files_but_not_by_its_own_reads_or_other_files() {
    let project = Project::repository();
    project.sh("handoff init --dir docs/agents").ok();
    let (mut board, mut changes) = (Board::open(&project), Changes::default());
    let is_woken = |changes: &Changes, tries| {
        (0..tries).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            changes.take()
        })
    };
    for script in [
        "handoff freeze --next 'Creates the folders'",
        "echo more >> docs/agents/handoff/builder.md",
        "for task in docs/agents/tasks/*.md; do echo more >> $task; done",
        "sed s/allowed/blocked/ docs/agents/AGENT_BOARD.md > new && mv new docs/agents/AGENT_BOARD.md",
        "echo '{\"session_id\":\"one\",\"source\":\"startup\"}' | handoff hook claude SessionStart",
    ] {
        assert!(changes.follow(&ops::outline::outline(&board.context).unwrap()));
        project.sh(script).ok();
        assert!(is_woken(&changes, 3000), "{script}");
        while is_woken(&changes, 20) {}
    }
    assert!(changes.follow(&ops::outline::outline(&board.context).unwrap()));
    board.press("c\n");
    board.app.refresh(&board.context);
    project.sh("echo x > README.md && echo x > .handoff/local/tasks.json").ok();
    assert!(!is_woken(&changes, 20));
}

#[test]
fn without_a_terminal_watch_points_to_status() {
    Project::solo().sh("handoff watch").exits(2).says("handoff status");
    Project::empty().sh("handoff watch").exits(1).says("handoff init");
}

#[test]
#[ignore = "needs a terminal: test_terminal.py runs it in one, and looks at what it leaves"]
#[should_panic = "DELIBERATE_PANIC"]
fn panics_with_the_terminal_taken_over() {
    let _screen = Screen::enter().unwrap();
    panic!("DELIBERATE_PANIC");
}
