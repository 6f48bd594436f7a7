//! Each tool reads its arguments, calls one operation, and reports as `--json` does, but briefly.

use rmcp::model::ToolAnnotations;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::arguments::{self, IncidentAction, TaskAction, parse, required, schema};
use crate::error::{Error, Result};
use crate::intake::Intake;
use crate::model::{FreezeFields, Resolution};
use crate::ops::freeze::Frozen;
use crate::ops::gate::Question;
use crate::ops::incident::Report;
use crate::ops::task::{Changes, Filter};
use crate::ops::{self, Context, Outcome};
use crate::{environment, text};

/// The longest list in a result.
const MOST_LISTED: usize = 30;
/// The longest text in a result, in bytes. A prompt is never longer.
const LONGEST_TEXT: usize = 8000;

pub struct Tool {
    pub name: &'static str,
    description: &'static str,
    effect: Effect,
    schema: fn() -> Map<String, Value>,
    pub run: fn(&Context, Value) -> Result<Value>,
}

/// Hosts decide by this whether to ask the person first.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Reads,
    /// Writes only our own files, and keeps what it replaces.
    Records,
    /// Overwrites text, or runs the project's commands.
    Changes,
}

pub static ALL: [Tool; 8] = [
    Tool {
        name: "status",
        description: "The next action, who has it, and each role's gate, task and blockers.",
        effect: Effect::Reads,
        schema: schema::<arguments::Nothing>,
        run: status,
    },
    Tool {
        name: "resume",
        description: "A role's current prompt: verdict, constraints, next action, what changed.",
        effect: Effect::Reads,
        schema: schema::<arguments::Nothing>,
        run: resume,
    },
    Tool {
        name: "freeze",
        description: "Save where the work stands, for a new window or another role. Needs `next`. Works while paused.",
        effect: Effect::Records,
        schema: schema::<FreezeFields>,
        run: |context, said| Ok(frozen(context, ops::freeze::freeze(context, intake(context, said, true)?)?)),
    },
    Tool {
        name: "done",
        description: "Run the project's checks, then freeze as verified and close the task.",
        effect: Effect::Changes,
        schema: schema::<FreezeFields>,
        run: |context, said| {
            Ok(frozen(context, ops::freeze::done(context, intake(context, said, false)?, &mut |_| ())?))
        },
    },
    Tool {
        name: "gate",
        description: "May this window change things, and if not, why?",
        effect: Effect::Reads,
        schema: schema::<arguments::Gate>,
        run: gate,
    },
    Tool {
        name: "task",
        description: "List, read and change tasks. `ready` lists those that can start.",
        effect: Effect::Changes,
        schema: schema::<arguments::Task>,
        run: task,
    },
    Tool {
        name: "search",
        description: "Search lessons, decisions, the archive and tasks.",
        effect: Effect::Reads,
        schema: schema::<arguments::Search>,
        run: search,
    },
    Tool {
        name: "incident",
        description: "If you acted on another role's prompt, `open` one: it pauses everyone. Only the lead may `adopt` or `correct`.",
        effect: Effect::Records,
        schema: schema::<arguments::Incident>,
        run: incident,
    },
];

impl Tool {
    pub fn listing(&self) -> rmcp::model::Tool {
        let hints = ToolAnnotations::new().read_only(self.effect == Effect::Reads);
        let hints =
            if self.effect == Effect::Records { hints.destructive(false).open_world(false) } else { hints };
        rmcp::model::Tool::new(self.name, self.description, (self.schema)()).with_annotations(hints)
    }
}

/// The hook announces a call by its host, tool and role. While a host asks for permission, another window's
/// call could take the place of one that names no role.
fn require_known_window(context: &Context) -> Result<()> {
    let is_named = context.caller.role.is_some() || context.caller.launch_role.is_some();
    if is_named || ops::outline::outline(context).map_or(true, |outline| outline.open_roles.len() < 2) {
        return Ok(());
    }
    Err(Error::usage("several windows have roles, and this call does not say which it is from")
        .hint("Repeat it with `role` set to this window's role."))
}

fn report<T: Serialize>(context: &Context, outcome: Outcome<T>) -> Value {
    let mut report = outcome.report(context.dry_run);
    shorten(&mut report);
    report
}

/// Leaves out what is empty, and announces each cut.
fn shorten(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !(field.is_null() || *field == "" || *field == json!([])));
            fields.iter_mut().filter(|(key, _)| *key != "constraints").for_each(|(_, field)| shorten(field));
        }
        Value::Array(items) => {
            let more = items.len().saturating_sub(MOST_LISTED);
            items.truncate(MOST_LISTED);
            items.iter_mut().for_each(shorten);
            items.extend((more > 0).then(|| format!("and {more} more").into()));
        }
        Value::String(whole) => *whole = text::clip(whole, LONGEST_TEXT).into_owned(),
        _ => {}
    }
}

