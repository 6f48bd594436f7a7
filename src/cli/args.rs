//! The commands. Their doc comments are the help, the man page and the reference.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::{completions, control, freeze, incident, memory, resume, setup, task, team};
use crate::model::Mode;

/// Freeze, resume and gate several coding-agent windows on one repository
#[derive(Parser)]
#[command(
    name = "handoff",
    version,
    max_term_width = 110,
    after_help = "\
Examples:
  handoff demo                              see what it does, in a temporary folder
  handoff init                              set up this project
  handoff freeze --next 'Add the CSV route' save where the work stands
  handoff resume --copy                     copy a prompt for the next window

Exit codes: 0 done or allowed, 1 error, 2 usage, 3 refused or blocked."
)]
pub struct Cli {
    /// With none, `status`
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Act as this role
    #[arg(long, global = true, help_heading = "Global options")]
    pub role: Option<String>,
    /// Print the result as JSON
    #[arg(long, global = true, help_heading = "Global options")]
    pub json: bool,
    /// Show what would be written, and write nothing
    #[arg(long, global = true, help_heading = "Global options")]
    pub dry_run: bool,
    /// Count as a person without a terminal, as in a script
    #[arg(long, global = true, help_heading = "Global options")]
    pub yes: bool,
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true, help_heading = "Global options")]
    pub directory: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Set up this project
    #[command(after_help = "Examples:\n  handoff init\n  handoff init --team --dir docs/agents")]
    Init(setup::InitArgs),
    /// Save where the work stands, and print a prompt to resume it
    #[command(after_help = "\
Examples:
  handoff freeze --next 'Add the CSV route' --completed 'Wrote the parser'
  handoff freeze --to reviewer --next 'Review src/export.rs' --blocker 'No staging login'
  handoff freeze --to user --next 'Which columns may be exported?'
  handoff freeze --from freeze.yaml")]
    Freeze(Box<freeze::FreezeArgs>),
    /// Print the prompt for a new window; exit 3 if it may only read
    #[command(
        after_help = "Examples:\n  handoff resume\n  handoff resume reviewer --copy\n  handoff resume builder --launch claude"
    )]
    Resume(resume::ResumeArgs),
    /// Show what to do next, and where each role stands
    #[command(after_help = "Example:\n  handoff status --json")]
    Status,
    /// Show the live board, to keep open beside the agent windows
    #[command(after_help = "\
Keys: up and down select a role, c copies its prompt, enter opens its task,
p pauses, u unpauses, q quits. A tick after a freeze's age means that the
checks verified it.

