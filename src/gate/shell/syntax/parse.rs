//! Runs the parser within limits, since some short texts cost it gigabytes.

use std::cell::RefCell;
use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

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
    let mut line_ends = Vec::new();
    let mut attempts = 0..MAX_ATTEMPTS;
    while attempts.next().is_some() && shell.spend(START_COST + original.len()) {
        let heredocs = heredoc::candidates(original, &rejected);
        let mut text = heredoc::blank_out(original, &heredocs);
        for &at in &line_ends {
            if text.get(at..=at) == Some("\n") {
                text.replace_range(at..=at, ";");
            }
        }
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
            None => {
                let missed = missed_line_ends(root, &text);
                if missed.is_empty() {
                    return Ok(Parsed { tree, text, heredocs });
                }
                line_ends.extend(missed);
            }
        }
    }
    Err(TOO_COMPLEX)
}

/// After a long pipeline, the grammar may take the next lines for more words of its last command.
fn missed_line_ends(root: Node, text: &str) -> Vec<usize> {
    let mut missed = Vec::new();
    let mut pending =
        Vec::from_iter((text.contains('|') && text.contains('\n') && !root.has_error()).then_some(root));
    while let Some(node) = pending.pop() {
        let children: Vec<_> = node.children(&mut node.walk()).collect();
        for pair in children.windows(2).filter(|pair| node.kind() == "command" && pair[0].kind() != "comment")
        {
            let gap = text.get(pair[0].end_byte()..pair[1].start_byte()).unwrap_or_default();
            let line_end = gap.trim_start_matches([' ', '\t']);
            missed.extend(line_end.starts_with('\n').then(|| pair[1].start_byte() - line_end.len()));
        }
        pending.extend(children);
    }
    missed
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
