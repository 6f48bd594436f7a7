//! What each tool takes. The doc comments are sent to the model, so every word costs context.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::error::{Error, Result};
use crate::model::TaskStatus;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Gate {
    /// Files to write
    #[serde(default)]
    pub paths: Vec<String>,
    /// Or a shell command to run
    pub command: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    pub words: String,
    pub limit: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TaskAction {
    List,
    Ready,
    Show,
    Add,
    Set,
    Claim,
    Close,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub action: TaskAction,
    pub id: Option<String>,
    pub title: Option<String>,
    pub owner: Option<String>,
    pub status: Option<TaskStatus>,
    pub next: Option<String>,
    pub description: Option<String>,
    /// Ids of tasks to wait for
    #[serde(default)]
    pub after: Vec<String>,
    #[serde(default)]
    pub not_after: Vec<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum IncidentAction {
    Open,
    List,
    Show,
    Adopt,
    Correct,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Incident {
    pub action: IncidentAction,
    pub id: Option<String>,
    /// The role that the prompt was for
    pub intended: Option<String>,
    /// The role that got it
    pub actual: Option<String>,
    pub summary: Option<String>,
    /// An age such as 30m, or a git revision
    pub since: Option<String>,
}

pub fn parse<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    serde_json::from_value(arguments).map_err(|error| {
        Error::usage(format!("bad arguments: {}", crate::text::clip(&error.to_string(), 400)))
            .hint("Repeat the call as the tool's schema describes it.")
    })
}

pub fn required(name: &str, value: Option<String>) -> Result<String> {
    value.ok_or_else(|| Error::usage(format!("this action needs `{name}`")).hint("Repeat the call with it."))
}

/// `T` and `role`, in the plain part of JSON Schema that every model provider accepts.
pub fn schema<T: JsonSchema>() -> Map<String, Value> {
    let settings = SchemaSettings::default()
        .with(|settings| settings.inline_subschemas = true)
        .with_transform(RecursiveTransform(simplify));
    let mut full = settings.into_generator().into_root_schema_for::<T>().to_value();
    full["properties"]["role"] = json!({ "type": "string" });
    let kept = ["type", "properties", "required"].into_iter();
    kept.filter_map(|key| Some((key.into(), full.get_mut(key)?.take()))).collect()
}

/// An optional argument is left out, not null.
fn simplify(schema: &mut Schema) {
    schema.remove("default");
    schema.remove("format");
    if let Some(Value::Array(types)) = schema.get("type") {
        let first = types.first().cloned().unwrap_or_default();
        schema.insert("type".into(), first);
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
}
