//! `freeze --from`: the template, YAML or JSON, told apart by content.

use clap::ValueEnum;

use super::field::{Entry, Field, Slot};
use super::items::{is_placeholder, is_rule, unwrapped};
use super::label::{heading, label_at};
use super::structured::{json_entries, yaml_entries};
use super::vocabulary::{field_named, template_field};
use super::{Intake, template};
use crate::error::{Error, Result};
use crate::mirror::lines::{Kind, Line, front_matter, key_of, lines};
use crate::text::clip;

const MAX_WARNINGS: usize = 20;
/// Each note is a write of its own, so the rest are joined into one.
const MAX_NOTES: usize = 10;

pub fn read_freeze(name: &str, text: &str) -> Result<Intake> {
    let lines = lines(text);
    let mut intake = Intake::default();
    let (entries, is_data) = entries(name, &lines)?;
    for entry in &entries {
        let source = &lines[entry.lines.start - 1..(entry.lines.end - 1).min(lines.len())];
        let is_whole = place(name, entry, is_data, &mut intake)?;
        if !is_whole && is_data && !entry.label.is_empty() {
            let values: Vec<_> = entry.items.iter().map(|item| item.text.as_str()).collect();
            intake.notes.push(format!("{}: {}", entry.label, values.join("; ")));
        } else if !is_whole {
            intake.notes.extend(note(source));
        }
    }
    intake.warnings.truncate(MAX_WARNINGS);
    if intake.notes.len() > MAX_NOTES {
        let rest = intake.notes.split_off(MAX_NOTES).join("\n");
        intake.notes.push(rest);
    }
    if entries.iter().all(|entry| entry.label.is_empty()) && !intake.notes.is_empty() {
        intake
            .warnings
            .push(format!("{name}: no label such as `Single next action:`; the text is kept in Notes"));
    }
    Ok(intake)
}

/// The entries, and whether they come from YAML or JSON.
fn entries(name: &str, lines: &[Line]) -> Result<(Vec<Entry>, bool)> {
    let Some(first) = lines.iter().position(|line| !line.is_blank()) else { return Ok((Vec::new(), false)) };
    // JSON may come under a comment or a line of introduction.
    let is_object = |line: &Line| line.text.trim_end() == "{" || line.text.starts_with("{\"");
    let is_label =
        |index: usize| label_at(lines, index).is_some_and(|label| field_named(label.name).is_some());
    let object = (first..lines.len()).find(|&index| is_object(&lines[index]) || is_label(index));
    let first =
        object.filter(|&index| is_object(&lines[index]) && lines[index].kind == Kind::Text).unwrap_or(first);
    let fence = lines.iter().position(|line| line.kind == Kind::Fence).map(|open| {
        (open + 1, open + 1 + lines[open + 1..].iter().take_while(|line| line.kind == Kind::Code).count())
    });
    let has_labels_outside = (0..lines.len()).any(|index| lines[index].kind == Kind::Text && is_label(index));
    let (start, end) = match (front_matter(lines), fence) {
        (Some((open, close)), _) => (open + 1, close),
        (_, Some(fence)) if !has_labels_outside && !lines[first].text.trim_start().starts_with('{') => fence,
        _ => (first, lines.len()),
    };
    let data = &lines[start..end];
    let text: String = data.iter().flat_map(|line| [line.text, "\n"]).collect();
    let mut entries = if text.trim_start().starts_with('{') {
        json_entries(name, &text, start + 1).or_else(|error| {
            // `{next: go}` is YAML. With a quoted first key, JSON was meant.
            let is_json = text.trim_start()[1..].trim_start().starts_with('"');
            if is_json { Err(error) } else { yaml_entries(name, &text, start + 1) }
        })?
    } else if is_yaml(lines, start..end) {
        yaml_entries(name, &text, start + 1)?
    } else {
        let mut entries = template::entries(lines);
        // Only in a form that nobody filled in: elsewhere, `[no force push]` may be meant.
        let is_blank = |entry: &Entry| {
            entry.field == Some(Field::Next)
                && matches!(&entry.items[..], [only] if is_placeholder(&only.text))
        };
        if entries.iter().any(is_blank) {
            entries.iter_mut().for_each(Entry::drop_placeholders);
        }
        return Ok((entries, false));
    };
    for lines in [1..start + 1, end + 1..lines.len() + 1] {
        entries.push(Entry { lines, ..Entry::default() });
    }
    Ok((entries, true))
}

