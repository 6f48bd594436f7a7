//! The text of a word, and the commands that expanding it would run.

use tree_sitter::Node;

use super::arithmetic::NOT_A_NUMBER;
use super::{NOT_UNDERSTOOD, Script};
use crate::gate::shell::environment::is_name;
use crate::gate::shell::simulation::Shell;
use crate::gate::shell::state::State;
use crate::gate::shell::stream::Stream;
use crate::gate::shell::word::{Atom, Word, spelt, unknown_atoms};

/// Where an expression whose value we do not need stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    /// In `[ … ]`, where `>` and `||` are still the shell's own.
    Test,
    /// In `[[ … ]]`, `${…}` or a pattern.
    Enclosed,
    Arithmetic,
}

/// Variables that the shell or the login sets to a path, a name or a number.
const NEVER_FLAGS: [&str; 9] =
    ["PWD", "OLDPWD", "TMPDIR", "USER", "CLAUDE_PROJECT_DIR", "RANDOM", "?", "$", "#"];

impl Script<'_> {
    pub(super) fn atoms(&self, shell: &mut Shell, node: Node, state: &mut State) -> Vec<Atom> {
        let mut atoms = Vec::new();
        self.push(shell, node, state, false, &mut atoms);
        atoms
    }

    fn push(&self, shell: &mut Shell, node: Node, state: &mut State, quoted: bool, atoms: &mut Vec<Atom>) {
        let start = atoms.len();
        let mut source = self.source(node);
        if quoted && node.kind() != "string" {
            // The grammar counts white space before an expansion as part of it.
            source = source.trim_start();
        }
        let understood = match node.kind() {
            _ if !shell.spend(4) => true,
            "command_name" | "concatenation" | "translated_string" | "variable_assignment" => {
                let mut end = node.start_byte();
                node.children(&mut node.walk()).all(|child| {
                    let joined = self.between(end, child.start_byte()).is_empty();
                    end = child.end_byte();
                    if node.kind() == "variable_assignment" {
                        atoms.extend(self.value(shell, child, state));
                    } else if node.kind() != "translated_string" || child.is_named() {
                        self.push(shell, child, state, false, atoms);
                    }
                    joined
                })
            }
            "string" => self.string(shell, node, state, atoms),
            "raw_string" => {
                atoms.push(Atom::Quotes);
                atoms.extend(source.trim_matches('\'').chars().map(Atom::Quoted));
                true
            }
            "ansi_c_string" => push_ansi_c(source, atoms),
            "simple_expansion" | "expansion" => {
                let name = source.trim_start_matches(['$', '{']).trim_end_matches('}');
                if node.kind() == "expansion" && !is_name(name) {
                    self.scan(shell, node, state, Context::Enclosed);
                } else if self.hides_subscript(node, state) {
                    shell.opaque(NOT_A_NUMBER);
                }
                push_variable(name, source, state, quoted, atoms);
                !source.contains("\\\n")
            }
            "command_substitution" => {
                match self.substitution(shell, node, state) {
                    Stream::Text { text, exact: true } if quoted => {
                        atoms.extend(text.trim_end_matches('\n').chars().map(Atom::Quoted));
                    }
                    Stream::Numbers => atoms.extend(spelt(Atom::Number, source)),
                    output => atoms.extend(unknown_atoms(source, output.hides_flag(), !quoted)),
                }
                true
            }
            kind @ ("process_substitution" | "arithmetic_expansion" | "array" | "subscript") => {
                self.scan(shell, node, state, Context::Enclosed);
                let unknown = Atom::Unknown { flag: kind == "array", splits: false };
                atoms.extend(spelt(
                    if kind == "arithmetic_expansion" { Atom::Number } else { unknown },
                    source,
                ));
                true
            }
            // Includes numbers, `{1..3}` and the tokens that the grammar takes for operators.
            _ => push_bare(source, atoms),
        };
        if !understood {
            shell.opaque(NOT_UNDERSTOOD);
        }
        shell.spend(atoms.len() - start);
    }

    fn string(&self, shell: &mut Shell, node: Node, state: &mut State, atoms: &mut Vec<Atom>) -> bool {
        atoms.push(Atom::Quotes);
        let leading = |node| self.source(node).len() - self.source(node).trim_start().len();
        let mut end = node.start_byte() + leading(node) + 1;
        let mut understood = true;
        for child in node.named_children(&mut node.walk()).filter(|child| child.kind() != "string_content") {
            understood &= push_quoted(self.between(end, child.start_byte() + leading(child)), atoms);
            shell.nested(|shell| self.push(shell, child, state, true, atoms));
            end = child.end_byte();
        }
        understood & push_quoted(self.between(end, node.end_byte().saturating_sub(1)), atoms)
    }

    fn substitution(&self, shell: &mut Shell, node: Node, state: &State) -> Stream {
        let source = self.original.get(node.byte_range()).unwrap_or_default().trim_start();
        // Backticks end at the next one whatever the quotes, and drop a level of backslashes.
        if let Some(inner) = source.trim_start_matches('$').strip_prefix('`')
            && (inner.matches('`').count() != 1
                || ["\\\\", "\\$", "\\\""].iter().any(|pair| inner.contains(pair)))
        {
            shell.opaque(NOT_UNDERSTOOD);
        }
        if source.starts_with("$((") && source.ends_with("))") {
            shell.opaque(NOT_UNDERSTOOD);
        }
        self.body(shell, node, state, &Stream::Unknown).output
    }

    /// Follows the substitutions in an expression, and forgets the variables that it may set.
    pub(super) fn scan(&self, shell: &mut Shell, root: Node, state: &mut State, context: Context) {
        let assigns = ["=", "++", "--"].iter().any(|operator| self.source(root).contains(operator));
        let mut pending = vec![(root, context)];
        let mut initialised = Vec::new();
        while let Some((node, context)) = pending.pop()
            && shell.spend(10)
        {
            let source = self.source(node);
            let is_operand = context == Context::Arithmetic;
            if is_operand && let Some((name, value)) = self.initialises(node) {
                initialised.push(name);
                pending.push((value, context));
                continue;
            }
            if context == Context::Test
                && matches!(node.kind(), "simple_expansion" | "expansion" | "command_substitution")
            {
                // It could split into `-v` and a subscript that runs a command.
                if Word::new(&self.atoms(shell, node, state), "".into()).may_be_any_words() {
                    shell.opaque("tests text that is not known yet; put it in double quotes");
                }
                continue;
            }
            if self.hides_subscript(node, state) || (is_operand && !self.is_numeric(node, state, assigns)) {
                shell.opaque(NOT_A_NUMBER);
            }
            let mut descend = |context| {
                pending.extend(node.children(&mut node.walk()).map(|child| (child, context)));
                true
            };
            let understood = match node.kind() {
                "command_substitution" | "process_substitution" => {
                    if self.substitution(shell, node, state) != Stream::Numbers && is_operand {
                        shell.opaque(NOT_A_NUMBER);
                    }
                    true
                }
                "expansion" => {
                    let mut cursor = node.walk();
                    let assigns = node.children(&mut cursor).any(|child| matches!(child.kind(), "=" | ":="));
                    if let Some(name) = node.named_child(0).filter(|_| assigns) {
                        shell.note_variable(self.source(name), None);
                        state.set(self.source(name), None);
                    }
                    pending.extend(Self::expansion_parts(node));
                    !source.ends_with("@P}")
                }
                "simple_expansion" => true,
                "comment" => self.is_comment(node) && !hides_command(source),
                "arithmetic_expansion" => descend(Context::Arithmetic),
                "subscript" => {
                    pending.extend(
                        node.children(&mut node.walk()).skip(1).map(|child| (child, Context::Arithmetic)),
                    );
                    true
                }
                "string" => descend(if is_operand { context } else { Context::Enclosed }),
                "binary_expression" if context == Context::Enclosed && self.compares_numbers(node) => {
                    descend(Context::Arithmetic)
                }
                "test_command" | "unary_expression" | "binary_expression" if context == Context::Test => {
                    pending
                        .extend(self.children(shell, node, false).into_iter().map(|child| (child, context)));
                    true
                }
                "test_command"
                | "unary_expression"
                | "binary_expression"
                | "ternary_expression"
                | "postfix_expression"
                | "parenthesized_expression"
                | "concatenation"
                | "array"
                | "number"
                | "brace_expression"
                | "translated_string"
                | "variable_assignment" => descend(context),
                "compound_statement" if context == Context::Arithmetic => descend(context),
                "raw_string" => !hides_command(source),
                "ansi_c_string" => push_ansi_c(source, &mut Vec::new()) && !hides_command(source),
                _ if node.child_count() > 0 => false,
                _ if context == Context::Test => push_bare(source, &mut Vec::new()),
                "string_content" => push_quoted(source, &mut Vec::new()),
                _ => {
                    !node.is_named()
                        || !(hides_command(source) || source.contains("<(") || source.contains(">("))
                }
            };
            if !understood {
                shell.opaque(NOT_UNDERSTOOD);
            }
        }
        for name in initialised {
            shell.note_variable(name, None);
            state.set_number(name);
        }
    }
}

