//! `awk`: a program that neither redirects, pipes nor calls `system`.

use super::sed::delimited;
use super::{Args, Call, Check, Rule, rule};
use crate::gate::shell::Effect;
use crate::gate::shell::target::Writes;
use crate::gate::shell::word::Word;

pub const RULES: &[Rule] = &[rule(
    "awk gawk mawk nawk",
    "has a program that is not known to only print",
    Check::With(awk),
    &[
        ("awk -F'|' 'NR>1 && $2 >= 3 || /a|b>/ {print $1 \" > \" ($2 > 1), $3/2; n = a > b}' \"$f\"", "read"),
        ("awk -v n=\"$x\" '{ if ($1 > n) print }' a", "read"),
        ("awk '{print > \"out\"}' a", "write out"),
        ("awk '{printf \"%s\",\n $1 >> $2}' a", "write ?"),
        ("awk -i inplace '{print}' a", "write a ?"),
        ("awk '{print | \"sh\"}' a", "opaque"),
        ("awk 'BEGIN { system(\"rm x\") }'", "opaque"),
        ("awk '{ a = b++ / 2; system(\"x\"); c = d / 2 }'", "opaque"),
        ("awk '{ if ($1) /#/; print > \"out\" }'", "write out"),
        ("awk -f script a", "opaque"),
    ],
)];

fn awk(call: &Call) -> Effect {
    let (args, operands) = Args::leading(call.words, "-F -v -i -f");
    let Some((program, files)) = operands.split_first() else { return call.opaque() };
    if args.values("-i").any(|library| library.text == "inplace") {
        return call.writes(Writes::of(files, false).and_unseen(true));
    }
    match program.exact().filter(|_| args.only("--csv --posix", "-F -v")).and_then(redirects) {
        Some(writes) => call.writes(writes),
        None => call.opaque(),
    }
}

/// `None` if the program may run a command.
fn redirects(program: &str) -> Option<Writes> {
    if program.match_indices("system").any(|(at, _)| program[at + 6..].trim_start().starts_with(['(', '\\']))
    {
        return None;
    }
    let mut writes = Writes::default();
    let (mut rest, mut depth, mut printing, mut after_value) = (program, 0, None, false);
    // After the condition of `if`, `while` or `for`, a slash begins a pattern.
    let mut conditions = Vec::new();
    while let Some(c) = rest.chars().next() {
        let after = &rest[c.len_utf8()..];
        let name = &rest
            [..rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.').unwrap_or(rest.len())];
        let mut is_value = false;
        rest = match c {
            ' ' | '\t' | '\\' | '+' | '-' | '#' => {
                is_value = after_value;
                match c {
                    '#' => after.trim_start_matches(|c| c != '\n'),
                    '\\' => after.strip_prefix('\n')?,
                    _ => after,
                }
            }
            '"' | '/' if c == '"' || !after_value => {
                is_value = true;
                delimited(after, c, c == '/')?
            }
            '|' => after.strip_prefix('|')?,
            '@' => return None,
            '>' if printing == Some(depth) => {
                let file =
                    after.trim_start_matches(['>', ' ']).strip_prefix('"').and_then(|s| s.split_once('"'));
                let whole = file.filter(|(_, rest)| rest.trim_start().starts_with([';', '}']));
                writes.add(&whole.map_or(Word::unknown("", false), |(name, _)| Word::literal(name)), false);
                after.trim_start_matches('>')
            }
            _ if !name.is_empty() => {
                is_value = !matches!(name, "print" | "printf" | "return" | "else" | "do" | "case");
                if matches!(name, "print" | "printf") {
                    printing = Some(depth);
                }
                if matches!(name, "if" | "while" | "for") {
                    conditions.push(depth);
                }
                &rest[name.len()..]
            }
            _ => {
                depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
                is_value = matches!(c, ')' | ']') && conditions.pop_if(|outer| *outer == depth).is_none();
                if matches!(c, ';' | '}') || (c == '\n' && after_value) {
                    printing = None;
                }
                after
            }
        };
        after_value = is_value;
    }
    Some(writes)
}
