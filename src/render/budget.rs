//! Bounds the work of a user's template. Tera has no such limit, so each loop, assignment and growing
//! filter is given a call that spends from a budget. The budget grows with the values, and never depends on the clock.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use regex_lite::{Captures, Regex};
use tera::{Context, Error, ErrorKind, Kwargs, State, Tera, TeraResult, Value};

const SOURCE_BYTES: usize = 64 << 10;
const STEPS: usize = 20_000;
const OUTPUT_BYTES: usize = 256 << 10;
/// How many bytes or items of a variable cost one step.
const STEP_SIZE: usize = 256;
/// Either a raw block, or a tag that repeated work has to pass.
const TAGS: &str =
    r"(?s)\{%-?\s*raw\b.*?endraw|(\{%-?\s*)(endfor|continue|endcomponent|set(?:_global)?\s+(\w+))";
/// The filters whose result can be many times their input.
const GROWING: [&str; 4] = ["replace", "indent", "join", "split"];
/// How many bytes of such a result cost one step.
const RESULT_STEP_SIZE: usize = 2048;
const STRING: &str = r#""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`"#;

#[derive(Clone)]
struct Budget(Arc<AtomicUsize>);

impl Budget {
    fn spend(&self, steps: usize) -> TeraResult<()> {
        let spent = self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(steps));
        spent.map(drop).map_err(|_| Error::message("it loops too long, or builds too large a value"))
    }

    /// In place of Tera's own, which is free however often it is called.
    fn range(&self, arguments: &Kwargs) -> TeraResult<Vec<i64>> {
        let (start, end) = (arguments.get::<i64>("start")?.unwrap_or(0), arguments.must_get::<i64>("end")?);
        let step = arguments.get::<i64>("step_by")?.unwrap_or(1);
        let numbers = std::iter::successors(Some(start), |number| number.checked_add(step));
        let within = numbers.take_while(|number| if step < 0 { *number > end } else { *number < end });
        within.map(|number| self.spend(1).map(|()| number)).collect()
    }
}

struct Output {
    bytes: Vec<u8>,
    limit: usize,
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes.len() + bytes.len() > self.limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn render(name: &str, source: &str, values: &serde_json::Value) -> TeraResult<String> {
    if source.len() > SOURCE_BYTES {
        return Err(Error::message("it is over the limit of 64 KB"));
    }
    let (source, variables) = metered(source);
    let size = values.to_string().len();
    let budget = Budget(Arc::new((STEPS + size).into()));
    let mut tera = Tera::default();
    let for_range = budget.clone();
    tera.register_function("range", move |arguments: Kwargs, _: &State| for_range.range(&arguments));
    for filter in GROWING {
        let budget = budget.clone();
        tera.register_filter(
            format!("metered_{filter}"),
            move |value: &Value, arguments: Kwargs, state: &State| {
                budget.spend(result_size(filter, value, &arguments) / RESULT_STEP_SIZE)?;
                state.call_filter(filter, value, arguments)
            },
        );
    }
    tera.register_function("spend_step", move |_: Kwargs, state: &State| {
        let length = |name: &String| state.get::<Value>(name).ok()??.len();
        budget.spend(1 + variables.iter().filter_map(length).sum::<usize>() / STEP_SIZE).map(|()| false)
    });
    tera.add_raw_template(name, &with_metered_filters(&source))?;
    let mut output = Output { bytes: Vec::new(), limit: OUTPUT_BYTES + size * 8 };
    tera.render_to(name, &Context::from_serialize(values)?, &mut output).map_err(|error| {
        match error.kind() {
            ErrorKind::Io(_) => Error::message("it prints too much"),
            _ => error,
        }
    })?;
    String::from_utf8(output.bytes).map_err(Error::message)
}

/// The source with the calls added, each on its tag's own line, and the variables that it sets.
fn metered(source: &str) -> (String, Vec<String>) {
    let mut variables = Vec::new();
    let metered = Regex::new(TAGS).expect("a valid pattern").replace_all(source, |tag: &Captures| {
        variables.extend(tag.get(3).map(|name| name.as_str().to_owned()));
        match tag.get(1) {
            Some(opener) => format!("{}if spend_step() %}}{{% endif %}}{{% {}", opener.as_str(), &tag[2]),
            None => tag[0].to_owned(),
        }
    });
    variables.sort();
    variables.dedup();
    (metered.into_owned(), variables)
}

/// The source with each growing filter renamed, outside its text, its raw blocks and its strings.
fn with_metered_filters(source: &str) -> String {
    let pattern = |pattern: String| Regex::new(&pattern).expect("a valid pattern");
    let code =
        pattern(format!(r"(?s)\{{%-?\s*raw\b.*?endraw|\{{#.*?#\}}|(\{{[{{%](?:{STRING}|.)*?[}}%]\}})"));
    let filters = pattern(format!(r"(?s){STRING}|(\|\s*|\bfilter\s+)({})\b", GROWING.join("|")));
    let renamed = |found: &Captures| match found.get(1) {
        Some(lead) => format!("{}metered_{}", lead.as_str(), &found[2]),
        None => found[0].to_owned(),
    };
    let metered = |found: &Captures| match found.get(1) {
        Some(tag) => filters.replace_all(tag.as_str(), renamed).into_owned(),
        None => found[0].to_owned(),
    };
    code.replace_all(source, metered).into_owned()
}

/// At most how many bytes a growing filter builds.
fn result_size(filter: &str, value: &Value, arguments: &Kwargs) -> usize {
    let text = value.to_string();
    let argument = |name| arguments.get::<&str>(name).ok().flatten().unwrap_or_default();
    let (times, added) = match filter {
        "replace" => (text.matches(argument("from")).count(), argument("to").len()),
        "indent" => {
            (text.lines().count(), arguments.get::<usize>("width").ok().flatten().unwrap_or(4).min(1000) * 4)
        }
        "join" => (value.len().unwrap_or(0), argument("sep").len()),
        _ => (text.matches(argument("pat")).count(), size_of::<Value>()),
    };
    times.saturating_mul(added).saturating_add(text.len())
}