fn hides_command(text: &str) -> bool {
    text.contains('`') || text.contains("$(")
}

fn push_variable(name: &str, source: &str, state: &State, quoted: bool, atoms: &mut Vec<Atom>) {
    let Some(value) = state.value(name) else {
        if name == "HOME" {
            return atoms.push(Atom::Home);
        }
        let splits = !quoted || name.contains('@');
        return atoms.extend(unknown_atoms(source, !NEVER_FLAGS.contains(&name) && source != "$$", splits));
    };
    atoms.extend(value.iter().filter(|atom| **atom != Atom::Quotes).map(|&atom| match atom {
        Atom::Unknown { flag, .. } => Atom::Unknown { flag, splits: !quoted },
        Atom::Range => Atom::Number,
        Atom::Quoted(' ' | '\t' | '\n') if !quoted => Atom::Break,
        Atom::Quoted(c @ ('*' | '?' | '[' | ']')) if !quoted => Atom::Bare(c),
        other => other,
    }));
}

/// Unquoted text. False if it holds anything that a shell would not keep in one word.
fn push_bare(text: &str, atoms: &mut Vec<Atom>) -> bool {
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => atoms.extend(chars.next().filter(|&c| c != '\n').map(Atom::Quoted)),
            '$' if text == "$" => atoms.extend(unknown_atoms("$", false, false)),
            ' ' | '\t' | '\n' | ';' | '&' | '|' | '<' | '>' | '(' | ')' | '`' | '$' | '\'' | '"' => {
                return false;
            }
            _ => atoms.push(Atom::Bare(c)),
        }
    }
    true
}

