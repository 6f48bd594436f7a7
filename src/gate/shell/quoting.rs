//! A backslash escapes nothing in PowerShell, so what a POSIX shell takes for text may be commands there.

use super::rules;
use super::word::Word;

const SEPARATORS: [char; 6] = [';', '|', '&', '\n', '(', '{'];

pub fn hides_command(text: &str) -> bool {
    if !text.contains('\\') {
        return false;
    }
    let (mut posix, mut powershell) = (Quotes::new('\\'), Quotes::new('`'));
    let (mut hides, mut previous, mut in_comment) = (false, ' ', false);
    for (at, c) in text.char_indices() {
        let is_code = powershell.open.is_none() && !powershell.escaped && !in_comment;
        let rest = &text[at + c.len_utf8()..];
        // PowerShell has no here-documents, and runs nothing of a text that it cannot parse.
        let opens_heredoc = (is_code && c == ' ' && rest.starts_with("<<"))
            || (powershell.open == Some('"')
                && !powershell.escaped
                && c == '$'
                && rest.starts_with("(cat <<"));
        if opens_heredoc && !hides {
            return false;
        }
        let interpolates = c == '$' && posix.escaped && powershell.open == Some('"') && !powershell.escaped;
        hides |= interpolates && rest.strip_prefix('(').is_some_and(|inner| is_command('(', inner));
        // An escaped line break only continues a line.
        let is_text = posix.open.is_some() || (posix.escaped && c != '\n');
        if is_text && (is_code || (in_comment && c == '\n')) {
            hides |= (c == '>' && posix.open.is_some() && " \"12*".contains(previous))
                || (SEPARATORS.contains(&c) && is_command(c, rest));
        }
        in_comment = (in_comment && c != '\n') || (is_code && c == '#' && previous.is_whitespace());
        posix.take(c);
        if !in_comment {
            powershell.take(c);
        }
        previous = c;
    }
    hides && powershell.open.is_none()
}

/// Whether what follows a separator is more than a read, or than one word of a pattern such as `(a|b)`.
fn is_command(separator: char, rest: &str) -> bool {
    let end = rest.find(|c| SEPARATORS.contains(&c) || ")}\"".contains(c)).unwrap_or(rest.len());
    let (piece, after) = rest.split_at(end);
    let mut words = piece.split_whitespace();
    let Some(name) = words.next() else { return separator == '&' && after.starts_with('"') };
    let words: Vec<_> = words.map(Word::literal).collect();
    let is_statement = matches!(separator, ';' | '\n' | '&') || after.starts_with(';');
    let is_path = ["./", ".\\", "../", "/"].iter().any(|start| name.starts_with(start));
    if piece.contains("]::") || (name.starts_with(['$', '\'']) && is_statement) {
        return true;
    }
    let is_name = is_path || name == "." || name.starts_with(char::is_alphanumeric);
    let is_cmdlet = name.contains('-') && name.starts_with(char::is_uppercase);
    let runs = !words.is_empty()
        || (!name.ends_with('\\') && (is_statement || is_path || is_cmdlet || rules::is_known(name)));
    is_name && runs && (after.starts_with('"') || !rules::only_reads(name, &words))
}

struct Quotes {
    escape: char,
    open: Option<char>,
    escaped: bool,
}

impl Quotes {
    fn new(escape: char) -> Self {
        Self { escape, open: None, escaped: false }
    }

    fn take(&mut self, c: char) {
        match self.open {
            _ if self.escaped => self.escaped = false,
            None | Some('"') if c == self.escape => self.escaped = true,
            None if c == '"' || c == '\'' => self.open = Some(c),
            Some(quote) if quote == c => self.open = None,
            _ => {}
        }
    }
}