/// A list under a key, so that warnings can stand beside it.
fn listed<T: Serialize>(context: &Context, key: &str, outcome: Outcome<Vec<T>>) -> Value {
    report(context, outcome.map(|items| json!({ key: items })))
}

fn status(context: &Context, arguments: Value) -> Result<Value> {
    parse::<arguments::Nothing>(arguments)?;
    Ok(report(context, ops::status::status(context)?))
}

fn resume(context: &Context, arguments: Value) -> Result<Value> {
    parse::<arguments::Nothing>(arguments)?;
    // The prompt says all the rest.
    let brief =
        |it: ops::resume::Resume| json!({ "role": it.role, "allowed": it.allowed, "prompt": it.prompt });
    Ok(report(context, ops::resume::resume(context, None)?.map(brief)))
}

/// As `freeze --from` reads JSON, so that a key or a shape that is not in the schema loses no text.
fn intake(context: &Context, said: Value, needs_next: bool) -> Result<Intake> {
    const NAME: &str = "the arguments";
    require_known_window(context)?;
    let bytes = environment::read_within(NAME, said.to_string().as_bytes(), crate::cli::INPUT_MEGABYTES)?;
    ops::freeze::read_only_copy(context, NAME, &text::decode(NAME, bytes)?, needs_next)
}

/// The prompt is for another window, so this one only learns how the user gets it.
fn frozen(context: &Context, outcome: Outcome<Frozen>) -> Value {
    let next = outcome.value.resume.as_ref().map(|resume| format!("handoff resume {} --copy", resume.role));
    let mut report = report(context, outcome.map(|frozen| Frozen { prompt: None, ..frozen }));
    if let Some(command) = next {
        report["user_resumes_with"] = command.into();
    }
    report
}

fn gate(context: &Context, arguments: Value) -> Result<Value> {
    let arguments::Gate { paths, command } = parse(arguments)?;
    let question = match (command.filter(|command| !command.is_empty()), paths.is_empty()) {
        (None, true) => Question::Any,
        (None, false) => Question::Paths(paths),
        (Some(command), true) => Question::Command(command),
        (Some(_), false) => {
            return Err(Error::usage("both `paths` and `command` are given").hint("Ask about one."));
        }
    };
    Ok(report(context, ops::gate::gate(context, &question)?))
}

fn search(context: &Context, arguments: Value) -> Result<Value> {
    let arguments::Search { words, limit } = parse(arguments)?;
    Ok(listed(context, "results", ops::search::search(context, &words, limit.unwrap_or(10))?))
}

fn task(context: &Context, arguments: Value) -> Result<Value> {
    let arguments::Task { action, id, title, owner, status, next, description, after, not_after } =
        parse(arguments)?;
    let (id, changes) =
        (required("id", id), Changes { title, status, owner, next, description, after, not_after });
    if !matches!(action, TaskAction::List | TaskAction::Ready | TaskAction::Show) {
        require_known_window(context)?;
    }
    let shown = match action {
        TaskAction::List | TaskAction::Ready => {
            let filter =
                Filter { ready: action == TaskAction::Ready, all: false, owner: changes.owner, status };
            return Ok(listed(context, "tasks", ops::task::list(context, &filter)?));
        }
        TaskAction::Show => ops::task::show(context, &id?),
        TaskAction::Add => ops::task::add(context, &changes),
        TaskAction::Set => ops::task::set(context, &id?, &changes),
        TaskAction::Claim => ops::task::claim(context, &id?),
        TaskAction::Close => ops::task::close(context, &id?),
    };
    Ok(report(context, shown?))
}

fn incident(context: &Context, arguments: Value) -> Result<Value> {
    let arguments::Incident { action, id, intended, actual, summary, since } = parse(arguments)?;
    let id = required("id", id);
    let resolution = match action {
        IncidentAction::Open => {
            let (intended, actual) = (required("intended", intended)?, required("actual", actual)?);
            let said = Report { intended, actual, summary: required("summary", summary)?, since };
            return Ok(report(context, ops::incident::open(context, &said)?));
        }
        IncidentAction::List => {
            let mut all = ops::incident::list(context)?;
            all.value.iter_mut().for_each(|shown| (shown.text, shown.recovery) = Default::default());
            all.value.sort_by_key(|shown| !shown.open);
            return Ok(listed(context, "incidents", all));
        }
        IncidentAction::Show => return Ok(report(context, ops::incident::show(context, &id?)?)),
        IncidentAction::Adopt => Resolution::Adopted,
        IncidentAction::Correct => Resolution::Corrected,
    };
    require_known_window(context)?;
    Ok(report(context, ops::incident::resolve(context, &id?, resolution, None)?))
}
