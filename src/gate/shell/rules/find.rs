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
            ("find . \\( -name a -o -name \"$x\" \\) -type f -print0", "read"),
            ("find src -name '*.rs' -exec grep -l a {} + -exec sed -n 1p {} \\;", "read read read"),
            ("find a -name '*.pyc' -delete", "write glob:a/**/*.pyc"),
            ("find a ! -name keep -delete", "write tree:glob:a/**"),
            ("find . -name '*.md' -exec rm {} \\;", "read write glob:**/*.md"),
            ("find . \\( -name a -o -iname b \\) -not -path './c/*' -delete", "write glob:**/a glob:**/b"),
            ("find . -path ./a -prune -o -name b -exec rm {} +", "read write glob:**/b"),
            ("find . -name a -o -type f -delete", "write tree:glob:**"),
            ("find . ! \\( -name a \\) -delete", "write tree:glob:**"),
            ("find . -path '*/cache/*' -delete", "write glob:**/cache/**"),
            ("find . -type d -empty -delete", "write ?"),
            ("find . -lname -path -delete", "opaque"),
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
    -maxdepth -mindepth -user -group -perm -printf -xtype";

const MAX_NAME_BYTES: usize = 255;
const MAX_PATTERNS: usize = 16;
/// Past these sizes, a command is judged once, for matches that are not known.
const MAX_ROOTS: usize = 8;
const MAX_BYTES: usize = 2048;

/// What the tests before an action say about the files that it gets.
#[derive(Clone, Default)]
enum Limit<'w> {
    #[default]
    None,
    /// Few files, picked by something other than a pattern, such as being empty.
    Unseen,
    /// One of these, each a name or else a whole path.
    Patterns(Vec<(&'w str, bool)>),
}

impl<'w> Limit<'w> {
    fn of(test: &str, value: Option<&'w Word>) -> Self {
        let pattern =
            value.filter(|value| value.unknown_from.is_none() && value.text.len() <= MAX_NAME_BYTES);
        match (test, pattern) {
            ("-name" | "-iname", Some(name)) => Self::Patterns(vec![(&name.text, true)]),
            ("-path" | "-ipath" | "-wholename", Some(path)) => Self::Patterns(vec![(&path.text, false)]),
            ("-type" | "-xtype", Some(kind)) if kind.text == "l" => Self::Unseen,
            ("-size", Some(size)) if !size.text.starts_with('-') => Self::Unseen,
            _ if listed("-name -iname -path -regex -iregex -empty", test) => Self::Unseen,
            _ => Self::None,
        }
    }

    fn and(self, other: Self) -> Self {
        match (&self, &other) {
            (Self::Patterns(_), _) | (_, Self::None) => self,
            _ => other,
        }
    }

    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, _) | (_, Self::None) => Self::None,
            (Self::Patterns(a), Self::Patterns(b)) if a.len() + b.len() <= MAX_PATTERNS => {
                Self::Patterns([a, b].concat())
            }
            _ => Self::Unseen,
        }
    }
}

/// The part of an expression between a pair of brackets, as far as it was read.
#[derive(Default)]
struct Group<'w> {
    /// What holds on entering it.
    outer: Limit<'w>,
    is_negated: bool,
    /// The branches before the last `-o`.
    earlier: Option<Limit<'w>>,
    current: Limit<'w>,
}

impl<'w> Group<'w> {
    fn limit(&self) -> Limit<'w> {
        self.current.clone().and(self.outer.clone())
    }

    fn branch(&mut self) {
        let current = std::mem::take(&mut self.current);
        self.earlier = Some(self.earlier.take().into_iter().fold(current, |last, earlier| earlier.or(last)));
    }
}

#[derive(Default)]
struct Expression<'w> {
    roots: &'w [Word],
    deletes: Option<Limit<'w>>,
    unsure: bool,
    outputs: Vec<&'w Word>,
    commands: Vec<(&'w [Word], bool, Limit<'w>)>,
}

