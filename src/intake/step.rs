//! The first open step among the items under a label.

use super::doubt::{denies_work, has_alternative, is_example, is_no_action, is_topic, retracts_list};
use super::field::Field;
use super::items::{Item, Shape, bullet, cells, is_placeholder, unwrapped};
use super::vocabulary::{self, Strength, fold, is_among, mentions};

pub const MAX_LENGTH: usize = 1500;
pub const OPTIONS: &str = "options|option a|option 1|optional|possible|potential|ideas|candidates|pick one|\
    choose one|one of|any of|no particular order|any order|future|later|someday|long term|choose from|\
    pick from|pick any|choices|alternatives|nice to have|optionen|moglich*|possive*|possibil*|facultati*|\
    возможн*|опционально|opzioni|варианты|secenekler|選択肢|opcional|opciones|opcoes|posibles|候选|可选|\
    选项|選項|备选|候補|オプション|후보|옵션|선택지";
const CALENDAR: &str = "january|february|march|april|may|june|july|august|september|october|november|december|\
    jan|feb|mar|apr|jun|jul|aug|sep|sept|oct|nov|dec|monday|tuesday|wednesday|thursday|friday|saturday|sunday|\
    today|tomorrow|morning|afternoon|evening|next|week|session|day|on|at|of|am|pm|utc";
const GROUPS: &str = "immediate|immediately|now|today|tomorrow|this week|priority|priorities|short term|\
    urgent|critical|high|must|p0|p1|steps|tasks|order|inmediato|imediato|prioridad|prioridade|优先|立即|\
    短期|優先|즉시|우선";

const VERBS: &str = "add|address|apply|ask|build|check|clean|commit|complete|configure|confirm|connect|\
    continue|create|debug|decide|define|delete|deploy|design|document|enable|extend|finalize|finish|fix|\
    generate|get|implement|improve|install|integrate|investigate|make|measure|merge|migrate|move|port|\
    prepare|publish|push|re|rebuild|refactor|remove|replace|rerun|resolve|review|rewrite|run|set|ship|\
    start|submit|test|update|upgrade|validate|verify|wire|write|analyze|audit|begin|call|capture|change|\
    choose|collect|compare|convert|copy|determine|do|draft|edit|ensure|evaluate|execute|expand|explore|\
    export|extract|find|follow|handle|identify|inspect|keep|launch|look|monitor|open|optimize|pick|plan|\
    polish|pull|put|read|rebase|record|rename|reproduce|research|restart|restore|resume|retry|rotate|send|\
    split|switch|take|tell|try|tune|turn|upload|use|wait|watch|adjust|align|assess|attach|await|backfill|\
    benchmark|bring|bump|clear|clone|close|compile|conduct|consolidate|cut|develop|diagnose|disable|\
    discuss|download|drop|eliminate|enforce|enhance|establish|expose|fetch|fill|flip|gather|give|go|harden|\
    hook|import|initialize|introduce|land|load|obtain|paste|perform|populate|proceed|produce|promote|prove|\
    provide|provision|recheck|reconcile|redeploy|reduce|refine|refresh|regenerate|register|repair|repeat|\
    retest|revert|revisit|scaffold|select|setup|simplify|sync|tighten|trace|train|translate|triage|trigger";

/// Whether the text opens with an English imperative or a slash command.
pub fn is_order(text: &str) -> bool {
    let text = checkbox(text).1;
    text.trim_start_matches('`').starts_with('/')
        || fold(&text[..text.floor_char_boundary(40)])
            .split(' ')
            .next()
            .is_some_and(|word| is_among(word, VERBS))
}

/// Whether some clause is an order, as in `The cache is cold: warm it`.
pub fn has_order(text: &str) -> bool {
    text.split([':', '—', ';', ',']).take(20).any(is_order)
}

