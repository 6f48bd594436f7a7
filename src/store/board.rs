//! The table in `AGENT_BOARD.md`. Only its first two columns are ours.

use std::collections::HashMap;
use std::ops::Range;

use super::conflict;
use super::document::{REPAIR, in_endings_of};
use crate::error::{Error, Result};
use crate::markdown::{self, Line};
use crate::model::{Board, Permission, keyword};

/// A table row's first two cells.
struct Row<'a> {
    line: Line<'a>,
    role: String,
    word: String,
    /// Of the second cell, within the file.
    cell: Range<usize>,
}

fn row<'a>(text: &str, line: Line<'a>) -> Option<Row<'a>> {
    let content = line.text.trim_start();
    let (role, rest) = content.strip_prefix('|').unwrap_or(content).split_once('|')?;
    let word = rest.split('|').next()?;
    let start = line.start + text[line.start..line.end].trim_end().len() - rest.len();
    Some(Row { role: keyword(role), word: keyword(word), cell: start..start + word.len(), line })
}

impl Row<'_> {
    fn is_header(&self) -> bool {
        self.role == "role" && self.word == "mutation"
    }

    fn follows(&self, other: &Self) -> bool {
        self.line.start == other.line.end
    }

    fn has_border(&self) -> bool {
        self.line.text.trim_start().starts_with('|')
    }

    fn is_rule(&self) -> bool {
        self.line.text.contains('-') && self.line.text.chars().all(|c| "|-: \t".contains(c))
    }
}

/// Each table that has our header, with the header as its first row. A stray blank line does not end one.
fn tables(text: &str) -> Vec<Vec<Row<'_>>> {
    let mut tables: Vec<Vec<Row>> = Vec::new();
    let mut inside = false;
    let is_content = |line: &Line| !line.text.is_empty() && !line.text.trim_start().starts_with("<!--");
    for line in markdown::live_lines(text).filter(is_content) {
        match (row(text, line), tables.last_mut()) {
            (Some(row), _) if row.is_header() => {
                tables.push(vec![row]);
                inside = true;
            }
            (Some(row), Some(table)) if inside => match table.as_slice() {
                [.., before, above]
                    if row.is_rule() && row.follows(above) && !above.follows(before) && table.len() > 2 =>
                {
                    // The row above was another table's header.
                    table.pop();
                    inside = false;
                }
                // Prose can hold a `|` too.
                [first, .., above] if !row.follows(above) && first.has_border() && !row.has_border() => {
                    inside = false
                }
                _ => table.push(row),
            },
            _ => inside = false,
        }
    }
    tables
}

fn table<'a>(name: &str, text: &'a str) -> Result<Vec<Row<'a>>> {
    conflict::check(name, text)?;
    let mut tables = tables(text).into_iter();
    let missing = || Error::at(name, 1, "no table whose first columns are Role and Mutation").hint(REPAIR);
    let table = tables.next().ok_or_else(missing)?;
    match tables.next() {
        Some(second) => {
            Err(Error::at(name, second[0].line.number, "a second Role and Mutation table").hint(REPAIR))
        }
        None => Ok(table),
    }
}

fn body<'r, 'a>(table: &'r [Row<'a>]) -> impl Iterator<Item = &'r Row<'a>> {
    table[1..].iter().filter(|row| !row.is_rule() && !row.role.is_empty())
}

pub fn parse(name: &str, text: &str) -> Result<Board> {
    let table = table(name, text)?;
    let mut board = Board::default();
    let mut seen = HashMap::new();
    for row in body(&table) {
        if seen.insert(&row.role, &row.word).is_some_and(|word| *word != row.word) {
            return Err(Error::at(
                name,
                row.line.number,
                format!("a second row for {} that disagrees with the first", row.role),
            )
            .hint(REPAIR));
        }
        board.push(row.role.clone(), row.word.clone(), row.line.number);
    }
    Ok(board)
}

/// The strictest cell that a damaged board has for a role, if it has any.
pub fn salvage(text: &str, role: &str) -> Option<Permission> {
    let rows = markdown::live_lines(text).filter_map(|line| row(text, line)).filter(|row| row.role == role);
    rows.map(|row| Permission::from_keyword(&row.word)).max()
}

pub fn new_table(rows: &[(&str, Permission)]) -> String {
    let width = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or(0).max("Role".len());
    let line = |role: &str, word: &str| format!("| {role:width$} | {word:8} |\n");
    let body: String = rows.iter().map(|(role, permission)| line(role, permission.as_str())).collect();
    line("Role", "Mutation") + &line(&"-".repeat(width), "--------") + &body
}

/// Sets a role's cell, adds its row, or with `None` removes it.
pub fn set(name: &str, text: &str, role: &str, permission: Option<Permission>) -> Result<String> {
    let table = table(name, text)?;
    let rows: Vec<_> = body(&table).filter(|row| row.role == role).collect();
    let cell = |word: &str, width: usize| format!(" {word:0$} ", width.saturating_sub(2));
    let (mut changed, mut copied) = (String::new(), 0);
    for row in &rows {
        let (range, replacement) = match permission.map(Permission::as_str) {
            Some(word) if word == row.word => continue,
            Some(word) => (row.cell.clone(), cell(word, text[row.cell.clone()].chars().count())),
            None => (row.line.start..row.line.end, String::new()),
        };
        changed.extend([&text[copied..range.start], &replacement]);
        copied = range.end;
    }
    if let Some(permission) = permission.filter(|_| rows.is_empty()) {
        let mut words = [role, permission.as_str()].into_iter();
        let columns = table[0].line.text.trim().trim_matches('|').split('|');
        let cells: Vec<_> =
            columns.map(|column| cell(words.next().unwrap_or(""), column.chars().count())).collect();
        copied = table[table.len() - 1].line.end;
        let unended = if text[..copied].ends_with('\n') { "" } else { "\n" };
        changed.extend([&text[..copied], &in_endings_of(text, &format!("{unended}|{}|\n", cells.join("|")))]);
    }
    Ok(changed + &text[copied..])
}