Example:
  handoff watch")]
    Watch,
    /// Run the checks, then freeze as verified and close the task
    #[command(
        after_help = "Examples:\n  handoff done --completed 'CSV export works'\n  handoff done --to reviewer --next 'Review the export'\n  handoff done --mode build --next 'Build step 1 of the plan'"
    )]
    Done(Box<freeze::DoneArgs>),
    /// Say whether the caller may change things; exit 3 if not
    #[command(
        after_help = "Examples:\n  handoff gate --role reviewer --path src/main.rs\n  handoff gate --command 'git push'\n  handoff gate --staged"
    )]
    Gate(control::GateArgs),
    /// Close every role's gate
    #[command(after_help = "Example:\n  handoff pause --reason 'Deploy in progress'")]
    Pause {
        /// Why, for the status and the prompts
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        reason: Option<String>,
    },
    /// Lift a pause (a person only)
    #[command(after_help = "Example:\n  handoff unpause")]
    Unpause,
    /// Answer a role's request (a person only)
    #[command(after_help = "Example:\n  handoff answer 'Only the approved columns'")]
    Answer(control::AnswerArgs),
    /// List, add or drop the safety constraints that every prompt carries
    #[command(
        after_help = "Examples:\n  handoff constraint add 'Never touch the production database'\n  handoff constraint drop 1"
    )]
    Constraint {
        #[command(subcommand)]
        action: Option<control::ConstraintAction>,
    },
    /// Enter prep mode, in which only planning files may change
    #[command(after_help = "Example:\n  handoff prep --section docs/orders")]
    Prep {
        /// The piece of work to plan
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        section: Option<String>,
    },
    /// Set a role's mode (a person or the lead)
    #[command(after_help = "Example:\n  handoff mode builder prep")]
    Mode {
        /// The role whose mode to set
        #[arg(value_name = "ROLE")]
        name: String,
        /// The new mode
        #[arg(ignore_case = true)]
        mode: Mode,
    },
    /// Show the board, or allow or block a role
    #[command(after_help = "Examples:\n  handoff board\n  handoff board block builder")]
    Board {
        #[command(subcommand)]
        action: Option<team::BoardAction>,
    },
    /// List, add or remove roles
    #[command(
        after_help = "Examples:\n  handoff role add builder-2 --like builder\n  handoff role add docs --write 'docs/**' --charter 'Keep the manual current'"
    )]
    Role {
        #[command(subcommand)]
        action: Option<team::RoleAction>,
    },
    /// Put an address line on a prompt, so that other windows refuse it
    #[command(after_help = "Example:\n  handoff address reviewer 'Check the error paths'")]
    Address {
        /// The role that the prompt is for
        #[arg(value_name = "ROLE")]
        name: String,
        /// The prompt, or - for stdin
        #[arg(allow_hyphen_values = true)]
        text: Option<String>,
    },
    /// Give this agent window a role
    #[command(after_help = "Example:\n  handoff join builder")]
    Join {
        /// The role to take
        #[arg(value_name = "ROLE")]
        name: String,
        /// The freeze that the pasted prompt came from
        #[arg(long, value_name = "ID")]
        freeze: Option<String>,
    },
    /// Take a role away from its windows (a person only)
    #[command(after_help = "Example:\n  handoff release builder")]
    Release {
        /// The role to free
        #[arg(value_name = "ROLE")]
        name: String,
    },
    /// Record and resolve a prompt that the wrong window acted on
    #[command(
        after_help = "Examples:\n  handoff incident open --intended reviewer --actual builder --summary 'Wrong paste'\n  handoff incident resolve k3x9ab --adopt"
    )]
    Incident {
        #[command(subcommand)]
        action: Option<incident::Action>,
    },
    /// Add, list, claim and close tasks
    #[command(
        after_help = "Examples:\n  handoff task add 'Export as CSV' --owner builder\n  handoff task list --ready\n  handoff task claim k3x"
    )]
    Task {
        #[command(subcommand)]
        action: Option<task::Action>,
    },
    /// Append to the role's Notes
    #[command(after_help = "Example:\n  handoff note 'Streaming was slower than batching'")]
    Note {
        /// The note, or - for stdin
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Move the role's Notes to the archive
    #[command(after_help = "Example:\n  handoff rotate --role builder")]
    Rotate,
    /// Record a lesson, for the prompts that it bears on
    #[command(
        after_help = "Example:\n  handoff lesson add 'Quote every CSV field; Excel drops leading zeros'"
    )]
    Lesson {
        #[command(subcommand)]
        action: memory::LessonAction,
    },
    /// Search lessons, decisions, the archive and tasks
    #[command(after_help = "Example:\n  handoff search csv quoting")]
    Search {
        /// What to look for
        #[arg(required = true)]
        words: Vec<String>,
        /// How many results
        #[arg(short = 'n', long, default_value_t = 10, value_name = "N")]
        limit: usize,
    },
    /// Turn an existing handoff file into a freeze
    #[command(
        after_help = "Examples:\n  handoff import HANDOFF.md --dry-run\n  handoff import docs/PROGRESS.md --mirror"
    )]
    Import(freeze::ImportArgs),
    /// List this clone's operations, newest first
    #[command(after_help = "Example:\n  handoff log -n 5")]
    Log {
        /// How many operations
        #[arg(short = 'n', long, default_value_t = 20, value_name = "N")]
        limit: usize,
    },
    /// Show what an operation changed
    #[command(after_help = "Example:\n  handoff show 12")]
    Show {
        /// Its number in the log
        #[arg(value_name = "OP")]
        operation: u64,
    },
    /// Take back the latest operation (a person only)
    #[command(after_help = "Example:\n  handoff undo --dry-run")]
    Undo,
    /// Rebuild damaged or conflicted files; the stricter side wins
    #[command(after_help = "Example:\n  handoff repair")]
    Repair,
    /// Add hooks, a skill and instructions to agent hosts
    #[command(after_help = "Examples:\n  handoff install\n  handoff install claude codex --mcp --dry-run")]
    Install {
        /// claude, codex, gemini, copilot, opencode or cursor; by default, those found
        #[arg(value_name = "HOST")]
        hosts: Vec<String>,
        /// Also register the MCP server
        #[arg(long)]
        mcp: bool,
    },
    /// Take out what `install` added (a person only)
    #[command(after_help = "Example:\n  handoff uninstall codex")]
    Uninstall {
        /// By default, all that are installed
        #[arg(value_name = "HOST")]
        hosts: Vec<String>,
    },
    /// Check the files, and say what each host enforces here
    #[command(after_help = "Example:\n  handoff doctor")]
    Doctor,
    /// List, eject or check the templates of generated text
    #[command(after_help = "Examples:\n  handoff template eject resume\n  handoff template check")]
    Template {
        #[command(subcommand)]
        action: Option<setup::TemplateAction>,
    },
    /// Print one line for a status bar
    #[command(after_help = "Example:\n  handoff statusline --role builder")]
    Statusline,
    /// Play a freeze, a handover and a wrong paste in a temporary folder
    #[command(after_help = "Example:\n  handoff demo")]
    Demo,
    /// Print shell completions, which know this project's roles and tasks
    #[command(after_help = "\
Examples, each for the shell's start-up file:
  eval \"$(handoff completions bash)\"
  source <(handoff completions zsh)
  handoff completions fish | source")]
    Completions {
        /// The shell to complete in
        #[arg(value_parser = completions::shells())]
        shell: String,
    },
    /// Print the man page
    #[command(after_help = "Example:\n  handoff man > ~/.local/share/man/man1/handoff.1")]
    Man {
        /// Print the command reference as Markdown instead
        #[arg(long)]
        markdown: bool,
    },
    /// Print the JSON schema of handoff.toml
    #[command(after_help = "Example:\n  handoff schema > handoff.schema.json")]
    Schema,
    /// Serve MCP tools on stdio; `install --mcp` sets this up
    #[command(after_help = "\
Tools: status, resume, freeze, done, gate, task, search, incident.
With --role, the server acts only as that role.

Example:
  handoff mcp")]
    Mcp,
    /// Answer a host's hook; `install` sets this up
    #[command(after_help = "Example:\n  handoff hook claude PreToolUse < payload.json")]
    Hook {
        /// The host that sends the event
        host: String,
        /// The host's own name for the event
        event: String,
    },
}