/// Text between double quotes. False if it holds an expansion that the grammar missed.
fn push_quoted(text: &str, atoms: &mut Vec<Atom>) -> bool {
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match (c, chars.peek().copied()) {
            ('\\', Some('\n')) => drop(chars.next()),
            ('\\', Some('\\' | '$' | '`' | '"')) => atoms.extend(chars.next().map(Atom::Quoted)),
            ('`' | '"' | '\0', _) | ('$', Some('(' | '{' | '[' | '_' | 'a'..='z' | 'A'..='Z')) => {
                return false;
            }
            ('$', Some('\\')) if chars.clone().nth(1) == Some('\n') => return false,
            _ => atoms.push(Atom::Quoted(c)),
        }
    }
    true
}

/// `$'…'`. False if the grammar read past its end, as it does after `\\`.
fn push_ansi_c(source: &str, atoms: &mut Vec<Atom>) -> bool {
    atoms.push(Atom::Quotes);
    let mut chars = source.get(2..source.len().saturating_sub(1)).unwrap_or("'").chars();
    while let Some(c) = chars.next() {
        atoms.push(match c {
            '\'' => return false,
            '\\' => match chars.next() {
                Some('n') => Atom::Quoted('\n'),
                Some('t') => Atom::Quoted('\t'),
                Some('r') => Atom::Quoted('\r'),
                Some(c @ ('\\' | '\'' | '"')) => Atom::Quoted(c),
                Some(_) => Atom::Unknown { flag: true, splits: false },
                None => return false,
            },
            _ => Atom::Quoted(c),
        });
    }
    true
}
