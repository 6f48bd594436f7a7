//! Lists, pipelines and control flow: which state each command may run in.

use tree_sitter::Node;

use super::expand::Context;
use super::parse::{MAX_STAGES, TOO_MANY_STAGES};
use super::{NOT_UNDERSTOOD, Script};
use crate::gate::shell::simulation::Shell;
use crate::gate::shell::state::{Flow, State};
use crate::gate::shell::stream::Stream;
use crate::gate::shell::word::{Atom, NUMBER, Word, fields, is_number, unknown_atoms};

const MAX_UNROLLED: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Link {
    And,
    Or,
    Pipe,
}

/// One command of a list, with the operator before it.
struct Stage<'t> {
    link: Link,
    negated: bool,
    node: Option<Node<'t>>,
    redirects: Vec<Node<'t>>,
}

impl Stage<'_> {
    fn after(link: Link) -> Self {
        Self { link, negated: false, node: None, redirects: Vec::new() }
    }
}

impl Script<'_> {
    /// Statements one after another. Keywords and separators among them are skipped.
    pub(super) fn sequence(&self, shell: &mut Shell, nodes: &[Node], state: &State, input: &Stream) -> Flow {
        let mut flow = Flow::from(state);
        let mut count = 0;
        for (index, node) in nodes.iter().enumerate().filter(|(_, node)| node.is_named()) {
            let before = flow.either();
            let next = shell.nested(|shell| self.list(shell, *node, &before, input));
            let background = nodes.get(index + 1).is_some_and(|next| next.kind() == "&");
            flow = next.filter(|_| !background).unwrap_or_else(|| Flow::from(&before));
            count += 1;
        }
        if count > 1 {
            flow.output = Stream::Unknown;
        }
        flow
    }

    /// The grammar hangs a redirect on the whole list before it, so its nesting is thrown away.
    fn stages<'t>(&self, shell: &mut Shell, node: Node<'t>) -> Vec<Stage<'t>> {
        let mut stages = Vec::new();
        let mut stage = Stage::after(Link::And);
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            let mut link = |link| stages.push(std::mem::replace(&mut stage, Stage::after(link)));
            match node.kind() {
                "list" | "pipeline" => pending.extend(self.children(shell, node, true).into_iter().rev()),
                "redirected_statement" | "negated_command" => {
                    pending.extend(self.children(shell, node, false).into_iter().rev());
                }
                "&&" => link(Link::And),
                "||" => link(Link::Or),
                "|" | "|&" => link(Link::Pipe),
                "!" => stage.negated = true,
                "file_redirect" | "herestring_redirect" => stage.redirects.push(node),
                _ if stage.node.is_some() => shell.opaque(NOT_UNDERSTOOD),
                _ => stage.node = Some(node),
            }
        }
        stages.push(stage);
        stages
    }

    fn list(&self, shell: &mut Shell, node: Node, state: &State, input: &Stream) -> Flow {
        let stages = self.stages(shell, node);
        let mut pipelines = stages.chunk_by(|_, next| next.link == Link::Pipe);
        let mut flow = self.pipeline(shell, pipelines.next().unwrap_or_default(), state, input);
        for pipeline in pipelines {
            let output = Stream::Unknown;
            flow = if pipeline[0].link == Link::And {
                let next = self.pipeline(shell, pipeline, &flow.ok, input);
                Flow { ok: next.ok, failed: next.failed.merge(&flow.failed), output }
            } else {
                let next = self.pipeline(shell, pipeline, &flow.failed, input);
                Flow { ok: next.ok.merge(&flow.ok), failed: next.failed, output }
            };
        }
        flow
    }

    fn pipeline(&self, shell: &mut Shell, stages: &[Stage], state: &State, input: &Stream) -> Flow {
        if stages.len() > MAX_STAGES {
            shell.opaque(TOO_MANY_STAGES);
        }
        let mut flow = Flow { output: input.clone(), ..Flow::from(state) };
        for stage in stages {
            flow = self.stage(shell, stage, state, &flow.output);
        }
        if stages.len() > 1 {
            // Bash runs the last stage in a subshell, and zsh does not.
            flow = Flow { output: flow.output.clone(), ..Flow::from(&flow.either().merge(state)) };
        }
        if stages.first().is_some_and(|stage| stage.negated) {
            std::mem::swap(&mut flow.ok, &mut flow.failed);
        }
        flow
    }

    fn stage(&self, shell: &mut Shell, stage: &Stage, state: &State, input: &Stream) -> Flow {
        let simple = |node: &Node| matches!(node.kind(), "command" | "declaration_command" | "unset_command");
        let Some(node) = stage.node.filter(|node| !simple(node)) else {
            return self.command(shell, stage.node, &stage.redirects, state, input);
        };
        let (mut state, mut input) = (state.clone(), input.clone());
        for redirect in &stage.redirects {
            if !self.redirect(shell, *redirect, &mut state, &mut input).is_empty() {
                shell.opaque(NOT_UNDERSTOOD);
            }
        }
        self.compound(shell, node, state, &input)
    }

    fn compound(&self, shell: &mut Shell, node: Node, mut state: State, input: &Stream) -> Flow {
        let opening = self.source(node).get(..2);
        match node.kind() {
            "variable_assignment" => self.assign(shell, node, &mut state),
            "variable_assignments" => {
                self.children(shell, node, false)
                    .into_iter()
                    .for_each(|one| self.assign(shell, one, &mut state));
            }
            "test_command" => {
                let context = if opening == Some("[[") { Context::Enclosed } else { Context::Test };
                self.scan(shell, node, &mut state, context);
                shell.run(&[Word::literal("test")], &state, input);
            }
            "compound_statement" if opening == Some("((") => {
                self.scan(shell, node, &mut state, Context::Arithmetic)
            }
            "compound_statement" | "do_group" => return self.body(shell, node, &state, input),
            "subshell" => drop(self.body(shell, node, &state, input)),
            "if_statement" => state = self.branches(shell, node, state, input),
            "case_statement" => state = self.cases(shell, node, state, input),
            "while_statement" => {
                state = self.repeat(shell, state, |shell, state| self.body(shell, node, state, input))
            }
            "for_statement" | "c_style_for_statement" => state = self.for_loop(shell, node, state, input),
            "function_definition" => {
                shell.opaque("defines a function, which could stand in for any program");
                let body = node.child_by_field_name("body");
                self.sequence(shell, body.as_slice(), &state.without_variables(), input);
            }
            // What was recognised inside still shows targets.
            "ERROR" => {
                shell.opaque(NOT_UNDERSTOOD);
                self.body(shell, node, &state, input);
            }
            _ => shell.opaque(NOT_UNDERSTOOD),
        }
        Flow::from(&state)
    }

    pub(super) fn body(&self, shell: &mut Shell, node: Node, state: &State, input: &Stream) -> Flow {
        let children = self.children(shell, node, true);
        self.sequence(shell, &children, state, input)
    }

    fn branches(&self, shell: &mut Shell, node: Node, mut untaken: State, input: &Stream) -> State {
        let children = self.children(shell, node, true);
        let is_clause = |node: &Node| matches!(node.kind(), "elif_clause" | "else_clause");
        let (clauses, first): (Vec<_>, Vec<_>) = children.into_iter().partition(is_clause);
        let clauses: Vec<_> = clauses.into_iter().map(|clause| self.children(shell, clause, true)).collect();
        let mut taken = Vec::new();
        for nodes in std::iter::once(first).chain(clauses) {
            let Some(then) = nodes.iter().position(|node| node.kind() == "then") else {
                untaken = self.sequence(shell, &nodes, &untaken, input).either();
                continue;
            };
            let condition = self.sequence(shell, &nodes[..then], &untaken, input);
            taken.push(self.sequence(shell, &nodes[then..], &condition.ok, input).either());
            untaken = condition.failed;
        }
        taken.iter().fold(untaken, |all, one| all.merge(one))
    }

    fn cases(&self, shell: &mut Shell, node: Node, mut state: State, input: &Stream) -> State {
        for child in self.children(shell, node, true).into_iter().filter(Node::is_named) {
            if child.kind() != "case_item" {
                self.scan(shell, child, &mut state, Context::Enclosed);
                continue;
            }
            let nodes = self.children(shell, child, true);
            let (patterns, body) =
                nodes.split_at(nodes.iter().position(|node| node.kind() == ")").unwrap_or(0));
            patterns.iter().for_each(|pattern| self.scan(shell, *pattern, &mut state, Context::Enclosed));
            state = state.merge(&self.sequence(shell, body, &state, input).either());
        }
        state
    }

    /// Walks a loop's body again for as long as a round makes something less certain.
    fn repeat(
        &self,
        shell: &mut Shell,
        mut state: State,
        round: impl Fn(&mut Shell, &State) -> Flow,
    ) -> State {
        loop {
            let mut next = state.merge(&round(shell, &state).either());
            if next.dirs != state.dirs {
                next.dirs = state.dirs.lose();
            }
            if next == state || !shell.spend(1) {
                return state;
            }
            state = next;
        }
    }

    fn for_loop(&self, shell: &mut Shell, node: Node, mut state: State, input: &Stream) -> State {
        let children = self.children(shell, node, true);
        let Some((body, head)) = children.split_last() else { return state };
        let mut values = Vec::new();
        let variable = node.child_by_field_name("variable");
        for &child in head.iter().filter(|child| child.is_named() && Some(**child) != variable) {
            if variable.is_some() {
                values.extend(fields(self.atoms(shell, child, &mut state)));
            } else {
                self.scan(shell, child, &mut state, Context::Arithmetic);
            }
        }
        let name = variable.map(|variable| self.source(variable));
        name.into_iter().for_each(|name| shell.note_variable(name, None));
        let hides_flag = |value: &Vec<Atom>| {
            let word = Word::new(value, "".into());
            word.hides_flag || word.text.starts_with('-')
        };
        if values.len() > MAX_UNROLLED && values.iter().all(|value| is_number(value)) {
            values = vec![NUMBER.into()];
        } else if values.is_empty() || values.len() > MAX_UNROLLED {
            values =
                vec![unknown_atoms("…", values.is_empty() || values.iter().any(hides_flag), false).collect()];
        }
        values.iter().fold(state, |state, value| {
            self.repeat(shell, state, |shell, state| {
                let mut state = state.clone();
                name.into_iter().for_each(|name| state.set(name, Some(value)));
                let mut state = self.sequence(shell, &[*body], &state, input).either();
                // The body may have changed what the condition and the update evaluate.
                let repeated = head.iter().skip_while(|child| variable.is_some() || child.kind() != ";");
                for child in repeated.filter(|child| child.is_named()) {
                    self.scan(shell, *child, &mut state, Context::Arithmetic);
                }
                Flow::from(&state)
            })
        })
    }
}
