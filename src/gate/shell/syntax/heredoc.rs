//! Takes here-documents out of a script before it is parsed.
//!
//! The grammar ends one at any line that merely starts with the delimiter, misses substitutions in
//! it, and fails on much that may follow the operator. So `<<EOF` becomes the plain redirect `< EOF`
//! and the body becomes spaces; the tree then confirms that the operator was not itself quoted.

use std::ops::Range;

use tree_sitter::Node;

/// Each operator with no end costs a search of the whole text.
const MAX_UNENDED: usize = 32;

pub struct Heredoc {
    /// The `<<` or `<<-`.
    pub operator: Range<usize>,
    /// The newline that ends the operator's line.
    line_end: usize,
    pub body: Range<usize>,
    /// Just past the closing delimiter.
    end: usize,
    pub quoted: bool,
}

/// Everything that looks like a here-document, but for the operators at `rejected` offsets.
pub fn candidates(text: &str, rejected: &[usize]) -> Vec<Heredoc> {
    let mut found: Vec<Heredoc> = Vec::new();
    let (mut at, mut unended) = (0, 0);
    while let Some(start) = text[at..].find("<<").map(|offset| at + offset)
        && unended < MAX_UNENDED
    {
        let last = found.last();
        if let Some(last) = last.filter(|last| start > last.line_end && start < last.end) {
            at = last.end;
            continue;
        }
        let run = text[start..].bytes().take_while(|&byte| byte == b'<').count();
        at = start + run;
        if run == 2 && !rejected.contains(&start) {
            match read(text, start, last.filter(|last| start < last.line_end)) {
                Some(heredoc) => found.push(heredoc),
                None => unended += 1,
            }
        }
    }
    found
}

/// `earlier` is a here-document opened on the same line, whose body comes first.
fn read(text: &str, start: usize, earlier: Option<&Heredoc>) -> Option<Heredoc> {
    let strips_tabs = text[start + 2..].starts_with('-');
    let operator = start..start + 2 + usize::from(strips_tabs);
    let (delimiter, quoted) = delimiter(text[operator.end..].trim_start_matches([' ', '\t']))?;
    let line_end = match earlier {
        Some(earlier) => earlier.line_end,
        None => text[start..]
            .match_indices('\n')
            .map(|(at, _)| start + at)
            .find(|&at| !text[..at].ends_with('\\'))?,
    };
    let body_start = earlier.map_or(line_end, |earlier| earlier.end) + 1;
    let crlf = text[..line_end].ends_with('\r');
    let mut at = body_start;
    for line in text.get(body_start..)?.split('\n') {
        let bare = if strips_tabs { line.trim_start_matches('\t') } else { line };
        // Bash also accepts `EOF)` as the end of one inside a substitution.
        if let Some(rest) = bare.strip_prefix(delimiter)
            && (rest.is_empty() || rest.starts_with(')') || (crlf && rest == "\r"))
        {
            let end = at + line.len() - rest.len();
            return Some(Heredoc { operator, line_end, body: body_start..at, end, quoted });
        }
        at += line.len() + 1;
    }
    None
}

fn delimiter(text: &str) -> Option<(&str, bool)> {
    let (name, rest, quoted) = match text.chars().next()? {
        quote @ ('\'' | '"') => text[1..].split_once(quote).map(|(name, rest)| (name, rest, true))?,
        first => {
            let text = text.strip_prefix('\\').unwrap_or(text);
            let end = text.find(|c: char| !c.is_alphanumeric() && !"_-.".contains(c))?;
            (&text[..end], &text[end..], first == '\\')
        }
    };
    let whole = rest.starts_with([' ', '\t', '\r', '\n', ';', '|', '&', '<', '>', ')']);
    (whole && !name.is_empty() && !name.contains(['\\', '\n'])).then_some((name, quoted))
}

pub fn blank_out(text: &str, heredocs: &[Heredoc]) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for heredoc in heredocs {
        bytes[heredoc.operator.start + 1..heredoc.operator.end].fill(b' ');
        bytes[heredoc.body.start..heredoc.end].fill(b' ');
    }
    // Whole characters were replaced, so nothing is lost.
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Heredoc {
    /// Whether the tree has a redirect at the operator, and its line really ends where we took it to.
    pub fn is_confirmed(&self, root: Node) -> bool {
        let around = |start: usize, end: usize| root.descendant_for_byte_range(start, end);
        let redirect = around(self.operator.start, self.operator.end).map(|node| node.kind());
        let line = around(self.line_end, self.line_end + 1);
        redirect == Some("file_redirect")
            && line.is_some_and(|node| {
                node == root
                    || node.kind() == "\n"
                    || (node.start_byte() <= self.operator.start && node.child_count() > 0)
            })
    }
}