impl<'w> Expression<'w> {
    fn parse(words: &'w [Word]) -> Self {
        let words = &words[words.iter().take_while(|word| listed("-H -L -P -E", &word.text)).count()..];
        let count = words.iter().take_while(|word| !word.text.starts_with(['-', '(', '!'])).count();
        let (roots, mut rest) = words.split_at(count);
        let mut found = Self { roots, unsure: roots.iter().any(|root| root.hides_flag), ..Self::default() };
        let (mut group, mut around, mut is_negated) = (Group::default(), Vec::new(), false);
        while let [word, tail @ ..] = rest {
            let name = word.text.as_str();
            let value = tail.first().filter(|_| listed(VALUED, name) || listed(WRITES, name));
            let mut taken = usize::from(value.is_some());
            let mut limit = Limit::of(name, value);
            match name {
                _ if listed(RUNS, name) => {
                    let ends = |at: &usize| {
                        tail[*at].text == ";"
                            || (tail[*at].text == "+" && *at > 0 && tail[at - 1].text == "{}")
                    };
                    taken = (0..tail.len()).find(ends).unwrap_or(tail.len());
                    found.unsure |= tail[..taken].iter().any(|word| word.splits && word.hides_flag);
                    found.commands.push((&tail[..taken], name.ends_with("dir"), group.limit()));
                }
                "-delete" => found.deletes = Some(found.deletes.into_iter().fold(group.limit(), Limit::or)),
                "-o" | "-or" | "," => group.branch(),
                "(" => {
                    let inner = Group { outer: group.limit(), is_negated, ..Group::default() };
                    around.push(std::mem::replace(&mut group, inner));
                }
                ")" => {
                    group.branch();
                    let inner = std::mem::replace(&mut group, around.pop().unwrap_or_default());
                    (limit, is_negated) = (inner.earlier.unwrap_or_default(), inner.is_negated);
                }
                _ => {}
            }
            if !is_negated {
                group.current = group.current.and(limit);
            }
            is_negated = listed("! -not", name);
            // An action is no value if the test before it was itself the value of one that we do not know.
            let acts = |value: &Word| [RUNS, WRITES, "-delete"].iter().any(|list| listed(list, &value.text));
            found.unsure |=
                word.hides_flag || value.is_some_and(|it| (it.splits && it.hides_flag) || acts(it));
            found.outputs.extend(value.filter(|_| listed(WRITES, name)));
            rest = &tail[taken..];
        }
        found
    }

    /// Patterns for the matches under each root.
    fn matches(&self, limit: &Limit) -> Vec<Word> {
        let here = [Word::literal(".")];
        let roots = if self.roots.is_empty() { &here } else { self.roots };
        let under = |root: &Word, below: &str| {
            let dir = root.pattern.clone().unwrap_or_else(|| escaped(&root.text));
            Word {
                unknown_from: root.unknown_from.map(|_| 0),
                in_home: root.in_home,
                ..Word::glob(&join(&dir, below))
            }
        };
        let found = |root: &Word, &(pattern, is_name): &(&str, bool)| {
            // In a path, `*` crosses directories.
            let crossing = pattern.split('/').map(|part| {
                part.strip_prefix('*').map_or(part.into(), |rest| {
                    if rest.is_empty() { "**".into() } else { format!("**/{part}") }
                })
            });
            match crossing.collect::<Vec<String>>().join("/") {
                _ if is_name => under(root, &format!("**/{pattern}")),
                path if path.starts_with('*') => under(root, &path),
                path => Word::glob(path.strip_prefix("./").unwrap_or(&path)),
            }
        };
        match limit {
            Limit::None => roots.iter().map(|root| under(root, "**")).collect(),
            Limit::Patterns(patterns) if roots.len() <= MAX_ROOTS => {
                roots.iter().flat_map(|root| patterns.iter().map(|pattern| found(root, pattern))).collect()
            }
            _ => vec![any_matches()],
        }
    }
}

fn any_matches() -> Word {
    Word { splits: true, ..Word::unknown("{}", false) }
}

fn find(call: &Call) -> Effect {
    let expression = Expression::parse(call.words);
    let mut writes = Writes::of(expression.outputs.iter().copied(), false);
    if let Some(limit) = &expression.deletes {
        expression.matches(limit).iter().for_each(|word| writes.add(word, matches!(limit, Limit::None)));
    }
    call.unless(false, &Args::none(expression.unsure), writes)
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
            let each = |&(command, elsewhere, ref limit): &(&[Word], bool, Limit)| {
                let matches = if small { expression.matches(limit) } else { vec![any_matches()] };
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
