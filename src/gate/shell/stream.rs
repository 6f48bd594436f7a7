//! What is known about a command's input or output.

use std::rc::Rc;

use super::args::{Args, listed};
use super::word::Word;

#[derive(Clone, Debug, PartialEq)]
pub enum Stream {
    Terminal,
    /// A here-document. It is not `exact` if the shell expands parts of it.
    Text {
        text: Rc<str>,
        exact: bool,
    },
    /// File names, revisions or numbers, none of which is an option.
    Names,
    Unknown,
}

const PRINT_NAMES: &str = "pwd ls which dirname basename realpath readlink wc nproc whoami mktemp";
const GIT_PRINTS_NAMES: &str = "merge-base ls-files describe symbolic-ref";
const GIT_NAME_FLAGS: &str =
    "--name-only --show-current --show-toplevel --abbrev-ref --short --verify --count";

impl Stream {
    pub fn printed_by(program: &str, words: &[Word], input: &Self) -> Self {
        let has = |flags| words.iter().any(|word| listed(flags, &word.text));
        let names = match (program, words) {
            ("cat", []) if *input != Self::Terminal => return input.clone(),
            ("find", _) => !has("-printf -exec -execdir"),
            ("fd" | "fdfind", _) => !Args::parse(words, "").has("-x -X --exec --exec-batch --format"),
            ("git", [verb, rest @ ..]) => {
                listed(GIT_PRINTS_NAMES, &verb.text)
                    || (verb.text == "rev-parse" || has(GIT_NAME_FLAGS))
                        && Args::parse(rest, "").only(GIT_NAME_FLAGS, "--cached --staged --diff-filter -z")
            }
            ("grep" | "rg", _) => {
                let args = Args::parse(words, "");
                args.has("-l --files --files-with-matches")
                    || (*input == Self::Names && args.operands.len() == 1 && args.only("-v -i -E -F", ""))
            }
            ("head" | "tail" | "sort" | "uniq", _) => {
                let args = Args::parse(words, "-n -k");
                *input == Self::Names && args.operands.is_empty() && !args.has("-c --bytes")
            }
            ("date", [format]) => format.text.starts_with("+%") && !format.text.contains(" -"),
            ("seq", _) => words.iter().all(|word| word.text.parse::<u64>().is_ok()),
            _ => listed(PRINT_NAMES, program) && !words.iter().any(|word| word.text == "--"),
        };
        if names { Self::Names } else { Self::Unknown }
    }
}
