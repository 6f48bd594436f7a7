//! PowerShell scripts that only read: variables, loops, formatting and known commands.
//!
//! Every token is allow-listed. We are not told which shell will run the text, so the list also leaves
//! out what a POSIX shell would quote differently or take for a program's name.

use super::args::listed;
use super::rules::{self, powershell::READERS};
use super::word::Word;

const MAX_BYTES: usize = 16 * 1024;
const MAX_DEPTH: usize = 24;

const KEYWORDS: &str = "if elseif else foreach for while try catch finally return throw break continue exit";
const ALSO_READ: &str = "select group % ? foreach Set-Location Push-Location Pop-Location";
/// A POSIX shell has these too, and no argument makes either kind write.
const SHARED: &str = "cd ls dir cat type echo pwd";
const OPERATORS: &str = "-eq -ne -gt -ge -lt -le -like -notlike -match -notmatch -cmatch -contains -notcontains -in \
    -notin -and -or -not -f -join -split -replace";
const METHODS: &str = "Trim TrimStart TrimEnd Split Substring ToString ToLower ToUpper Contains ContainsKey StartsWith \
    EndsWith IndexOf LastIndexOf PadLeft PadRight AddDays AddHours AddMinutes Min Max Round Floor Ceiling Escape \
    Match Matches IsMatch Join IsNullOrWhiteSpace ReadAllText ReadAllLines ReadAllBytes GetString new";
const TYPES: &str = "int long double string char datetime regex Math pscustomobject ordered IO.File System.IO.File \
    Text.Encoding System.Text.Encoding Text.UTF8Encoding System.Text.UTF8Encoding";
const PRESET: &str = "true false null PWD HOME Matches LASTEXITCODE PSVersionTable";
const SETS_ENCODING: &str = "[Console]::OutputEncoding";

pub fn only_reads(text: &str) -> bool {
    let mut script = Script { rest: text, ..Script::default() };
    text.len() <= MAX_BYTES
        && !text.contains(['‘', '’', '‚', '‛', '“', '”', '„', '\0'])
        && script.statements(None, false).is_some()
        && script.is_powershell
}

fn among(names: &str, name: &str) -> bool {
    names.split_ascii_whitespace().any(|known| known.eq_ignore_ascii_case(name))
}

/// Each step returns `None` at the first thing that is not allowed.
#[derive(Default)]
struct Script<'t> {
    rest: &'t str,
    /// Each variable that was set, and whether only ever to a text that is no option.
    variables: Vec<(&'t str, bool)>,
    is_powershell: bool,
    depth: usize,
}