/// Sets `is_doubtful` when the items read as options, or as too much to be one step.
pub fn first_step(items: &[Item], strength: Strength, is_doubtful: &mut bool) -> Option<Item> {
    let (mut lead, mut skipped) = (None::<Item>, None::<&Item>);
    for (index, item) in items.iter().enumerate() {
        let is_part_of_skipped = skipped.is_some_and(|skipped| match skipped.shape {
            Shape::Heading => item.shape != Shape::Heading,
            _ => item.indent > skipped.indent,
        });
        if is_part_of_skipped {
            continue;
        }
        let (text, rest) = (tidy(&item.text), &items[index + 1..]);
        *is_doubtful |=
            item.shape == Shape::Paragraph && !is_order(text) && leads_to_list(rest) && retracts_list(text);
        let unlabelled = text.split_once(": ").map_or(text, |(_, value)| value);
        skipped = Some(item).filter(|_| {
            is_done(&item.text)
                || (item.shape == Shape::Heading && is_record(text))
                || is_placeholder(text)
                || is_placeholder(unlabelled)
                || is_remark(text)
        });
        if skipped.is_some() {
            continue;
        }
        let words = fold(&text[..text.floor_char_boundary(MAX_LENGTH)]);
        *is_doubtful |= lead.is_none() && item.shape != Shape::Code && !is_order(text) && denies_work(text);
        *is_doubtful |= lead.is_none() && is_example(text);
        let is_bold_line =
            item.shape == Shape::Paragraph && item.text.starts_with("**") && !text.contains("**");
        let introduces = text.ends_with([':', '：']);
        let follows = rest.first().map(|below| below.shape);
        let mut step = Item { text: text.into(), ..item.clone() };
        match item.shape {
            Shape::Heading | Shape::Paragraph
                if item.shape == Shape::Heading || (is_bold_line && follows.is_some()) =>
            {
                *is_doubtful |= mentions(&words, OPTIONS)
                    || is_topic(text)
                    || is_record(text)
                    || has_alternative(item, &[]);
                if let Some(title) = bullet(text) {
                    step.text = tidy(title).into();
                } else if is_group(&words) || vocabulary::strength(text).is_some_and(|(_, is_exact)| is_exact)
                {
                    continue;
                } else if lead.is_some() && follows == Some(Shape::Paragraph) && !words.contains(' ') {
                    // A title such as "Goal" only announces the paragraph.
                    continue;
                } else if let Some(lead) = lead.as_mut().filter(|_| !is_order(text) && leads_to_list(rest)) {
                    // A second title names more of the topic, and the step is still below it.
                    lead.text = joined(&lead.text, text);
                    continue;
                } else if lead.is_none()
                    && (follows != Some(Shape::Paragraph)
                        || words.split(' ').count() < 5
                        || (!is_order(text) && leads_to_list(rest)))
                {
                    lead = Some(step);
                    continue;
                } else {
                    // Titles alone name a topic at most.
                    *is_doubtful |= lead.is_some() && !is_order(text);
                }
            }
            Shape::Paragraph if leads_to_list(rest) => {
                *is_doubtful |= mentions(&words, OPTIONS);
                let is_background = follows == Some(Shape::Numbered)
                    && ((strength != Strength::Action && text.len() > 200)
                        || (is_no_action(text, item.shape) && is_order(&rest[0].text)));
                let is_filler = is_background || (introduces && (is_group(&words) || is_preamble(&words)));
                let has_parts = introduces && follows != Some(Shape::Numbered);
                if is_filler || (strength != Strength::Action && !has_parts) {
                    lead = lead.or(Some(step).filter(|_| !is_filler));
                    continue;
                }
            }
            Shape::Code => {
                let commands: Vec<_> =
                    text.lines().map(str::trim).filter(|line| !line.starts_with('#')).collect();
                let listed = commands.first().and_then(|first| bullet(first));
                *is_doubtful |= listed.is_none() && (commands.len() > 4 || commands.is_empty());
                step.text = listed.map_or_else(|| commands.join("\n"), String::from);
            }
            Shape::Row => {
                let cells = cells(text);
                if cells.iter().any(|cell| is_done(cell)) {
                    continue;
                }
                // The other cells give a rank, an owner or a state.
                let cells = || cells.iter().map(|cell| tidy(cell));
                let worded = || cells().filter(|cell| cell.chars().count() > 10 && !is_group(&fold(cell)));
                let task = cells().find(|cell| cell.contains(' ') && is_order(cell));
                let task = task.or_else(|| worded().find(|cell| cell.split(' ').count() > 2));
                step.text = task.or_else(|| worded().next()).unwrap_or(text).into();
            }
            _ => {}
        }
        *is_doubtful |= item.shape != Shape::Code
            && (is_no_action(&step.text, item.shape) || has_alternative(item, rest));
        let is_bold = item.text.ends_with("**") && !text.contains("**");
        let is_caption = is_bold || (words.split(' ').count() <= 4 && !is_order(text));
        if introduces || (item.is_listed() && is_caption) {
            let is_part = |below: &&Item| {
                below.indent > item.indent || (introduces && !item.is_listed() && below.is_listed())
            };
            let code = rest.first().filter(|below| below.shape == Shape::Code && introduces);
            let parts: Vec<_> =
                code.map_or_else(|| rest.iter().take_while(is_part).take(6).collect(), |code| vec![code]);
            let parts: Vec<_> =
                parts.iter().filter(|part| !is_done(&part.text)).map(|part| tidy(&part.text)).collect();
            *is_doubtful |= parts.is_empty()
                && (introduces || rest.first().is_some_and(|below| below.is_listed() && is_part(&below)));
            if !parts.is_empty() {
                step.text = joined(&step.text, &parts.join("; ").replace(":; ", ": "));
            }
        }
        if step.text.matches("**").count() == 1 && step.text.contains(".**") {
            // The end of emphasis that began in the label.
            step.text = step.text.replace(".**", ".");
        }
        return Some(match lead {
            Some(lead) => Item { text: joined(&lead.text, &step.text), ..lead },
            None => step,
        });
    }
    lead.filter(|_| skipped.is_none())
}

