//! Lines that carry a mark of their own: `Add the route ← NEXT`, or a table's row whose state is `next`.

use super::step::{is_group, task_in_row, tidy};
use crate::intake::items::{Item, Shape, is_done, items};
use crate::intake::outline::Outline;
use crate::intake::vocabulary::{fold, is_among, opens_with};
use crate::mirror::lines::Kind;

const MAX_WRAPPED_LINES: usize = 12;
/// These mark a line wherever they stand in it.
pub const POINTERS: &str = "start here|resume here|continue here|do this first|do it first|do these first|do first|do this next|\
    do next|当前起点|从这里开始|empezar aqui|comecar aqui";
/// These mark it only at its end, or as a cell.
const STATES: &str = "next|next up|up next|next step|next task|siguiente|proximo|proxima|下一步|다음";
const BREAKS: [char; 16] =
    ['(', ')', '（', '）', '[', ']', ',', '.', ';', '—', '–', '←', '⬅', '👈', '|', '<'];

/// The line's text before its mark.
pub fn marked(text: &str) -> Option<&str> {
    let text = &text[..text.floor_char_boundary(300)];
    let is_row = text.starts_with('|');
    let mut pieces = text.split_inclusive(BREAKS).scan(0, |at, piece| {
        *at += piece.len();
        Some((*at - piece.len(), piece))
    });
    let (at, _) = pieces.find(|&(at, piece)| {
        let (before, after) = (&text[..at], &text[at + piece.len()..]);
        let ends = || !after.contains(char::is_alphanumeric) && !before.ends_with([',', '.', ';']);
        let is_cell = is_row && before.ends_with('|') && piece.ends_with('|');
        piece.len() < 30 && before.contains(char::is_alphabetic) && {
            let words = fold(piece);
            if is_row {
                is_cell && (is_among(&words, POINTERS) || is_among(&words, STATES))
            } else {
                let is_pointed_at = before.ends_with(['←', '⬅', '👈']) && opens_with(&words, "next");
                is_among(&words, POINTERS) || is_pointed_at || (is_among(&words, STATES) && ends())
            }
        }
    })?;
    Some(text[..at].trim_end_matches(BREAKS).trim_end())
}

/// Each marked line.
pub fn find<'a>(outline: &'a Outline) -> impl Iterator<Item = Item> + 'a {
    let lines = outline.lines;
    let prose =
        lines.iter().enumerate().filter(|(_, line)| line.kind == Kind::Text && !line.text.starts_with("# "));
    prose.filter(|(_, line)| marked(line.text.trim()).is_some()).filter_map(move |(index, line)| {
        let below = &lines[index..lines.len().min(index + MAX_WRAPPED_LINES)];
        let item =
            items(Item::default(), below, true).into_iter().next().filter(|it| it.line == line.number)?;
        let title = marked(&item.text)?;
        let text = match item.shape {
            Shape::Row => task_in_row(&item.text)?,
            Shape::Paragraph => return None,
            // A mark inside brackets or emphasis leaves them open.
            _ if title.matches("**").count() % 2 == 1
                || title.matches('(').count() > title.matches(')').count() =>
            {
                &item.text
            }
            _ => title,
        };
        let words = fold(title);
        let is_named = words.split(' ').count() >= 2 || !words.is_ascii();
        (is_named && !is_group(&words) && !is_done(title))
            .then(|| Item { text: tidy(text).into(), ..item.clone() })
    })
}