impl<'t> Script<'t> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, fits: impl Fn(char) -> bool) -> &'t str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !fits(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn name(&mut self) -> &'t str {
        self.take(|c| c.is_ascii_alphanumeric() || c == '_')
    }

    /// Skips blanks, and says whether the statement is over.
    fn ends(&mut self) -> bool {
        self.take(|c| c == ' ' || c == '\t');
        self.rest.is_empty()
            || self.rest.starts_with([';', '\n', '\r', '|', ')', '}', ']'])
            || self.rest.starts_with("&&")
    }

    /// `is_data`: a POSIX shell would not look for a program's name at the start.
    fn statements(&mut self, close: Option<&str>, mut is_data: bool) -> Option<()> {
        self.depth += 1;
        (self.depth < MAX_DEPTH).then_some(())?;
        let is_table = is_data && close == Some("}");
        loop {
            let gap = self.take(|c| " \t\r\n;|".contains(c));
            is_data &= !gap.contains([';', '|']);
            if close.map_or(self.rest.is_empty(), |close| self.eat(close)) {
                self.depth -= 1;
                return Some(());
            }
            if self.eat("&&") {
                is_data = false;
            } else {
                is_data = self.statement(is_data, gap.contains('|'), is_table)?;
            }
        }
    }

    /// Says whether it was the left side of an assignment.
    fn statement(&mut self, is_data: bool, is_piped: bool, in_table: bool) -> Option<bool> {
        let start = self.rest;
        if start.starts_with(|c: char| c.is_ascii_alphabetic() || c == '%' || c == '?') {
            let name = self.take(|c| c.is_ascii_alphanumeric() || "%?-_.".contains(c));
            if in_table
                && !is_piped
                && self.rest.trim_start().starts_with('=')
                && is_harmless_key(name, self.rest)
            {
                self.ends();
                return Some(self.eat("="));
            }
            if is_piped || !among(KEYWORDS, name) {
                self.command(name)?;
            }
            return Some(false);
        }
        if self.eat("++$") {
            let name = self.name();
            return (self.variable(name) == Some(false) && self.ends()).then_some(false);
        } else if self.assignment()? {
            return Some(true);
        }
        self.rest = start;
        let names_program = |text: &str| {
            let text = text.split(['\'', '"']).next().unwrap_or_default();
            !text.starts_with('-') && !text.contains([' ', '$', '{', '=', ':', '\\']) && !is_data
        };
        if start
            .strip_prefix(['\'', '"'])
            .is_some_and(|text| !text.starts_with(['\'', '"']) && names_program(text))
            || start.starts_with(['.', '/', '*', ')', '}', ']'])
            || start.is_empty()
        {
            return None;
        }
        self.expression().map(|()| false)
    }

    /// Only a variable of the script's own may be set: setting a property can change a file.
    fn assignment(&mut self) -> Option<bool> {
        let name = if self.eat(SETS_ENCODING) {
            "OutputEncoding"
        } else if self.eat("$script:") || self.eat("$") {
            self.name()
        } else {
            return Some(false);
        };
        self.ends();
        let replaces = self.eat("=");
        if !(replaces || self.eat("+=") || self.eat("++") || self.eat("in ")) {
            return Some(false);
        }
        self.ends();
        let literal = self.rest.strip_prefix('\'').and_then(|rest| rest.split_once('\''));
        let is_plain = replaces
            && literal.is_some_and(|(text, after)| !text.starts_with('-') && after.starts_with([';', '\n']));
        let steers = name.starts_with("PS") || (name.len() > 1 && !name.contains(char::is_lowercase));
        match self.variable(name) {
            _ if steers || name.is_empty() => return None,
            // In a loop, the new value could reach a command that was already judged.
            Some(true) if !is_plain => return None,
            Some(_) => {}
            None => self.variables.push((name, is_plain)),
        }
        self.is_powershell = true;
        Some(true)
    }

    fn variable(&self, name: &str) -> Option<bool> {
        self.variables.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, plain)| *plain)
    }

    fn expression(&mut self) -> Option<()> {
        while !self.ends() {
            if self.rest.starts_with("++") || self.rest.starts_with("--") {
                return None;
            } else if self.rest.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic)) {
                among(OPERATORS, self.take(|c| c == '-' || c.is_ascii_alphabetic())).then_some(())?;
            } else if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
                let unit = self.name().trim_start_matches(|c: char| c.is_ascii_digit());
                (unit.is_empty() || among("kb mb gb", unit)).then_some(())?;
            } else if !["..", "+", "-", "*", "/", "%", ",", "!"].iter().any(|operator| self.eat(operator)) {
                let is_block = self.rest.starts_with('{');
                self.value()?;
                // What follows a block or a condition may be `else`, or the next statement.
                if is_block || self.rest.trim_start().starts_with('{') {
                    return Some(());
                }
            }
        }
        Some(())
    }

    /// A string, a variable, a type or a group, and the members taken from it.
    fn value(&mut self) -> Option<()> {
        if self.rest.starts_with(['\'', '"']) {
            self.string()?;
        } else if self.eat("@(") {
            self.statements(Some(")"), true)?;
        } else if self.eat("$(") || self.eat("(") {
            self.statements(Some(")"), false)?;
        } else if self.eat("@{") {
            self.statements(Some("}"), true)?;
        } else if self.eat("{") {
            self.statements(Some("}"), false)?;
        } else if self.eat("[") {
            (among(TYPES, self.take(|c| c.is_ascii_alphanumeric() || c == '.')) && self.eat("]"))
                .then_some(())?;
        } else if self.eat("$env:") {
            self.name();
        } else {
            (self.eat("$script:") || self.eat("$")).then_some(())?;
            let name = self.name();
            let is_item = name == "_" && self.depth > 1;
            (is_item || among(PRESET, name) || self.variable(name).is_some()).then_some(())?;
        }
        loop {
            if !self.rest.starts_with("..") && (self.eat(".") || self.eat("::")) {
                let member = self.name();
                if member.is_empty() || (self.rest.starts_with(['(', '{']) && !among(METHODS, member)) {
                    return None;
                } else if self.eat("(") {
                    self.statements(Some(")"), true)?;
                }
            } else if self.eat("[") {
                self.statements(Some("]"), true)?;
            } else {
                return Some(());
            }
        }
    }

    /// The text, or nothing if more than a plain text stands between the quotes.
    fn string(&mut self) -> Option<Option<&'t str>> {
        if self.eat("'") {
            let text = self.take(|c| c != '\'');
            return self.eat("'").then_some(Some(text));
        }
        self.eat("\"");
        let mut is_plain = true;
        loop {
            let text = self.take(|c| !"\"$`".contains(c));
            if text.ends_with('\\') && self.rest.starts_with('"') {
                return None;
            } else if self.eat("\"") {
                return Some(is_plain.then_some(text));
            } else if self.eat("$(") {
                self.statements(Some(")"), false)?;
            } else if !(self.eat("`t") || self.eat("`n") || self.eat("$"))
                || self.rest.starts_with(['{', '['])
            {
                return None;
            }
            is_plain = false;
        }
    }

    fn command(&mut self, name: &str) -> Option<()> {
        let is_cmdlet = among(READERS, name) || among(ALSO_READ, name);
        let takes_blocks = among("ForEach-Object % foreach", name);
        self.is_powershell |= is_cmdlet;
        let mut words = Vec::new();
        while let gap = self.rest.starts_with([' ', '\t'])
            && !self.ends()
        {
            if self.eat("2>$null") || self.eat("2>&1") {
                self.rest.chars().next().is_none_or(|c| " \r\n;|)}".contains(c)).then_some(())?;
            } else if takes_blocks {
                // Without a block, it calls the method that it is given.
                self.rest.starts_with('{').then(|| self.value())??;
            } else if (is_cmdlet || among(SHARED, name))
                && self.rest.starts_with(['\'', '"', '$', '@', '(', '{'])
            {
                self.value()?;
            } else {
                (gap || is_cmdlet).then_some(())?;
                words.push(self.word()?);
            }
        }
        (is_cmdlet || among(SHARED, name) || rules::only_reads(name, &words)).then_some(())
    }

    fn word(&mut self) -> Option<Word> {
        if self.rest.starts_with(['\'', '"']) {
            let text = self.string()?;
            return Some(text.map_or(Word::unknown("…", true), Word::literal));
        } else if self.eat("$") {
            let name = self.name();
            return Some(Word::unknown(name, !self.variable(name)?));
        }
        let text = self.take(|c| c.is_alphanumeric() || "-_./\\:,=*?~^+%".contains(c));
        let escapes = (text.ends_with('\\') && !self.rest.is_empty() && !self.rest.starts_with(' '))
            || (text.starts_with(['-', '\\']) && text.contains('\\'));
        let word = if text.contains(['*', '?']) { Word::glob(text) } else { Word::literal(text) };
        // A comma makes a list, whose items are words of their own.
        (!text.is_empty() && !escapes && text != "--%" && !text.contains(",-")).then_some(word)
    }
}

/// To a POSIX shell, `name =` runs `name`, and `NAME=value` sets a variable.
fn is_harmless_key(name: &str, rest: &str) -> bool {
    let is_variable = rest.starts_with('=') && (name.len() == 1 || name.contains(char::is_lowercase));
    (is_variable && name != "path")
        || (name.starts_with(char::is_uppercase) && !rest.starts_with('='))
        || listed("n e", name)
}