/// A title such as `Done this session`.
fn is_record(title: &str) -> bool {
    vocabulary::field_named(title) == Some(Field::Completed)
}

/// All in round brackets: an aside, or a template's `(first task)`.
fn is_remark(text: &str) -> bool {
    let inner = text.strip_prefix(['(', '（']).and_then(|text| text.strip_suffix([')', '）']));
    inner.is_some_and(|inner| !inner.contains([')', '）']))
}

/// Whether a list, or a heading for one, follows within two more paragraphs.
fn leads_to_list(rest: &[Item]) -> bool {
    let next = rest.iter().take(3).find(|item| item.shape != Shape::Paragraph);
    next.is_some_and(|item| item.is_listed() || item.shape == Shape::Heading)
}

/// `Next session: July 7` says when, not what.
pub fn is_date(text: &str) -> bool {
    text.len() < 60
        && fold(text).split(' ').all(|word| word.starts_with(char::is_numeric) || is_among(word, CALENDAR))
}

fn joined(lead: &str, rest: &str) -> String {
    format!("{lead}{} {rest}", if lead.ends_with([':', '：', '.', '。', '!', '?']) { "" } else { ":" })
}

/// A short heading that sorts steps and is none itself, such as "High priority".
pub fn is_group(words: &str) -> bool {
    words.split(' ').count() <= 4 && words.chars().count() <= 40 && mentions(words, GROUPS)
}

/// A sentence that only leads up to a list.
fn is_preamble(words: &str) -> bool {
    mentions(words, "following|order|steps|resuming|to resume|to continue") && words.split(' ').count() <= 10
}

pub fn tidy(text: &str) -> &str {
    let text = unwrapped(checkbox(text).1);
    text.strip_prefix("Start with: ").map_or(text, unwrapped)
}

/// Whether a leading checkbox is ticked, if there is one, and the text after it.
pub fn checkbox(text: &str) -> (Option<bool>, &str) {
    match text.split_at_checked(3) {
        Some(("[ ]", rest)) => (Some(false), rest.trim_start()),
        Some(("[x]" | "[X]", rest)) => (Some(true), rest.trim_start()),
        _ => (None, text),
    }
}

pub fn is_done(text: &str) -> bool {
    const TICKS: [char; 4] = ['✅', '✓', '✔', '☑'];
    let text = bullet(text).unwrap_or(text).trim_matches(['*', ' ', '\u{fe0f}']);
    let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_verdict = |word: &str| is_among(word, "DONE|COMPLETED|RESOLVED|FIXED|SHIPPED|已完成");
    let lower = text[text.floor_char_boundary(text.len().saturating_sub(16))..].to_lowercase();
    checkbox(text).0 == Some(true)
        || text.starts_with("~~")
        || text.starts_with(TICKS)
        || text.ends_with(TICKS)
        || words.next().is_some_and(is_verdict)
        || words.next_back().is_some_and(is_verdict)
        || ["(done)", "(completed)", "(resolved)", "— done"]
            .iter()
            .any(|mark| lower.trim_end_matches('.').ends_with(mark))
        || is_among(&lower, "done|completed")
}
