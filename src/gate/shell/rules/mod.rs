//! What each known program does with its arguments. A program with no rule is opaque.

mod awk;
mod cloud;
mod files;
pub mod find;
mod git;
mod network;
pub mod powershell;
mod queries;
mod readers;
mod sed;
mod system;
mod toolchains;

use super::Effect;
use super::args::{Args, listed};
use super::stream::Stream;
use super::target::Writes;
use super::word::Word;

pub const TABLES: [&[Rule]; 12] = [
    readers::RULES,
    git::RULES,
    sed::RULES,
    find::RULES,
    awk::RULES,
    files::RULES,
    network::RULES,
    queries::RULES,
    powershell::RULES,
    toolchains::RULES,
    cloud::RULES,
    system::RULES,
];

pub struct Rule {
    pub programs: &'static str,
    /// Why a call that is not a read is not one.
    pub reason: &'static str,
    check: Check,
    /// Commands and what they must be classified as.
    #[cfg(test)]
    pub examples: &'static [(&'static str, &'static str)],
}

#[derive(Clone, Copy)]
enum Check {
    /// No argument makes it do more than read.
    Reads,
    Filter(Filter),
    Query(queries::Query),
    With(fn(&Call) -> Effect),
}

/// A program that reads, unless it is given certain options or too many operands.
#[derive(Clone, Copy)]
struct Filter {
    valued: &'static str,
    /// Options that make it opaque.
    unless: &'static str,
    /// Options whose value is a file that it writes. They are among `valued` too.
    outputs: &'static str,
    /// The operands after this many are files that it writes.
    inputs: usize,
}

const FILTER: Filter = Filter { valued: "", unless: "", outputs: "", inputs: usize::MAX };

#[cfg_attr(not(test), expect(unused_variables, reason = "only tests run the examples"))]
const fn rule(
    programs: &'static str,
    reason: &'static str,
    check: Check,
    examples: &'static [(&'static str, &'static str)],
) -> Rule {
    Rule {
        programs,
        reason,
        check,
        #[cfg(test)]
        examples,
    }
}

/// One program with its arguments, as a rule sees it.
struct Call<'a> {
    program: &'a str,
    words: &'a [Word],
    input: &'a Stream,
    reason: &'static str,
}

impl<'a> Call<'a> {
    fn args(&self, valued: &str) -> Args<'a> {
        Args::parse(self.words, valued)
    }

    fn opaque(&self) -> Effect {
        Effect::Opaque { reason: self.reason }
    }

    fn read_if(&self, reads: bool) -> Effect {
        if reads { Effect::Read } else { self.opaque() }
    }

    fn writes(&self, writes: Writes) -> Effect {
        writes.effect(self.reason)
    }

    fn writes_unseen(&self) -> Effect {
        self.writes(Writes::default().and_unseen(true))
    }

    /// `writes`, if nothing else is in doubt. Targets that do show are kept either way.
    fn unless(&self, doubt: bool, args: &Args, writes: Writes) -> Effect {
        match self.writes(writes) {
            Effect::Read if doubt => self.opaque(),
            Effect::Read if args.unsure => Effect::Opaque {
                reason: "has an argument that is not known until it runs and could be an option",
            },
            Effect::Write { targets, complete, reason } => {
                Effect::Write { targets, complete: complete && !doubt && !args.unsure, reason }
            }
            other => other,
        }
    }
}

fn rule_for(program: &str) -> Option<&'static Rule> {
    TABLES.iter().flat_map(|table| table.iter()).find(|rule| listed(rule.programs, program))
}

pub fn is_known(program: &str) -> bool {
    rule_for(powershell::canonical(program).unwrap_or(program)).is_some()
}

pub fn judge(program: &str, words: &[Word], input: &Stream) -> Effect {
    let program = powershell::canonical(program).unwrap_or(program);
    let asks = matches!(words, [only] if matches!(only.exact(), Some("--version" | "--help")));
    let Some(rule) = rule_for(program) else {
        return Effect::Opaque { reason: "is not a program known to only read" };
    };
    let call = Call { program, words, input, reason: rule.reason };
    match rule.check {
        _ if asks => Effect::Read,
        Check::Reads => Effect::Read,
        Check::Filter(filter) => filter.judge(&call),
        Check::Query(query) => query.judge(&call),
        Check::With(check) => check(&call),
    }
}

/// Whether a program reads and starts no other, for callers that do not follow what it starts.
pub fn only_reads(program: &str, words: &[Word]) -> bool {
    judge(program, words, &Stream::Unknown) == Effect::Read && find::commands(program, words).is_empty()
}

impl Filter {
    fn judge(&self, call: &Call) -> Effect {
        let args = call.args(self.valued);
        let extra = args.operands.iter().copied().skip(self.inputs).filter(|word| word.text != "-");
        let several = |word: &&Word| word.splits || word.pattern.is_some();
        let spills = self.inputs != usize::MAX && args.operands.iter().any(several);
        let writes =
            Writes::of(args.values(self.outputs).filter(|word| word.text != "-").chain(extra), false);
        call.unless(args.has(self.unless) || args.lacks_value(self.outputs) || spills, &args, writes)
    }
}
