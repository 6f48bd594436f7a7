//! One simple command: peels the programs that only start another, and judges what is left.

use super::args::{Args, listed};
use super::environment::assignment;
use super::rules::{self, find};
use super::simulation::Shell;
use super::state::{Flow, State};
use super::stream::Stream;
use super::word::Word;
use super::{Effect, powershell, starts_with};

const SYSTEM_DIRS: &str = "/bin /sbin /usr/bin /usr/sbin /usr/local/bin /opt/homebrew/bin";
const HIDDEN_CODE: Effect = Effect::Opaque { reason: "runs code that the command does not show" };

/// A program that runs the rest of its arguments.
struct Wrapper {
    names: &'static str,
    switches: &'static str,
    valued: &'static str,
    /// Operands of its own before the command.
    operands: usize,
}

const fn wrapper(names: &'static str, switches: &'static str, valued: &'static str) -> Wrapper {
    Wrapper { names, switches, valued, operands: 0 }
}

const WRAPPERS: &[Wrapper] = &[
    wrapper("command builtin", "-p", ""),
    wrapper("exec nohup setsid busybox noglob", "", ""),
    wrapper("time", "-p -v -l --verbose", "-f --format"),
    wrapper("nice", "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9", "-n --adjustment"),
    wrapper("ionice", "-t", "-c -n"),
    wrapper("stdbuf", "", "-i -o -e --input --output --error"),
    wrapper("sudo doas", "-n -E -H", "-u -g --user"),
    wrapper("env", "-i -0 --ignore-environment --null", "-u --unset -C --chdir"),
    wrapper("watch", "-d -t -c -e -g --differences --no-title --color", "-n --interval"),
    wrapper(
        "xargs",
        "-0 -r -t -x -i --null --no-run-if-empty --verbose --replace",
        "-I -n -L -P -d -s -a -E --max-args --max-procs --delimiter --arg-file",
    ),
    Wrapper {
        operands: 1,
        ..wrapper("timeout gtimeout", "-v --foreground --preserve-status", "-k -s --kill-after --signal")
    },
];

fn is_wrapper(name: &str) -> bool {
    WRAPPERS.iter().any(|wrapper| listed(wrapper.names, name))
}

/// The name that rules know a program by. Any other file of that name could do anything.
fn program(word: &Word) -> Option<&str> {
    let text = word.exact()?;
    let name = match text.rsplit_once('/') {
        None => text,
        Some((_, "handoff")) if text.starts_with('/') || word.in_home => "handoff",
        Some((dir, name)) if listed(SYSTEM_DIRS, dir) => name,
        Some(_) => return None,
    };
    Some(name.strip_suffix(".exe").unwrap_or(name))
}

