//! Our block at the end of somebody else's Markdown or TOML file. Taking it out restores their bytes.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::markdown::{self, Line};
use crate::text;

pub(super) struct Block {
    begin: &'static str,
    end: &'static str,
    body: &'static str,
    /// Markers inside code blocks are only quoted.
    markdown: bool,
}

pub(super) const INSTRUCTIONS: Block = Block {
    begin: "<!-- handoff:instructions:begin -->",
    end: "<!-- handoff:instructions:end -->",
    body: include_str!("../../../templates/hosts/instructions.md"),
    markdown: true,
};

pub(super) const TOML_SERVER: Block = Block {
    begin: "# handoff:begin",
    end: "# handoff:end",
    body: "[mcp_servers.handoff]\ncommand = \"handoff\"\nargs = [\"mcp\"]\n",
    markdown: false,
};

impl Block {
    pub fn put(&self, name: &str, file: Option<&str>) -> Result<String> {
        let newline = text::line_ending(file.unwrap_or_default());
        let lines: Vec<_> = [self.begin].into_iter().chain(self.body.lines()).chain([self.end]).collect();
        let block = lines.join(newline);
        let Some(file) = file else { return Ok(block + newline) };
        if let Some(old) = self.find(name, file)? {
            return Ok(format!("{}{block}{}", &file[..old.start], &file[old.end..]));
        }
        // Always two breaks before it, so the file ends as it did.
        let (before, after) = file.split_at(without_break(file).len());
        let joined = format!("{before}{newline}{newline}{block}{after}");
        if self.find(name, &joined)?.is_none() {
            return Err(Error::at(
                name,
                text::line_at(file, before.len()),
                "the file ends inside a code block",
            )
            .hint("Close the code block and try again."));
        }
        Ok(joined)
    }

    /// `None` if the file held nothing but the block that we made it for.
    pub fn take(&self, name: &str, file: &str) -> Result<Option<String>> {
        let Some(block) = self.find(name, file)? else { return Ok(Some(file.into())) };
        let (before, after) = (&file[..block.start], &file[block.end..]);
        if text::without_bom(before).is_empty() {
            let rest = after.trim_start_matches(['\r', '\n']);
            return Ok((!rest.is_empty()).then(|| format!("{before}{rest}")));
        }
        Ok(Some(format!("{}{after}", without_break(without_break(before)))))
    }

    pub fn find(&self, name: &str, file: &str) -> Result<Option<Range<usize>>> {
        let is_marker = |line: &Line| [self.begin, self.end].contains(&line.text);
        let lines: Vec<_> = match self.markdown {
            true => markdown::live_lines(file).filter(is_marker).collect(),
            false => markdown::lines(file).filter(is_marker).collect(),
        };
        let bom = file.len() - text::without_bom(file).len();
        let markers: Vec<_> = lines.iter().map(|line| (line.start.max(bom), line.text)).collect();
        match markers[..] {
            [] => Ok(None),
            [(start, begin), (last, end)] if (begin, end) == (self.begin, self.end) => {
                Ok(Some(start..last + end.len()))
            }
            [.., (at, _)] => {
                Err(Error::at(name, text::line_at(file, at), "handoff's markers are not one pair")
                    .hint(format!("Leave one `{}` and one `{}` after it, or neither.", self.begin, self.end)))
            }
        }
    }
}

fn without_break(text: &str) -> &str {
    text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(text)
}