/// YAML starts with a key as programs spell them, and has none of the template's longer labels bare.
fn is_yaml(lines: &[Line], data: std::ops::Range<usize>) -> bool {
    let is_content = |line: &&Line| !line.is_blank() && !line.text.starts_with('#') && !is_rule(line.text);
    let Some(first) = lines[data.clone()].iter().find(is_content).map(|line| line.text) else { return false };
    let is_key = first.starts_with(['"', '\''])
        || key_of(first.trim_start()).is_some_and(|key| key.starts_with(|c: char| c.is_ascii_lowercase()));
    let is_template_label = |index: usize| {
        let is_bare = |name: &str| name.contains(' ') && !name.starts_with(['"', '\'']);
        !lines[index].text.starts_with(' ')
            && label_at(lines, index).is_some_and(|label| {
                label.depth == 0 && is_bare(label.name) && template_field(label.name).is_some()
            })
    };
    let has_headings = lines[data].iter().any(|line| heading(line.text).is_some_and(|(level, _)| level > 1));
    is_key && first.contains(':') && !has_headings && !(0..lines.len()).any(is_template_label)
}

/// Returns whether the fields now hold all that the entry says.
fn place(name: &str, entry: &Entry, is_data: bool, intake: &mut Intake) -> Result<bool> {
    let (line, label) = (entry.lines.start, clip(unwrapped(&entry.label), 60));
    let Some(field) = entry.field else {
        if !entry.items.is_empty() {
            intake
                .warnings
                .push(format!("{name}:{line}: `{label}` is not a freeze field; it is kept in Notes"));
        }
        return Ok(false);
    };
    let (values, drops_words) = entry.values();
    let mut values = values.into_iter().map(|item| item.text);
    if let Slot::Many(_, list) = field.slot(&mut intake.fields) {
        list.extend(values);
        return Ok(!drops_words);
    }
    let Some(value) = values.next() else { return Ok(!drops_words) };
    let word = unwrapped(&value).trim_end_matches('.');
    let (mut field, mut text, mut is_whole) = (field, value.clone(), !drops_words);
    let outcome = match field {
        Field::Prompt => return Ok(false),
        Field::Mode => choice(word).map(|mode| intake.fields.mode = Some(mode)),
        Field::Reason => choice(word).map(|reason| intake.fields.reason = Some(reason)),
        Field::To | Field::Intended => {
            let remark = [" (", " — ", " – ", " - ", ", "].iter().filter_map(|mark| word.find(mark)).min();
            text = unwrapped(&word[..remark.unwrap_or(word.len())]).trim_start_matches('@').to_lowercase();
            is_whole &= remark.is_none();
            Ok(())
        }
        // A task's title is no task id.
        Field::Task if word.contains(char::is_whitespace) => {
            field = Field::Phase;
            Ok(())
        }
        _ => Ok(()),
    };
    match outcome {
        Err(choices) if is_data => {
            let problem = format!("`{label}` cannot be `{}`", clip(word, 60));
            return Err(Error::at(name, line, problem).hint(format!("Use one of: {choices}.")));
        }
        Err(choices) => {
            intake
                .warnings
                .push(format!("{name}:{line}: `{label}` is not one of {choices}; it is kept in Notes"));
            return Ok(false);
        }
        Ok(()) => {}
    }
    let Slot::One(key, slot) = field.slot(&mut intake.fields) else { return Ok(is_whole) };
    match slot.as_ref().filter(|earlier| **earlier != text) {
        None => *slot = Some(text),
        Some(_) if matches!(field, Field::Next | Field::To | Field::Intended) => {
            return Err(Error::at(name, line, format!("`{label}` gives `{key}` a second, different value"))
                .hint("Keep one of the two."));
        }
        Some(earlier) => {
            // The template's own label outranks a looser one that came first.
            let loser =
                if template_field(&entry.label).is_some() { earlier.clone() } else { return Ok(false) };
            *slot = Some(text);
            intake.notes.push(format!("{key}: {loser}"));
        }
    }
    Ok(is_whole)
}

/// The keyword, or else the list of those allowed.
fn choice<T: ValueEnum>(word: &str) -> Result<T, String> {
    T::from_str(word, true).map_err(|_| {
        let names = T::value_variants()
            .iter()
            .filter_map(|value| Some(value.to_possible_value()?.get_name().to_string()));
        names.collect::<Vec<_>>().join(", ")
    })
}

/// The lines as they were typed, without the fence or rule that only framed the template.
fn note(lines: &[Line]) -> Option<String> {
    let has_code = lines.first().is_some_and(|first| first.kind == Kind::Text)
        && lines.iter().any(|line| line.kind == Kind::Code);
    let is_text =
        |line: &Line| !line.is_blank() && !is_rule(line.text) && (has_code || !line.is_bare_fence());
    let kept = &lines[lines.iter().position(is_text)?..=lines.iter().rposition(is_text)?];
    Some(kept.iter().map(|line| line.text).collect::<Vec<_>>().join("\n"))
}
