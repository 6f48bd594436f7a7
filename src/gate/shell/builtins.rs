//! Commands that change the shell itself.

use super::Effect;
use super::args::{Args, listed};
use super::environment::assignment;
use super::simulation::Shell;
use super::state::{Dirs, Flow, State};
use super::stream::Stream;
use super::word::{Atom, NUMBER, Word, unknown_atoms};

const SAFE_SHELL_OPTIONS: &str = "errexit nounset pipefail xtrace verbose noclobber errtrace globstar nullglob \
    dotglob extglob nocaseglob nocasematch failglob";

impl Shell<'_> {
    /// `None` if the program is not such a command.
    pub fn builtin(&mut self, name: &str, words: &[Word], state: &State, input: &Stream) -> Option<Flow> {
        let rest = &words[1..];
        let mut flow = Flow::from(state);
        let mut understood = true;
        match name {
            "cd" | "pushd" | "Set-Location" | "Push-Location" => {
                let home = Word::literal(if name == "cd" { "~" } else { "-" });
                let dir = rest.iter().find(|word| word.text == "-" || !word.text.starts_with('-'));
                flow.ok.dirs = state.dirs.enter(dir.unwrap_or(&home));
            }
            "popd" | "Pop-Location" => flow.ok.dirs = Dirs::default().lose(),
            "exit" => {
                understood = rest.iter().all(Word::is_count);
                (flow.ok.ended, flow.failed.ended) = (true, true);
            }
            "export" | "declare" | "typeset" | "local" | "readonly" | "unset" => {
                let args = Args::parse(rest, "");
                understood =
                    args.only("-p -x -r -a -A -g -v -f -F", "") || (name == "export" && !args.unsure);
                // A quoted value is expanded once more when it is given to an array.
                let expands_again = |word: &&Word| {
                    !word.source.split_once('=').is_some_and(|(_, value)| value.starts_with('('))
                        && assignment(word).is_some_and(|(_, value)| {
                            value.text.starts_with('(') || (args.has("-a -A") && value.exact().is_none())
                        })
                };
                understood &= !args.operands.iter().any(expands_again);
                self.env_cleared |= name == "unset" || !args.only("-p -r -a -A -g -x", "");
                for word in args.operands {
                    self.declare(name, word, &mut flow.ok);
                }
                flow.failed = flow.ok.clone();
            }
            "read" | "mapfile" | "readarray" => {
                let valued = if name == "read" { "-d -n -N -p -t -u" } else { "-d -n -s -u" };
                let args = Args::parse(rest, valued);
                understood = args.only("-r -s -a -t", valued);
                let value: Vec<_> = match input {
                    Stream::Numbers if !args.has("-u") => NUMBER.into(),
                    _ => unknown_atoms("…", input.hides_flag(), false).collect(),
                };
                for (index, word) in args.operands.iter().enumerate() {
                    self.note_variable(&word.text, None);
                    flow.ok.set(&word.text, (index == 0).then_some(&value));
                }
                flow.ok.set("REPLY", None);
                flow.failed = flow.ok.clone();
            }
            "set" | "shopt" => {
                let args = Args::parse(rest, "");
                understood = args.only("-e -u -x -v -o -E -C -s -p -q", "")
                    && (args.separator == Some(0)
                        || args.operands.iter().all(|word| {
                            listed(SAFE_SHELL_OPTIONS, &word.text) || listed("+e +u +x +v +o", &word.text)
                        }));
            }
            _ => return None,
        }
        let effect =
            if understood { Effect::Read } else { Effect::Opaque { reason: "changes how the shell works" } };
        self.record(words, effect, state);
        Some(flow)
    }

    fn declare(&mut self, builtin: &str, word: &Word, state: &mut State) {
        match assignment(word) {
            Some((name, value)) => {
                self.note_variable(name, value.exact());
                let plain =
                    value.exact().filter(|_| !value.in_home && matches!(builtin, "export" | "readonly"));
                let atoms: Option<Vec<_>> = plain.map(|text| text.chars().map(Atom::Quoted).collect());
                state.set(name, atoms.as_deref());
            }
            None if builtin == "export" && word.exact().is_some() => {}
            None => {
                if builtin != "unset" || word.exact().is_none_or(|name| name == "PATH" || name.contains('['))
                {
                    self.note_variable(&word.text, None);
                }
                state.set(&word.text, None);
            }
        }
    }
}
