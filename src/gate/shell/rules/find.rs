//! `find` and `fd`: what they delete or write, and the commands that they run.

use super::{Args, Call, Check, Rule, rule};
use crate::gate::shell::Effect;
use crate::gate::shell::args::listed;
use crate::gate::shell::target::{Writes, escaped, join};
use crate::gate::shell::word::Word;

pub const RULES: &[Rule] = &[
    rule(
        "find gfind",
        "deletes or writes files",
        Check::With(find),
        &[
            ("find . \\( -name -delete -o -name \"$x\" \\) -type f -print0", "read"),
            ("find src -name '*.rs' -exec grep -l a {} + -exec sed -n 1p {} \\;", "read read read"),
            ("find a -name '*.pyc' -delete", "write glob:a/**/*.pyc"),
            ("find a ! -name keep -delete", "write tree:glob:a/**"),
            ("find . -name '*.md' -exec rm {} \\;", "read write glob:**/*.md"),
            ("find . -fprint out", "write out"),
            ("find . $more", "opaque"),
        ],
    ),
    rule(
        "fd fdfind",
        "has an option that runs another program",
        Check::With(|call| {
            let args = Args::parse(&call.words[..fd_exec(call.words)], "-e -t -E -d -S -c -j -o");
            call.unless(args.has("-x -X --exec --exec-batch"), &args, Writes::default())
        }),
        &[
            ("fd -e rs -tx a", "read"),
            ("fd a -x wc -l", "read read"),
            ("fd a -X rm", "read write ?"),
            ("fd -Hx rm", "opaque"),
        ],
    ),
];

const RUNS: &str = "-exec -execdir -ok -okdir";
const WRITES: &str = "-fprint -fprint0 -fprintf -fls";
const VALUED: &str = "-name -iname -path -ipath -wholename -regex -iregex -type -newer -newermt -mtime -mmin -size \
    -maxdepth -mindepth -user -group -perm -printf";

const MAX_NAME_BYTES: usize = 255;
/// Past these sizes, a command is judged once, for matches that are not known.
const MAX_ROOTS: usize = 8;
const MAX_BYTES: usize = 2048;

#[derive(Default)]
struct Expression<'w> {
    roots: &'w [Word],
    names: Vec<&'w Word>,
    /// With `-o` or `!`, a name no longer limits what matches.
    branches: bool,
    deletes: bool,
    unsure: bool,
    outputs: Vec<&'w Word>,
    commands: Vec<(&'w [Word], bool)>,
}

impl<'w> Expression<'w> {
    fn parse(words: &'w [Word]) -> Self {
        let words = &words[words.iter().take_while(|word| listed("-H -L -P -E", &word.text)).count()..];
        let count = words.iter().take_while(|word| !word.text.starts_with(['-', '(', '!'])).count();
        let (roots, mut rest) = words.split_at(count);
        let mut found = Self { roots, unsure: roots.iter().any(|root| root.hides_flag), ..Self::default() };
        while let [word, tail @ ..] = rest {
            let name = word.text.as_str();
            let mut taken = 0;
            if listed(RUNS, name) {
                let ends = |at: &usize| {
                    tail[*at].text == ";" || (tail[*at].text == "+" && *at > 0 && tail[at - 1].text == "{}")
                };
                taken = (0..tail.len()).find(ends).unwrap_or(tail.len());
                found.unsure |= tail[..taken].iter().any(|word| word.splits && word.hides_flag);
                found.commands.push((&tail[..taken], name.ends_with("dir")));
            } else if let (Some(value), true) = (tail.first(), listed(VALUED, name) || listed(WRITES, name)) {
                taken = 1;
                found.unsure |= value.splits && value.hides_flag;
                found.names.extend((name == "-name").then_some(value));
                found.outputs.extend(listed(WRITES, name).then_some(value));
            }
            found.unsure |= word.hides_flag;
            found.deletes |= name == "-delete";
            found.branches |= listed("-o -or ! -not ,", name);
            rest = &tail[taken..];
        }
        found
    }

    fn name(&self) -> Option<&str> {
        self.names
            .first()
            .filter(|name| !self.branches && name.unknown_from.is_none() && name.text.len() <= MAX_NAME_BYTES)
            .map(|name| &*name.text)
    }

    /// A pattern for the matches under each root.
    fn matches(&self) -> Vec<Word> {
        let below = self.name().map_or("**".into(), |name| format!("**/{name}"));
        let under = |root: &Word| {
            let dir = root.pattern.clone().unwrap_or_else(|| escaped(&root.text));
            Word {
                unknown_from: root.unknown_from.map(|_| 0),
                in_home: root.in_home,
                ..Word::glob(&join(&dir, &below))
            }
        };
        if self.roots.is_empty() { vec![Word::glob(&below)] } else { self.roots.iter().map(under).collect() }
    }
}

fn find(call: &Call) -> Effect {
    let expression = Expression::parse(call.words);
    let mut writes = Writes::of(expression.outputs.iter().copied(), false);
    if expression.deletes {
        expression.matches().iter().for_each(|word| writes.add(word, expression.name().is_none()));
    }
    call.unless(false, &Args { unsure: expression.unsure, ..Args::default() }, writes)
}

fn fd_exec(words: &[Word]) -> usize {
    words.iter().position(|word| listed("-x -X --exec --exec-batch", &word.text)).unwrap_or(words.len())
}

/// The commands that a search runs on its matches, and whether each runs in the match's directory.
pub fn commands(program: &str, words: &[Word]) -> Vec<(Vec<Word>, bool)> {
    match program {
        "find" | "gfind" => {
            let expression = Expression::parse(words);
            let bytes: usize = words.iter().map(|word| word.text.len() + 1).sum();
            let small = expression.roots.len() <= MAX_ROOTS && bytes <= MAX_BYTES;
            let matches = if small { expression.matches() } else { vec![Word::unknown("{}", false)] };
            let each = |&(command, elsewhere): &(&[Word], bool)| {
                matches.iter().map(|found| (substitute(command, "{}", found), elsewhere)).collect::<Vec<_>>()
            };
            expression.commands.iter().flat_map(each).collect()
        }
        "fd" | "fdfind" => {
            let Some(command) = words.get(fd_exec(words) + 1..) else { return Vec::new() };
            let found = Word::unknown("{}", false);
            let mut command = substitute(command, "{", &found);
            // After `;` come more of fd's own options.
            if command.iter().any(|word| word.text == ";") {
                command.clear();
            }
            command.push(found);
            vec![(command, false)]
        }
        _ => Vec::new(),
    }
}

/// A command with `value` in place of a marker. A word that merely holds the marker is not known.
pub fn substitute(command: &[Word], marker: &str, value: &Word) -> Vec<Word> {
    let replace = |word: &Word| match word.text.find(marker) {
        None => word.clone(),
        Some(_) if word.text == marker => value.clone(),
        Some(at) => Word {
            unknown_from: Some(at.min(word.known_prefix().len())),
            hides_flag: word.hides_flag || word.text.starts_with('-') || (at == 0 && value.hides_flag),
            sample: None,
            ..word.clone()
        },
    };
    command.iter().map(replace).collect()
}
