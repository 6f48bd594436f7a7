//! A simple command's assignments, words and redirects.

use std::rc::Rc;

use tree_sitter::Node;

use super::expand::Context;
use super::heredoc::Heredoc;
use super::{NOT_UNDERSTOOD, Script};
use crate::gate::shell::simulation::Shell;
use crate::gate::shell::state::{Flow, State};
use crate::gate::shell::stream::Stream;
use crate::gate::shell::target::Writes;
use crate::gate::shell::word::{Atom, Word, fields};
use crate::gate::shell::{Effect, syntax};

impl Script<'_> {
    pub(super) fn command(
        &self,
        shell: &mut Shell,
        node: Option<Node>,
        redirects: &[Node],
        state: &State,
        input: &Stream,
    ) -> Flow {
        let (mut state, mut input) = (state.clone(), input.clone());
        let children = node.map(|node| self.children(shell, node, false)).unwrap_or_default();
        let (mut prefixes, mut arguments) = (Vec::new(), Vec::new());
        for &child in children.iter().chain(redirects) {
            match child.kind() {
                "variable_assignment" if arguments.is_empty() => prefixes.push(child),
                "file_redirect" | "herestring_redirect" => {
                    arguments.extend(self.redirect(shell, child, &mut state, &mut input));
                }
                "subshell" => {
                    if !matches!(arguments[..], [name] if self.source(name) == "time") {
                        shell.opaque(NOT_UNDERSTOOD);
                    }
                    return self.sequence(shell, &[child], &state, &input);
                }
                _ => arguments.push(child),
            }
        }
        let words = self.words(shell, &arguments, &mut state);
        if prefixes.is_empty() {
            return shell.run(&words, &state, &input);
        }
        let reads = words.first().is_some_and(|word| word.text == "read");
        prefixes.retain(|prefix| !(reads && self.is_plain_separator(*prefix)));
        shell.scoped(|shell| {
            for prefix in prefixes {
                self.assign(shell, prefix, &mut state);
                // Whether the value outlasts the command depends on the command and on the shell.
                state.set(prefix.child_by_field_name("name").map_or("", |name| self.source(name)), None);
            }
            shell.run(&words, &state, &input)
        })
    }

    fn is_plain_separator(&self, assignment: Node) -> bool {
        self.source(assignment)
            .strip_prefix("IFS=")
            .is_some_and(|value| !value.contains(['(', '`', '{', '[']))
    }

    /// Nodes with nothing between them are one word, whatever the grammar says.
    fn touches(&self, left: &Node, right: &Node) -> bool {
        self.between(left.end_byte(), right.start_byte()).trim_start_matches("\\\n").is_empty()
    }

    fn words(&self, shell: &mut Shell, nodes: &[Node], state: &mut State) -> Vec<Word> {
        let mut words = Vec::new();
        for pieces in nodes.chunk_by(|left, right| self.touches(left, right)) {
            let source: Rc<str> =
                self.between(pieces[0].start_byte(), pieces[pieces.len() - 1].end_byte()).into();
            let atoms = pieces.iter().flat_map(|piece| self.atoms(shell, *piece, state)).collect();
            for field in fields(atoms) {
                if shell.spend(field.len() + 20) {
                    words.push(Word::new(&field, source.clone()));
                }
            }
        }
        words
    }

    pub(super) fn assign(&self, shell: &mut Shell, node: Node, state: &mut State) {
        let children = self.children(shell, node, false);
        let [name, operator, value @ ..] = &children[..] else { return shell.opaque(NOT_UNDERSTOOD) };
        let atoms = value.iter().flat_map(|value| self.value(shell, *value, state)).collect::<Vec<_>>();
        let whole = name.kind() == "variable_name" && operator.kind() == "=";
        if name.kind() == "subscript" {
            self.scan(shell, *name, state, Context::Enclosed);
        }
        let name = self.source(name.child_by_field_name("name").unwrap_or(*name));
        shell.note_variable(name, Word::new(&atoms, "".into()).exact().filter(|_| whole));
        state.set(name, whole.then_some(&atoms));
    }

    /// An assigned value, which is neither split nor matched against files.
    pub(super) fn value(&self, shell: &mut Shell, node: Node, state: &mut State) -> Vec<Atom> {
        let quote = |(index, atom)| match atom {
            Atom::Bare(c) if index > 0 || c != '~' => Atom::Quoted(c),
            Atom::Break => Atom::Quoted(' '),
            Atom::Unknown { flag, .. } => Atom::Unknown { flag, splits: false },
            other => other,
        };
        self.atoms(shell, node, state).into_iter().enumerate().map(quote).collect()
    }

    /// Applies a redirect, and returns the command's own words that the grammar hung on it.
    pub(super) fn redirect<'t>(
        &self,
        shell: &mut Shell,
        node: Node<'t>,
        state: &mut State,
        input: &mut Stream,
    ) -> Vec<Node<'t>> {
        let children = self.children(shell, node, false);
        let at = children.iter().position(|child| child.kind() != "file_descriptor").unwrap_or(0);
        let Some((operator, rest)) = children[at..].split_first() else { return Vec::new() };
        if matches!(operator.kind(), "<&-" | ">&-") {
            return rest.to_vec();
        }
        let length = rest.chunk_by(|left, right| self.touches(left, right)).next().map_or(0, <[_]>::len);
        let (file, arguments) = rest.split_at(length);
        let heredoc =
            self.heredocs.binary_search_by_key(&operator.start_byte(), |heredoc| heredoc.operator.start);
        let words = if heredoc.is_ok() { Vec::new() } else { self.words(shell, file, state) };
        let descriptor = |word: &Word| word.text == "-" || word.text.parse::<u8>().is_ok();
        let source = match (operator.kind(), &words[..]) {
            _ if heredoc.is_ok() => {
                heredoc.map_or(Stream::Unknown, |at| self.heredoc(shell, &self.heredocs[at], state))
            }
            ("<<<", [word]) => {
                Stream::Text { text: word.text.as_str().into(), exact: word.exact().is_some() }
            }
            ("<", [word]) if word.text.starts_with("/dev/tcp/") || word.text.starts_with("/dev/udp/") => {
                shell.opaque("opens a network connection");
                Stream::Unknown
            }
            ("<" | "<&" | "<<<", _) => Stream::Unknown,
            (">&", [word]) if descriptor(word) => return arguments.to_vec(),
            // PowerShell's sink, and a pipe to a command that is judged by itself.
            (_, [word]) if word.text == "$null" && !shell.env.iter().any(|(name, _)| name == "null") => {
                return arguments.to_vec();
            }
            _ if matches!(file, [only] if only.kind() == "process_substitution") => {
                return arguments.to_vec();
            }
            _ => {
                let effect = Writes::of(&words, false).effect("redirects output to a file");
                if effect != Effect::Read {
                    shell.record(&[], effect, state);
                }
                return arguments.to_vec();
            }
        };
        if at == 0 {
            *input = source;
        }
        arguments.to_vec()
    }

    fn heredoc(&self, shell: &mut Shell, heredoc: &Heredoc, state: &State) -> Stream {
        let body = &self.original[heredoc.body.clone()];
        let exact = heredoc.quoted || !body.contains(['$', '`', '\\']);
        if shell.spend(body.len()) && !exact {
            expand_body(shell, body, state);
        }
        Stream::Text { text: body.into(), exact }
    }
}

