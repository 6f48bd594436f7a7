//! Finds the simple commands and redirects in a script, with tree-sitter-bash.
//!
//! That grammar is made for editors and reads some texts differently from a shell. So node kinds are
//! allow-listed, and the text of leaves and of the gaps between nodes is checked again here.

mod arithmetic;
mod command;
mod expand;
mod heredoc;
mod parse;
mod statement;

use tree_sitter::Node;

use super::simulation::Shell;
use super::state::{Flow, State};
use super::stream::Stream;
use super::word::Word;

const NOT_UNDERSTOOD: &str = "uses shell syntax that is not understood";

/// Words that are syntax at the start of a command.
const KEYWORDS: &str = "if then elif else fi for select while until do done case esac in function coproc";

pub fn walk(shell: &mut Shell, text: &str, state: &State, input: &Stream) -> Flow {
    match plain_words(text) {
        Some(words) => shell.run(&words, state, input),
        None => walk_tree(shell, text, state, input),
    }
}

/// The words of a command that has no shell syntax in it, which saves starting the parser.
pub fn plain_words(text: &str) -> Option<Vec<Word>> {
    if !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" -_./,:=+@%".contains(&byte)) {
        return None;
    }
    let first = text.split_ascii_whitespace().next()?;
    (!first.contains('=') && !super::args::listed(KEYWORDS, first))
        .then(|| text.split_ascii_whitespace().map(Word::literal).collect())
}

pub fn walk_tree(shell: &mut Shell, text: &str, state: &State, input: &Stream) -> Flow {
    let parsed = match parse::parse(shell, text) {
        Ok(parsed) => parsed,
        Err(reason) => {
            shell.opaque(reason);
            return Flow::from(state);
        }
    };
    let root = parsed.tree.root_node();
    let script = Script { text: &parsed.text, original: text, heredocs: &parsed.heredocs };
    if root.has_error() || !is_blank(script.between(0, root.start_byte()), true) {
        shell.opaque(NOT_UNDERSTOOD);
    }
    let statements = script.children(shell, root, true);
    script.sequence(shell, &statements, state, input)
}

/// A parsed text.
struct Script<'s> {
    /// With here-documents blanked out. Offsets are the same as in `original`.
    text: &'s str,
    original: &'s str,
    heredocs: &'s [heredoc::Heredoc],
}

impl<'s> Script<'s> {
    fn source(&self, node: Node) -> &'s str {
        self.between(node.start_byte(), node.end_byte())
    }

    fn between(&self, start: usize, end: usize) -> &'s str {
        self.text.get(start..end).unwrap_or("\0")
    }

    /// A node's children without comments, having checked that only white space lies between them.
    fn children<'t>(&self, shell: &mut Shell, node: Node<'t>, newlines: bool) -> Vec<Node<'t>> {
        let mut children = Vec::new();
        let mut end = node.start_byte();
        for child in node.children(&mut node.walk()) {
            let comment = child.kind() == "comment";
            if !is_blank(self.between(end, child.start_byte()), newlines)
                || (comment && !self.is_comment(child))
            {
                shell.opaque(NOT_UNDERSTOOD);
            }
            end = child.end_byte();
            if !comment {
                children.push(child);
            }
        }
        if !is_blank(self.between(end, node.end_byte()), newlines) {
            shell.opaque(NOT_UNDERSTOOD);
        }
        children
    }

    /// To a shell, `#` begins a comment only at the start of a word.
    fn is_comment(&self, node: Node) -> bool {
        let before = self.between(0, node.start_byte()).trim_end_matches("\\\n");
        before.is_empty() || before.ends_with([' ', '\t', '\n', ';', '(', '&', '|'])
    }
}

/// Whether a shell would also see nothing here. The grammar skips more, such as an escaped space.
fn is_blank(gap: &str, newlines: bool) -> bool {
    let blank = |byte| byte == b' ' || byte == b'\t' || (newlines && (byte == b'\n' || byte == b'\r'));
    gap.split("\\\n").all(|piece| piece.bytes().all(blank))
}