impl Shell<'_> {
    pub fn run(&mut self, words: &[Word], state: &State, input: &Stream) -> Flow {
        let cost = words.iter().map(|word| word.text.len() + 32).sum();
        let flow = self.spend(cost).then(|| self.nested(|shell| shell.dispatch(words, state, input)));
        flow.flatten().flatten().unwrap_or_else(|| Flow::from(state))
    }

    /// `None` when the command leaves the shell as it was.
    fn dispatch(&mut self, words: &[Word], state: &State, input: &Stream) -> Option<Flow> {
        let (first, rest) = words.split_first()?;
        let name = program(first);
        if name == Some("handoff") {
            self.handoff(words, state);
            return None;
        }
        if name.is_some_and(|name| !is_wrapper(name) && rules::powershell::hides_code(name, rest)) {
            self.record(words, Effect::Opaque { reason: "would run more commands in PowerShell" }, state);
        }
        if let Some(flow) = name.and_then(|name| self.builtin(name, words, state, input)) {
            return Some(flow);
        }
        if self.is_users_read(words) {
            self.record(words, Effect::Read, state);
            return None;
        }
        let Some(name) = name else {
            self.record(words, HIDDEN_CODE, state);
            return None;
        };
        if let Some(wrapper) = WRAPPERS.iter().find(|wrapper| listed(wrapper.names, name))
            && let (args, command) = Args::leading(rest, wrapper.valued)
            && args.only(wrapper.switches, wrapper.valued)
            && let Some((own, command @ [_, ..])) = command.split_at_checked(wrapper.operands)
            && !own.iter().any(|word| word.splits)
        {
            if matches!(name, "command" | "builtin" | "time") && name == first.text {
                return Some(self.run(command, state, input));
            }
            let output = self.scoped(|shell| shell.wrapped(name, &args, command, state, input));
            return Some(Flow { output, ..Flow::from(state) });
        }
        match name {
            "eval" => return self.joined(words, rest, state, input),
            "sh" | "bash" | "zsh" | "dash" | "ksh" | "ash" if self.subshell(rest, state, input) => {
                return None;
            }
            "pwsh" | "powershell" => {
                let script = rules::powershell::script(rest).unwrap_or_default();
                if matches!(script, [only] if only.exact().is_some_and(powershell::only_reads)) {
                    self.record(words, Effect::Read, state);
                    return None;
                } else if rules::powershell::splits_alike(script) {
                    self.joined(words, script, &state.without_variables(), input);
                    return None;
                }
            }
            "source" | "." => {
                self.record(words, HIDDEN_CODE, state);
                self.env_cleared = true;
                return Some(Flow::from(&state.without_variables()));
            }
            _ => {}
        }
        self.record(words, rules::judge(name, rest, input), state);
        for (command, elsewhere) in find::commands(name, rest) {
            let mut state = state.clone();
            state.dirs.lost |= elsewhere;
            self.scoped(|shell| shell.run(&command, &state, &Stream::Unknown));
        }
        Some(Flow { output: Stream::printed_by(name, rest, input), ..Flow::from(state) })
    }

    fn is_users_read(&self, words: &[Word]) -> bool {
        !self.options.read_commands.is_empty() && {
            let known: Vec<_> = words.iter().map_while(Word::exact).map(String::from).collect();
            self.options.read_commands.iter().any(|prefix| starts_with(&known, prefix))
        }
    }

    /// One part for each directory that it may run in.
    fn handoff(&mut self, words: &[Word], state: &State) {
        for dir in state.dirs.candidates.iter() {
            let size =
                self.env.iter().map(|(name, value)| 50 + name.len() + value.as_ref().map_or(0, String::len));
            if !self.spend(size.sum()) {
                return;
            }
            let effect = Effect::Handoff {
                args: words[1..].iter().map(|word| word.exact().map(String::from)).collect(),
                env: self.env.clone(),
                env_cleared: self.env_cleared,
                dir: (!dir.is_empty()).then(|| dir.clone()),
            };
            self.record(words, effect, state);
        }
    }

    fn wrapped(
        &mut self,
        name: &str,
        args: &Args,
        mut command: &[Word],
        state: &State,
        input: &Stream,
    ) -> Stream {
        let mut state = state.clone();
        match name {
            "env" | "sudo" | "doas" => {
                self.env_cleared |= name != "env" || args.has("-i --ignore-environment -u --unset");
                for dir in args.values("-C --chdir") {
                    state.dirs = state.dirs.enter(dir);
                }
                while let [word, rest @ ..] = command {
                    match assignment(word) {
                        Some((name, value)) if !word.splits => self.note_variable(name, value.exact()),
                        None if word.text == "-" => self.env_cleared = true,
                        _ => break,
                    }
                    command = rest;
                }
            }
            "watch" => {
                self.joined(command, command, &state.without_variables(), &Stream::Unknown);
                return Stream::Unknown;
            }
            "xargs" => {
                let hides_flag = input.hides_flag() || args.has("-a --arg-file");
                let marker = args.values("-I --replace").last().map(|word| word.text.as_str());
                let command = match marker.or(args.has("-i --replace").then_some("{}")) {
                    Some(marker) => find::substitute(command, marker, &Word::unknown(marker, hides_flag)),
                    None => [command, &[Word { splits: true, ..Word::unknown("…", hides_flag) }]].concat(),
                };
                return self.run(&command, &state, &Stream::Unknown).output;
            }
            _ => {}
        }
        self.run(command, &state, input).output
    }

    /// Runs words that are joined by spaces and then read as a script.
    fn joined(&mut self, words: &[Word], script: &[Word], state: &State, input: &Stream) -> Option<Flow> {
        let Some(script) = script.iter().map(Word::exact).collect::<Option<Vec<_>>>() else {
            self.record(words, HIDDEN_CODE, state);
            self.env_cleared = true;
            return Some(Flow::from(&state.without_variables()));
        };
        Some(self.script(&script.join(" "), state, input))
    }

    /// Follows `sh -c SCRIPT` and `sh <<EOF`. False if the script does not show.
    fn subshell(&mut self, words: &[Word], state: &State, input: &Stream) -> bool {
        let (args, operands) = Args::leading(words, "-o");
        if !args.only("-c -l -e -u -x -v --login --noprofile --norc", "-o")
            || !args.values("-o").all(|option| listed("pipefail errexit nounset", &option.text))
        {
            return false;
        }
        let (script, input) = match (operands.first(), input) {
            (Some(word), _) if args.has("-c") => (word.exact(), input),
            (None, Stream::Text { text, exact: true }) => (Some(&**text), &Stream::Unknown),
            _ => return false,
        };
        script
            .map(|script| self.scoped(|shell| shell.script(script, &state.without_variables(), input)))
            .is_some()
    }
}
