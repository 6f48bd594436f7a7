//! Our block at the end of somebody else's Markdown or TOML file. Taking it out restores their bytes.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use crate::error::{Error, Result};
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
        let body = text::without_bom(file);
        let code: Vec<_> = Parser::new(if self.markdown { body } else { "" })
            .into_offset_iter()
            .filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))))
            .map(|(_, range)| range)
            .collect();
        let quoted =
            |at: usize| code.get(code.partition_point(|it| it.end <= at)).is_some_and(|it| it.start <= at);
        let markers: Vec<_> = body
            .split_inclusive('\n')
            .scan(0, |next, line| Some((std::mem::replace(next, *next + line.len()), line.trim_end())))
            .filter(|(at, line)| [self.begin, self.end].contains(line) && !quoted(*at))
            .map(|(at, line)| (at + file.len() - body.len(), line))
            .collect();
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
