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
    /// File names or revisions, none of which is an option.
    Names,
    Numbers,
    /// Lines that begin with a number and a colon, as from `grep -n`.
    Numbered,
    Unknown,
}

const PRINT_NAMES: &str = "pwd ls which dirname basename realpath readlink wc nproc whoami mktemp";
const GIT_PRINTS_NAMES: &str = "merge-base ls-files describe symbolic-ref";
const GIT_NAME_FLAGS: &str =
    "--name-only --show-current --show-toplevel --abbrev-ref --short --verify --count";

impl Stream {
    pub fn hides_flag(&self) -> bool {
        !matches!(self, Self::Names | Self::Numbers)
    }

    pub fn printed_by(program: &str, words: &[Word], input: &Self) -> Self {
        let has = |flags| words.iter().any(|word| listed(flags, &word.text));
        let spells_option =
            |word: &Word| word.text == "--" || (program == "basename" && word.text.contains("/-"));
        let names = match (program, words) {
            ("cat", []) if *input != Self::Terminal => return input.clone(),
            ("npm" | "pnpm" | "brew" | "go" | "rustc", [verb, rest @ ..]) => {
                listed("root prefix --prefix env --print", &verb.text) && rest.len() <= 1 && !has("GOFLAGS")
            }
            ("command", _) => has("-v"),
            ("cut", _) if *input == Self::Numbered && has("-d:") && has("-f1") && words.len() == 2 => {
                return Self::Numbers;
            }
            _ if prints_numbers(program, words, input) => return Self::Numbers,
            ("git", [verb, rest @ ..]) if listed("rev-list log", &verb.text) => {
                let args = Args::parse(rest, "-n");
                let hashes =
                    verb.text == "rev-list" || has("--format=%h --format=%H --pretty=%h --pretty=%H");
                hashes && args.only("--format --pretty --reverse --all --max-parents -0 -1 -2 -3 -4 -5", "-n")
            }
            ("find", _) => !has("-printf -exec -execdir"),
            ("fd" | "fdfind", _) => !Args::parse(words, "").has("-x -X --exec --exec-batch --format"),
            ("git", [verb, rest @ ..]) => {
                listed(GIT_PRINTS_NAMES, &verb.text)
                    || (verb.text == "rev-parse" || has(GIT_NAME_FLAGS))
                        && Args::parse(rest, "").only(GIT_NAME_FLAGS, "--cached --staged --diff-filter -z")
            }
            ("grep" | "rg", _) => {
                let args = Args::parse(words, "-m -e -f -g -t -r");
                let one_file = matches!(args.operands[..], [_, file] if file.exact().is_some());
                if program == "grep" && one_file && args.has("-n") && args.only("-n -i -E -F -w", "-m") {
                    return Self::Numbered;
                }
                (args.has_exactly("-l --files --files-with-matches") && !args.has("--label"))
                    || (*input == Self::Names && args.operands.len() == 1 && args.only("-v -i -E -F", ""))
            }
            ("head" | "tail" | "sort" | "uniq", _) => {
                let args = Args::parse(words, "-n -k");
                let kept = matches!(input, Self::Names | Self::Numbers | Self::Numbered);
                let whole_lines = args.operands.is_empty() && !args.has("-c --bytes --count");
                return if kept && whole_lines { input.clone() } else { Self::Unknown };
            }
            ("date", [format]) => {
                format.text.starts_with("+%")
                    && ![" -", "%n", "%t"].iter().any(|gap| format.text.contains(gap))
            }
            _ => listed(PRINT_NAMES, program) && !words.iter().any(spells_option),
        };
        if names { Self::Names } else { Self::Unknown }
    }
}

fn prints_numbers(program: &str, words: &[Word], input: &Stream) -> bool {
    let texts: Vec<_> =
        words.iter().map(|word| word.sample.as_ref().unwrap_or(&word.text).as_str()).collect();
    match (program, &texts[..]) {
        ("wc", ["-l" | "-c" | "-w" | "-m"])
        | ("nproc", [])
        | ("date", ["+%s" | "+%s%N"] | ["-u", "+%s"] | ["-d" | "-r", _, "+%s"])
        | (
            "stat",
            ["-c", "%s" | "%Y", _] | ["-f", "%z" | "%m", _] | ["-c%s" | "-c%Y" | "-f%z" | "-f%m", _],
        )
        | ("git", ["rev-list", "--count", _]) => true,
        ("seq", _) => texts.iter().all(|text| text.parse::<u64>().is_ok()),
        ("tr", ["-d", _]) => *input == Stream::Numbers,
        ("grep", _) => {
            let args = Args::parse(words, "");
            let is_one =
                args.operands.len() <= 2 && args.operands.iter().all(|it| !it.splits && it.pattern.is_none());
            is_one && args.has_exactly("-c") && args.only("-c -i -v -E -F -w", "")
        }
        _ => false,
    }
}