/// Follows the substitutions in a here-document whose delimiter is not quoted.
fn expand_body(shell: &mut Shell, mut body: &str, state: &State) {
    while let Some(at) = body.find(['\\', '`', '$']) {
        let rest = &body[at..];
        let length = match rest.as_bytes() {
            // A joined line can hide or fake the delimiter.
            [b'`', ..] | [b'\\', b'\n', ..] | [b'$', b'[', ..] => None,
            [b'\\', b'\\' | b'$' | b'`', ..] => Some(2),
            [b'$', open @ (b'(' | b'{'), ..] => closing(rest, *open).inspect(|&end| {
                let text = format!(": \"{}\"", &rest[..end]);
                shell.nested(|shell| syntax::walk_tree(shell, &text, state, &Stream::Unknown));
            }),
            _ => Some(1),
        };
        let Some(length) = length else {
            return shell
                .opaque("has backticks or joined lines in a here-document; quote its delimiter: <<'EOF'");
        };
        body = &rest[length..];
    }
}

/// Just past the bracket that closes the first one. If quotes mislead this, the piece will not parse.
fn closing(text: &str, open: u8) -> Option<usize> {
    let close = if open == b'(' { b')' } else { b'}' };
    let mut depth = 0;
    let last = text.bytes().position(|byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        byte == close && depth == 0
    });
    last.map(|last| last + 1)
}
