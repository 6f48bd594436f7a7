//! What is known about the shell at one point: its directory and its variables.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Target;
use super::args::listed;
use super::stream::Stream;
use super::target::{escaped, is_rooted, is_sweeping, join};
use super::word::{Atom, NUMBER, Word, is_number};

const MAX_DIRS: usize = 8;
const MAX_DIR_BYTES: usize = 1024;
const MAX_VARIABLES: usize = 32;
const MAX_VALUE_ATOMS: usize = 4096;

/// The directories that the shell may be in. The starting one is the empty string.
#[derive(Clone, Debug, PartialEq)]
pub struct Dirs {
    pub candidates: Rc<[String]>,
    /// It may also be somewhere that the text does not show.
    pub lost: bool,
}

impl Default for Dirs {
    fn default() -> Self {
        Self { candidates: Rc::new([String::new()]), lost: false }
    }
}

impl Dirs {
    pub fn enter(&self, dir: &Word) -> Self {
        match dir.exact().filter(|path| *path != "-" && self.weight() + path.len() < MAX_DIRS * MAX_DIR_BYTES)
        {
            Some(path) if is_rooted(path) => Self { candidates: Rc::new([path.into()]), lost: false },
            Some(path) => Self {
                candidates: self.candidates.iter().map(|dir| join(dir, path)).collect(),
                lost: self.lost,
            },
            None => self.lose(),
        }
    }

    pub fn lose(&self) -> Self {
        Self { lost: true, ..self.clone() }
    }

    /// The bytes that placing one target adds.
    pub fn weight(&self) -> usize {
        self.candidates.iter().map(|dir| dir.len() + 8).sum()
    }

    /// Applies the directories to relative targets. False if those could be elsewhere too.
    pub fn place(&self, targets: &mut Vec<Target>) -> bool {
        let mut certain = true;
        for target in std::mem::take(targets) {
            if is_rooted(&target.path) {
                targets.push(target);
                continue;
            }
            certain &= !self.lost;
            if self.lost && is_sweeping(&target.path) {
                continue;
            }
            targets.extend(self.candidates.iter().map(|dir| {
                let path =
                    if target.glob { join(&escaped(dir), &target.path) } else { join(dir, &target.path) };
                Target { path, ..target }
            }));
        }
        certain
    }

    fn merge(&self, other: &Self) -> Self {
        let lost = self.lost || other.lost;
        if self.candidates == other.candidates {
            return Self { lost, ..self.clone() };
        }
        let new = other.candidates.iter().filter(|dir| !self.candidates.contains(dir));
        let all: Vec<_> = self.candidates.iter().chain(new).collect();
        Self {
            lost: lost || all.len() > MAX_DIRS,
            candidates: all.into_iter().take(MAX_DIRS).cloned().collect(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub dirs: Dirs,
    variables: Rc<BTreeMap<Rc<str>, Rc<[Atom]>>>,
    /// After `exit`: this path does not reach the next command.
    pub ended: bool,
}

impl State {
    pub fn value(&self, name: &str) -> Option<&[Atom]> {
        self.variables.get(name).map(|value| &**value)
    }

    /// Sets a variable, or forgets it when its value is not known.
    pub fn set(&mut self, name: &str, value: Option<&[Atom]>) {
        let variables = Rc::make_mut(&mut self.variables);
        variables.remove(name);
        if let Some(value) = value.filter(|v| v.len() <= MAX_VALUE_ATOMS && variables.len() < MAX_VARIABLES) {
            variables.insert(name.into(), value.into());
        }
    }

    pub fn is_number(&self, name: &str) -> bool {
        // The shell itself keeps changing these.
        listed("? # RANDOM SECONDS LINENO", name)
            || (!listed("_ MAPFILE PWD OLDPWD", name) && self.value(name).is_some_and(is_number))
    }

    pub fn set_number(&mut self, name: &str) {
        self.set(name, Some(&NUMBER));
    }

    pub fn without_variables(&self) -> Self {
        Self { variables: Rc::default(), ..self.clone() }
    }

    /// What holds whichever of two paths was taken.
    pub fn merge(&self, other: &Self) -> Self {
        if self.ended != other.ended {
            return if self.ended { other.clone() } else { self.clone() };
        }
        let mut variables = self.variables.clone();
        if !Rc::ptr_eq(&variables, &other.variables) {
            Rc::make_mut(&mut variables).retain(|name, value| match other.variables.get(name) {
                Some(theirs) if Rc::ptr_eq(theirs, value) => true,
                Some(theirs)
                    if theirs.len().max(value.len()) < 100 && is_number(theirs) && is_number(value) =>
                {
                    *value = NUMBER.into();
                    true
                }
                _ => false,
            });
        }
        Self { dirs: self.dirs.merge(&other.dirs), variables, ended: self.ended }
    }
}

/// How a command leaves the shell when it succeeds and when it fails, and what it prints.
pub struct Flow {
    pub ok: State,
    pub failed: State,
    pub output: Stream,
}

impl Flow {
    pub fn either(&self) -> State {
        self.ok.merge(&self.failed)
    }
}

impl From<&State> for Flow {
    fn from(state: &State) -> Self {
        Self { ok: state.clone(), failed: state.clone(), output: Stream::Unknown }
    }
}
