//! One classification in progress: the parts found so far and the work that may still be spent.

use super::state::{Flow, State};
use super::stream::Stream;
use super::word::Word;
use super::{Effect, Options, Part, syntax};

/// In units of about one byte copied. Loops, variables and braces can multiply a short text.
const BUDGET: usize = 4_000_000;
const STEP_COST: usize = 100;
const MAX_DEPTH: usize = 64;
pub const TOO_COMPLEX: &str = "is too complex to check";

pub struct Shell<'a> {
    pub options: Options<'a>,
    /// Every variable set so far on any path, for `handoff` calls.
    pub env: Vec<(String, Option<String>)>,
    pub env_cleared: bool,
    parts: Vec<Part>,
    budget: usize,
    depth: usize,
}

impl<'a> Shell<'a> {
    pub fn new(options: Options<'a>) -> Self {
        Self { options, env: Vec::new(), env_cleared: false, parts: Vec::new(), budget: BUDGET, depth: 0 }
    }

    pub fn finish(mut self) -> Vec<Part> {
        if self.budget == 0 {
            self.opaque(TOO_COMPLEX);
        } else if self.parts.is_empty() {
            self.parts.push(Part { words: Vec::new(), effect: Effect::Read });
        }
        self.parts
    }

    /// False once the budget is gone, which makes the whole command opaque.
    pub fn spend(&mut self, cost: usize) -> bool {
        self.budget = self.budget.saturating_sub(cost);
        self.budget > 0
    }

    /// Runs a step that may recurse, unless it is too deep or too late.
    pub fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth == MAX_DEPTH {
            self.budget = 0;
        }
        if !self.spend(STEP_COST) {
            return None;
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        Some(result)
    }

    pub fn script(&mut self, text: &str, state: &State, input: &Stream) -> Flow {
        self.nested(|shell| syntax::walk(shell, text, state, input)).unwrap_or_else(|| Flow::from(state))
    }

    /// Records an effect, placing its targets in each directory that the shell may be in.
    pub fn record(&mut self, words: &[Word], mut effect: Effect, state: &State) {
        if let Effect::Write { targets, complete, .. } = &mut effect {
            if !self.spend(targets.len() * state.dirs.weight()) {
                return;
            }
            *complete &= state.dirs.place(targets);
        }
        if self.spend(words.iter().map(|word| word.text.len() + 1).sum()) {
            self.parts.push(Part { words: words.iter().map(|word| word.text.clone()).collect(), effect });
        }
    }

    /// Records that some syntax, rather than a program, cannot be vouched for.
    pub fn opaque(&mut self, reason: &'static str) {
        let part = Part { words: Vec::new(), effect: Effect::Opaque { reason } };
        if self.parts.last() != Some(&part) {
            self.parts.push(part);
        }
    }
}
