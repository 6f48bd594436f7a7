//! Templates to text. Users' text is made safe before any template sees it, so an override cannot get that wrong.

mod budget;
pub mod prompt;

use std::sync::OnceLock;

use serde::Serialize;
use serde_json::Value;
use tera::{Context, ErrorKind, Tera};

use crate::error::{Error, Result};
use crate::model::Layout;
use crate::{markdown, text};

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Template {
    pub name: &'static str,
    pub file: &'static str,
    pub purpose: &'static str,
    #[serde(skip)]
    pub source: &'static str,
}

macro_rules! templates {
    ($($constant:ident: $name:literal $extension:literal $purpose:literal,)*) => {
        $(pub const $constant: Template = Template {
            name: $name,
            file: concat!($name, ".", $extension, ".tera"),
            purpose: $purpose,
            source: include_str!(concat!("../../templates/", $name, ".", $extension, ".tera")),
        };)*
        pub const ALL: &[Template] = &[$($constant),*];
    };
}

templates! {
    RESUME: "resume" "txt" "the resume prompt, below its address line",
    BRIEF: "brief" "txt" "what a window with no role hears",
    CONTEXT: "context" "txt" "the warning that context is running out",
    STATUS: "status" "md" "the generated part of USER_STATUS.md",
    HANDOFF: "handoff" "md" "the generated part of a role's handoff",
    BOARD: "board" "md" "the text above a new board's table",
    ARCHIVE: "archive" "md" "a freeze's archive note",
    KEPT: "kept" "md" "an archive note of rotated or replaced text",
    LESSONS: "lessons" "md" "the top of a new lessons file",
    CORRECTIONS: "corrections" "md" "the top of a new CORRECTION.md",
    INCIDENT: "incident" "md" "an incident's section",
    RESOLUTION: "resolution" "md" "what resolving adds to that section",
    RECOVERY: "recovery" "md" "the recovery document",
}

/// Written before a project has overrides, so not one of [`ALL`].
pub const CONFIG: Template = Template {
    name: "config",
    file: "config.toml.tera",
    purpose: "a new handoff.toml",
    source: include_str!("../../templates/config.toml.tera"),
};

impl Template {
    pub fn named(name: &str) -> Result<Self> {
        let stem = name.split('.').next().unwrap_or(name);
        let found = ALL.iter().find(|template| template.name.eq_ignore_ascii_case(stem));
        found.copied().ok_or_else(|| {
            Error::failed(format!("there is no template {name:?}")).hint("See `handoff template list`.")
        })
    }

    pub fn override_path(&self) -> String {
        format!("{}/{}", Layout::TEMPLATES, self.file)
    }

    /// The built-in template, compiled once. Calling this early moves the work to where there is time for it.
    pub fn compiled(&self) -> &'static Tera {
        static COMPILED: [OnceLock<Tera>; ALL.len() + 1] = [const { OnceLock::new() }; ALL.len() + 1];
        let index = ALL.iter().position(|template| template.name == self.name).unwrap_or(ALL.len());
        COMPILED[index].get_or_init(|| {
            let mut tera = Tera::default();
            tera.add_raw_template(self.file, &self.source.replace("\r\n", "\n"))
                .expect("the tests compile every built-in template");
            tera
        })
    }

    pub fn render(&self, values: &Value) -> String {
        let context = Context::from_serialize(&self.made_safe(values));
        let rendered = context.and_then(|context| self.compiled().render(self.file, &context));
        format!("{}\n", rendered.expect("the tests render every built-in template").trim())
    }

    /// Renders a user's version of this template.
    pub fn render_source(&self, source: &str, values: &Value) -> Result<String> {
        let source = text::without_bom(source).replace("\r\n", "\n");
        let rendered = budget::render(self.file, &source, &self.made_safe(values)).map_err(|error| {
            match error.kind() {
                ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
                    self.fault(report.span().start_line, report.message())
                }
                other => self.fault(1, &other.to_string()),
            }
        })?;
        let structural = |line: &&str| {
            ["<!-- handoff:", "<<<<<<<", ">>>>>>>", "next_action:"]
                .iter()
                .any(|start| line.starts_with(start))
        };
        if let Some(line) = rendered.lines().find(structural).filter(|_| self.file.contains(".md")) {
            let number = source.lines().position(|source| structural(&source)).unwrap_or(0) + 1;
            return Err(self.fault(number, &format!("it writes {line:?}, which would break the file")));
        }
        Ok(format!("{}\n", rendered.trim()))
    }

    /// Values with every field filled in, for checking an override.
    pub fn sample(&self) -> Value {
        let mut samples: Value = serde_json::from_str(include_str!("../../templates/samples.json"))
            .expect("the tests read the samples");
        samples[self.name].take()
    }

    fn fault(&self, line: usize, problem: &str) -> Error {
        Error::at(self.override_path(), line, text::clip(&text::one_line(problem), 300))
            .hint("Mend that line, or delete the file to use the built-in template.")
    }

    fn made_safe(&self, value: &Value) -> Value {
        match value {
            Value::String(text) if self.file.contains(".md") => markdown::escape(text).into(),
            // Indented, a later line cannot pass for one of the prompt's own.
            Value::String(text) if self.file.contains(".txt") => {
                text::printable(text).replace('\n', "\n  ").into()
            }
            Value::Array(items) => items.iter().map(|item| self.made_safe(item)).collect(),
            Value::Object(fields) => {
                fields.iter().map(|(key, value)| (key.clone(), self.made_safe(value))).collect()
            }
            other => other.clone(),
        }
    }
}
