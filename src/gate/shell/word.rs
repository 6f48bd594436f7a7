//! A shell word after quotes, braces and the variables that we know are expanded.

use std::rc::Rc;

const MAX_BRACE_WORDS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atom {
    Bare(char),
    Quoted(char),
    /// A pair of quotes, which makes a word even when empty.
    Quotes,
    /// White space from an unquoted variable.
    Break,
    Home,
    /// Text known only at run time, which may be an option or several words.
    Unknown {
        flag: bool,
        splits: bool,
    },
    /// A number known only at run time.
    Number,
    /// Several numbers, as from `{1..9}`.
    Range,
    /// The source of any of those, for messages.
    Spelt(char),
}

/// Some number.
pub const NUMBER: [Atom; 2] = [Atom::Number, Atom::Spelt('…')];

pub fn is_number(atoms: &[Atom]) -> bool {
    sample(atoms).is_some_and(|text| is_digits(&text))
}

fn is_digits(text: &str) -> bool {
    text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit())
}

#[derive(Clone, Debug, Default)]
pub struct Word {
    pub text: String,
    /// As it was typed.
    pub source: Rc<str>,
    /// Where in `text` the part known only at run time begins.
    pub unknown_from: Option<usize>,
    /// The word as a glob, if the shell would expand it.
    pub pattern: Option<String>,
    /// Whether run time could turn it into an option that the text does not show.
    pub hides_flag: bool,
    /// Whether it could become several words.
    pub splits: bool,
    pub in_home: bool,
    /// The text with `1` for each number, if nothing but numbers is unknown.
    pub sample: Option<String>,
}

impl Word {
    pub fn new(atoms: &[Atom], source: Rc<str>) -> Self {
        let mut word = Self { source, ..Self::default() };
        for (index, &atom) in atoms.iter().enumerate() {
            let first = word.text.is_empty();
            match atom {
                Atom::Home | Atom::Bare('~') if first && ends_name(&atoms[index + 1..]) => {
                    word.in_home = true;
                    word.text.push('~');
                }
                Atom::Bare('~') if first => {
                    word.unknown_from = Some(0);
                    word.text.push('~');
                }
                Atom::Home => {
                    word.unknown_from.get_or_insert(word.text.len());
                    word.text.push_str("$HOME");
                }
                Atom::Bare(c) | Atom::Quoted(c) | Atom::Spelt(c) => word.text.push(c),
                Atom::Unknown { flag, splits } => {
                    let in_name =
                        word.unknown_from.is_none() && word.text.starts_with('-') && !word.text.contains('=');
                    word.hides_flag |= in_name || (flag && (splits || first));
                    word.splits |= splits;
                    word.unknown_from.get_or_insert(word.text.len());
                }
                Atom::Number | Atom::Range => {
                    word.splits |= atom == Atom::Range;
                    word.unknown_from.get_or_insert(word.text.len());
                }
                Atom::Quotes | Atom::Break => {}
            }
        }
        if atoms.contains(&Atom::Number) {
            word.sample = sample(atoms);
        }
        let has = |c| atoms.contains(&Atom::Bare(c));
        if has('*') || has('?') || (has('[') && has(']')) {
            word.pattern = Some(pattern(atoms));
        }
        word
    }

    pub fn literal(text: &str) -> Self {
        Self { text: text.into(), source: text.into(), ..Self::default() }
    }

    /// A word that comes from input, such as the ones that `xargs` adds.
    pub fn unknown(text: &str, hides_flag: bool) -> Self {
        Self { unknown_from: Some(0), hides_flag, ..Self::literal(text) }
    }

    /// Whether run time could turn it into an option and that option's value.
    pub fn may_be_any_words(&self) -> bool {
        self.splits && self.hides_flag
    }

    pub fn glob(pattern: &str) -> Self {
        Self { pattern: Some(pattern.into()), ..Self::literal(pattern) }
    }

    /// The text, if it is exactly what the program will get.
    pub fn exact(&self) -> Option<&str> {
        (self.unknown_from.is_none() && self.pattern.is_none()).then_some(&self.text)
    }

    /// Whether it is a number, which zsh can evaluate without running anything.
    pub fn is_count(&self) -> bool {
        self.exact().or(self.sample.as_deref()).is_some_and(|text| is_digits(&text.replace('.', "")))
            || self.text == "$?"
    }

    pub fn known_prefix(&self) -> &str {
        &self.text[..self.unknown_from.unwrap_or(self.text.len())]
    }

