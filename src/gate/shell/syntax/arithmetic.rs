//! Arithmetic evaluates the text of its operands, and `a[$(…)]` in that text runs a command.
//! So every operand must be known to be a number.

use tree_sitter::Node;

use super::Script;
use super::expand::Context;
use crate::gate::shell::args::listed;
use crate::gate::shell::environment::is_name;
use crate::gate::shell::state::State;
use crate::gate::shell::word::Word;

pub const NOT_A_NUMBER: &str = "does arithmetic or a look-up with a value that is not known to be a number";

impl<'s> Script<'s> {
    /// Whether a node is safe as an operand, leaving its children and substitutions aside.
    pub(super) fn is_numeric(&self, node: Node, state: &mut State, assigns: bool) -> bool {
        let source = self.source(node).trim_start();
        match node.kind() {
            "simple_expansion" | "expansion" => {
                let inner = source.trim_start_matches('$').trim_start_matches('{').trim_end_matches('}');
                let (name, default) = inner.split_once(":-").unwrap_or((inner, "0"));
                let is_length = name
                    .strip_prefix('#')
                    .is_some_and(|name| is_name(name.split('[').next().unwrap_or(name)));
                source == "$$" || is_length || (state.is_number(name) && default.parse::<i64>().is_ok())
            }
            "subscript" => false,
            "test_operator" => true,
            _ if node.child_count() > 0 || !node.is_named() => true,
            _ => {
                let pieces = source.split(|c: char| !c.is_alphanumeric() && !"_#".contains(c));
                let joins = self.text[node.end_byte()..].starts_with(['$', '"', '\'', '`']);
                pieces.filter(|piece| piece.starts_with(|c: char| !c.is_ascii_digit())).all(|name| {
                    let is_number = state.is_number(name) && !joins;
                    if is_number && assigns {
                        state.set_number(name);
                    }
                    is_number
                })
            }
        }
    }

    /// The name and the value in a `name = value` that is certain to be evaluated first.
    pub(super) fn initialises<'t>(&self, node: Node<'t>) -> Option<(&'s str, Node<'t>)> {
        let (name, operator, value) = (node.child(0)?, node.child(1)?, node.child(2)?);
        if operator.kind() != "=" || !is_name(self.source(name)) || node.child_count() != 3 {
            return None;
        }
        let parent = node.parent()?;
        let is_first = parent.kind() == "compound_statement"
            || (parent.kind() == "c_style_for_statement"
                && !self.between(parent.start_byte(), node.start_byte()).contains(';'));
        is_first.then(|| (self.source(name), value))
    }

    /// The children of `${…}`, of which an offset and a length are arithmetic.
    pub(super) fn expansion_parts<'t>(node: Node<'t>) -> Vec<(Node<'t>, Context)> {
        let mut context = Context::Enclosed;
        let placed = |child: Node<'t>| {
            if child.kind() == ":" {
                context = Context::Arithmetic;
            }
            (child, context)
        };
        node.children(&mut node.walk()).map(placed).collect()
    }

    /// Whether it compares numbers, as `[[ a -lt b ]]` does.
    pub(super) fn compares_numbers(&self, node: Node) -> bool {
        node.child_by_field_name("operator")
            .is_some_and(|it| listed("-eq -ne -lt -le -gt -ge", self.source(it)))
    }

    /// `${!name}`, `-v name` and `([index]=…)` evaluate a subscript that the grammar does not show.
    pub(super) fn hides_subscript(&self, node: Node, state: &State) -> bool {
        let source = self.source(node).trim_start();
        match node.kind() {
            "expansion" => source.strip_prefix("${!").is_some_and(|rest| {
                let name = rest.split([':', '}']).next().unwrap_or_default();
                let value = state.value(name).map(|value| Word::new(value, "".into()));
                !name.ends_with("[@]") && !value.is_some_and(|value| value.exact().is_some_and(is_name))
            }),
            "test_operator" if source == "-v" => {
                !self.text[node.end_byte()..].split_whitespace().next().is_some_and(is_name)
            }
            // In zsh, `$a[i]` needs no braces.
            "simple_expansion" => self.text[node.end_byte()..].strip_prefix('[').is_some_and(|index| {
                index
                    .chars()
                    .take(40)
                    .take_while(|&c| c != ']')
                    .any(|c| c.is_alphabetic() || "$_".contains(c))
            }),
            // The grammar leaves patterns unparsed.
            "regex" | "word" | "extglob_pattern" => {
                source.contains("$[")
                    || source.split("${").skip(1).any(|rest| !rest.split('}').next().is_some_and(is_name))
            }
            "array" => node.named_children(&mut node.walk()).any(|item| self.source(item).starts_with('[')),
            _ => false,
        }
    }
}
