//! Runs the parser within limits, since some short texts cost it gigabytes.

use std::cell::RefCell;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::NOT_UNDERSTOOD;
use super::heredoc::{self, Heredoc};
use crate::gate::shell::simulation::{Shell, TOO_COMPLEX};

pub const MAX_STAGES: usize = 500;
pub const TOO_MANY_STAGES: &str = "has more than 500 pipeline stages";
/// Counting quoted ones too, in case the quick count below is misled.
const MAX_BARS: usize = 2000;
const MAX_ATTEMPTS: usize = 8;

/// The parser is fed in pieces, so that a lexer which keeps looking far ahead is charged for it.
const PIECE: usize = 512;
const PIECE_COST: usize = 300;
/// For each progress report, which comes every hundred parser steps.
const REPORT_COST: usize = 2500;
const START_COST: usize = 2000;

pub struct Parsed {
    pub tree: Tree,
    pub text: String,
    pub heredocs: Vec<Heredoc>,
}

pub fn parse(shell: &mut Shell, original: &str) -> Result<Parsed, &'static str> {
    let mut parser = Parser::new();
    if original.contains('\0') || parser.set_language(&tree_sitter_bash::LANGUAGE.into()).is_err() {
        return Err(NOT_UNDERSTOOD);
    }
    let mut rejected = Vec::new();
    while rejected.len() < MAX_ATTEMPTS && shell.spend(START_COST + original.len()) {
        let heredocs = heredoc::candidates(original, &rejected);
        let text = heredoc::blank_out(original, &heredocs);
        if has_too_many_pipes(&text) {
            return Err(TOO_MANY_STAGES);
        }
        let tree = within_budget(shell, &mut parser, text.as_bytes()).ok_or(TOO_COMPLEX)?;
        let root = tree.root_node();
        // Finding a node walks past the statements before it.
        if !shell.spend(heredocs.len() * root.descendant_count() / 8) {
            break;
        }
        match heredocs.iter().find(|heredoc| !heredoc.is_confirmed(root)) {
            Some(heredoc) => rejected.push(heredoc.operator.start),
            None => return Ok(Parsed { tree, text, heredocs }),
        }
    }
    Err(TOO_COMPLEX)
}

fn within_budget(shell: &mut Shell, parser: &mut Parser, bytes: &[u8]) -> Option<Tree> {
    let shell = RefCell::new(shell);
    let spend = |cost| shell.borrow_mut().spend(cost);
    let mut read = |at: usize, _| match bytes.get(at..) {
        Some(rest) if spend(PIECE_COST) => &rest[..rest.len().min(PIECE)],
        _ => &[],
    };
    let mut progress =
        |_: &ParseState| if spend(REPORT_COST) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let options = ParseOptions::new().progress_callback(&mut progress);
    parser.parse_with_options(&mut read, None, Some(options)).filter(|_| spend(0))
}

fn has_too_many_pipes(text: &str) -> bool {
    let (mut pipes, mut bars, mut quote, mut escaped) = (0, 0, None, false);
    let bytes = text.as_bytes();
    for (at, &byte) in bytes.iter().enumerate() {
        if byte == b'|' && bytes.get(at + 1) != Some(&b'|') && bytes[..at].last() != Some(&b'|') {
            bars += 1;
            pipes += usize::from(quote.is_none() && !escaped);
        }
        match byte {
            _ if escaped => escaped = false,
            b'\\' if quote != Some(b'\'') => escaped = true,
            b'\'' | b'"' if quote.is_none() => quote = Some(byte),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
    }
    pipes >= MAX_STAGES || bars > MAX_BARS
}