    /// The word from a byte offset on, such as the value in `--output=FILE`.
    pub fn tail(&self, start: usize) -> Self {
        let text = &self.text[start..];
        Self {
            unknown_from: self.unknown_from.map(|from| from.saturating_sub(start)),
            pattern: self.pattern.as_ref().map(|_| text.into()),
            in_home: text.starts_with("~/"),
            ..Self::literal(text)
        }
    }
}

fn ends_name(rest: &[Atom]) -> bool {
    matches!(
        rest.iter().find(|atom| **atom != Atom::Quotes),
        None | Some(Atom::Bare('/') | Atom::Quoted('/'))
    )
}

fn sample(atoms: &[Atom]) -> Option<String> {
    let shown = atoms.iter().filter(|atom| !matches!(atom, Atom::Spelt(_) | Atom::Quotes));
    shown
        .map(|atom| match *atom {
            Atom::Number | Atom::Range => Some('1'),
            Atom::Bare(c) | Atom::Quoted(c) => Some(c),
            _ => None,
        })
        .collect()
}

fn pattern(atoms: &[Atom]) -> String {
    let mut pattern = String::new();
    for atom in atoms {
        match *atom {
            Atom::Bare(c @ ('{' | '}')) | Atom::Quoted(c) => push_escaped(&mut pattern, c),
            Atom::Bare(c) => pattern.push(c),
            Atom::Home => pattern.push('~'),
            _ => {}
        }
    }
    pattern
}

pub fn push_escaped(pattern: &mut String, c: char) {
    if matches!(c, '*' | '?' | '[' | ']' | '{' | '}' | '\\' | '!') {
        pattern.push('\\');
    }
    pattern.push(c);
}

pub fn unknown_atoms(source: &str, flag: bool, splits: bool) -> impl Iterator<Item = Atom> {
    spelt(Atom::Unknown { flag, splits }, source)
}

pub fn spelt(unknown: Atom, source: &str) -> impl Iterator<Item = Atom> {
    std::iter::once(unknown).chain(source.chars().take(80).map(Atom::Spelt))
}

/// The words that one typed word becomes, by brace expansion and field splitting.
pub fn fields(atoms: Vec<Atom>) -> Vec<Vec<Atom>> {
    if !atoms.iter().any(|atom| matches!(atom, Atom::Bare('{') | Atom::Break)) {
        return if atoms.is_empty() { Vec::new() } else { vec![atoms] };
    }
    let mut done = Vec::new();
    let mut pending = vec![atoms];
    while let Some(atoms) = pending.pop() {
        let Some(marks) = brace_marks(&atoms) else {
            done.extend(atoms.split(|atom| *atom == Atom::Break).filter(|f| !f.is_empty()).map(Vec::from));
            continue;
        };
        let (before, after) = (&atoms[..marks[0]], &atoms[marks[marks.len() - 1] + 1..]);
        let count = done.len() + pending.len() + marks.len();
        if count > MAX_BRACE_WORDS || count * atoms.len() > 64 * 1024 {
            return vec![unknown_atoms("{…}", true, true).collect()];
        }
        if marks.len() == 2 {
            // A range. One of letters could spell an option.
            let flag = !matches!(atoms[marks[0] + 1], Atom::Bare('0'..='9'));
            let counts =
                atoms[marks[0] + 1..marks[1]].iter().all(|atom| matches!(atom, Atom::Bare('0'..='9' | '.')));
            let range: Vec<_> = if counts {
                vec![Atom::Range, Atom::Spelt('…')]
            } else {
                unknown_atoms("…", flag, true).collect()
            };
            pending.push([before, &range, after].concat());
        } else {
            pending
                .extend(marks.windows(2).rev().map(|at| [before, &atoms[at[0] + 1..at[1]], after].concat()));
        }
    }
    done
}

/// The positions of the braces and commas of the first list or range to close.
fn brace_marks(atoms: &[Atom]) -> Option<Vec<usize>> {
    let mut open: Vec<(Vec<usize>, bool)> = Vec::new();
    for (index, atom) in atoms.iter().enumerate() {
        match (atom, open.last_mut()) {
            (Atom::Bare('{'), _) => open.push((vec![index], false)),
            (Atom::Bare(','), Some((marks, _))) => marks.push(index),
            (Atom::Bare('.'), Some((_, range))) => *range |= atoms[index - 1] == *atom,
            (Atom::Bare('}'), Some(_)) => {
                let (mut marks, range) = open.pop()?;
                if range || marks.len() > 1 {
                    marks.push(index);
                    return Some(marks);
                }
            }
            _ => {}
        }
    }
    None
}
