//! Signs that the first item under a "next" label is not an action.

use super::items::{Item, Shape};
use super::step::{has_order, is_order, tidy};
use super::vocabulary::{fold, is_among, means_nothing, mentions, strength};

const JOINERS: [&str; 19] = [
    "&", "/", "+", ",", " and ", " y ", " e ", " et ", " und ", " en ", " ve ", " и ", "与", "與", "和",
    "及", "・", "と次", "및",
];
const STATE_VERBS: &str = "is|are|was|were|has|have|had|can|isn|aren|works|passes|exists|runs|looks|seems|\
    stay|stays|remain|exist|uses|lives|depends|contains|continues|\
    esta|estan|estao|fue|foi|est|sont|ist|sind|wurde|работает";
/// A statement with one of these still says what to do.
const INTENT: &str = "next|first|need|needs|needed|should|must|is to|are to|has to|have to|ready to|\
    ready for|goal|task|priority|left|remaining|todo|please|proximo|siguiente|falta";
/// After one of these, a verb belongs to a side clause.
const CLAUSES: &str = "that|which|what|whether|why|how|where|who|if|when|once|after|until|so|que|si|se|ob";
const NOT_PAST: &str = "embed|proceed|speed|seed|feed|need|shed|red|advanced|automated|detailed|enhanced|\
    unified|scheduled|shared|recommended|suggested|proposed|planned|required";
const TOPICS: &str = "status|current status|state|current state|context|background|summary|overview|note|\
    notes|nb|warning|important|caveat|reminder|branch|date|updated|last updated|owner|progress|recap|why|\
    problem|prerequisites|rules|constraints|blocked|blockers|known issues|what works|what was done|\
    already done|so far|estado|estado actual|contexto|nota|stand|hinweis|статус|контекст|背景|现状|状态|\
    注意|現状|현황|배경";
const FINISHED: &str = "done|complete|completed|finished|merged|shipped|resolved|cancelled|dropped|\
    obsolete|superseded|skipped|deferred|hecho|completad*|terminad*|feito|concluid*|fait|termine|erledigt|\
    abgeschlossen|fatto|completato|tehtud|tamamlandi|zrobione|gotowe|selesai|xong|готово|сделано|выполнен*|\
    завершен*|виконано|зроблено|已完成|完成|完了|済|완료";
/// A sentence that opens with one of these has a subject, so it is no order.
const SUBJECTS: &str = "the|this|these|those|it|there|everything|both|our";
const DENIALS: &str = "no|none|nothing|nada|ninguna|nenhuma|aucune|\
    ninguno|nenhum|aucun|rien|keine|nichts|nessun*|niente|geen|brak|нет|ничего|немає|нічого|yok";
const UNSPACED_DENIALS: [&str; 7] = ["없음", "없다", "없습니다", "なし", "ありません", "暂无", "暫無"];
const UNDECIDED: &str = "tbd|to be determined|to be decided|to be defined|undecided|unknown|optional|\
    optionally|opcional|maybe|perhaps|whatever|depends|up to|user s choice|refer to|same as|as before|\
    as above|unchanged";
const WAITS: &str = "await|awaiting|wait|waiting|ready for|stand by|standing by";
const ORDERS: &str =
    "instruction*|direction*|new task*|next task*|new request*|next request*|further|new feature*";
const EXAMPLES: &str = "example|examples|for example|for instance|e g|eg|sample|sample entry|example entry|\
    example task|ejemplo|por ejemplo|exemplo|exemple|esempio|beispiel|пример|например|例|例如|示例|記入例|예시";
const RULES: &str = "rule|rules|gates|guardrails|constraints|invariants|reminder|reminders|policy";
const BANS: &str = "no|never|do not|don t|avoid";
const REVISIONS: &str = "head|repo|git head|main|master|branch|on branch|at commit|last commit|latest commit";
const ALTERNATIVES: &str = "or|alternatively|otherwise|oder|ou|или|或者|または|또는";

/// `Status & next steps`: what comes first may belong to the other topic.
pub fn is_shared(label: &str) -> bool {
    let label = label.split(['(', '（']).next().unwrap_or_default().to_lowercase();
    let is_other = |topic: &str| topic.contains(char::is_alphabetic) && strength(topic).is_none();
    JOINERS.iter().filter_map(|joiner| label.split_once(joiner)).any(|(first, _)| is_other(first))
}

/// Whether the text reports, forbids or announces a topic, and asks for nothing.
pub fn is_no_action(text: &str, shape: Shape) -> bool {
    let text = &text[..text.floor_char_boundary(300)];
    let sentence = text.split(". ").next().unwrap_or_default();
    let folded = fold(sentence);
    let words: Vec<_> = folded.split(' ').collect();
    let forbids = matches!(words[..], ["do", "not", ..] | ["don", "t", ..] | ["never" | "avoid", ..]);
    let is_past = words[0].ends_with("ed") && words[0].is_ascii() && !is_among(words[0], NOT_PAST);
    let main_clause = words.iter().take(10).take_while(|word| !is_among(word, CLAUSES));
    let states =
        is_among(words[0], SUBJECTS) || main_clause.into_iter().any(|word| is_among(word, STATE_VERBS));
    let ends_finished = words.len() > 1 && is_among(words[words.len() - 1], FINISHED);
    // A numbered task in bold may be followed by why it is needed.
    let caption = sentence.strip_prefix("**").and_then(|text| text.split_once("**"));
    let is_explained = shape == Shape::Numbered
        && caption.is_some_and(|(name, why)| {
            name.contains(' ')
                && !why.trim_start().starts_with(char::is_alphanumeric)
                && !is_no_action(name, Shape::Paragraph)
        })
        && !mentions(&folded, FINISHED);
    let reports = (is_past || (states && !is_explained) || ends_finished)
        && !has_order(sentence)
        && !mentions(&folded, INTENT);
    forbids
        || reports
        || is_undecided(&folded)
        || is_marked_finished(sentence)
        || is_topic(sentence)
        || is_standing_rule(text)
        || (is_revision(&folded) && !has_order(sentence))
}

fn opens_with(folded: &str, phrases: &str) -> bool {
    let opens =
        |phrase| folded.strip_prefix(phrase).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
    phrases.split('|').any(opens)
}

/// `Example: add a route` shows how to fill in a form.
pub fn is_example(text: &str) -> bool {
    let name = fold(text[..text.floor_char_boundary(60)].split([':', '：']).next().unwrap_or_default());
    is_among(&name, EXAMPLES) || opens_with(&name, "e g|for example|for instance")
}

/// `House rules: keep it small` or `Releases: never on Friday`.
fn is_standing_rule(text: &str) -> bool {
    let Some((name, value)) = text.split_once(':').or_else(|| text.split_once(" — ")) else { return false };
    let caption = fold(name);
    let is_about_rules = caption.rsplit(' ').next().is_some_and(|noun| is_among(noun, RULES))
        && (opens_with(&caption, "standing|ground|house|hard|golden") || is_among(&caption, RULES));
    caption.split(' ').count() <= 4 && !is_order(name) && (is_about_rules || opens_with(&fold(value), BANS))
}

/// `HEAD 1a2b3c4` says where the work stands.
fn is_revision(folded: &str) -> bool {
    let is_hash = |word: &str| {
        word.len() >= 7
            && word.bytes().all(|byte| byte.is_ascii_hexdigit())
            && word.contains(char::is_numeric)
    };
    let words = || folded.split(' ');
    (opens_with(folded, REVISIONS) || words().take(1).any(is_hash)) && words().take(6).any(is_hash)
}

/// Whether a step would begin a phase that comes before the current one.
pub fn starts_past_phase(step: &str, current: u32) -> bool {
    let folded = fold(&step[..step.floor_char_boundary(80)]);
    let words: Vec<_> = folded.split(' ').collect();
    let begun = words.windows(3).find_map(|run| match run {
        [verb, "phase", number] if is_among(verb, "plan|discuss|research|execute|start|begin") => {
            number.parse::<u32>().ok()
        }
        _ => None,
    });
    begun.is_some_and(|number| number < current)
}

/// `Awaiting instructions`, `To be decided with the team`, `Optional: tidy up` or a form's own words.
fn is_undecided(folded: &str) -> bool {
    let opens_with = |phrases| opens_with(folded, phrases);
    let is_form = is_among(folded, "step 1|item 1|action 1|task 1|first step")
        || (opens_with("describe|list|state|fill in") && mentions(folded, "next|here"));
    is_form || opens_with(UNDECIDED) || (opens_with(WAITS) && mentions(folded, ORDERS))
}

/// Whether the first sentence says that there is no work, as in `Nothing is planned.`
pub fn denies_work(text: &str) -> bool {
    let sentence = text[..text.floor_char_boundary(300)].split(['.', '。']).next().unwrap_or_default();
    let ends_in_nothing =
        sentence.rsplit(['—', '–', ';', ',']).next().is_some_and(|end| means_nothing(&fold(end), false));
    let sentence = fold(sentence);
    let ends = [sentence.split(' ').next(), sentence.rsplit(' ').next()];
    (ends_in_nothing && mentions(&sentence, FINISHED))
        || ends.into_iter().flatten().any(|word| is_among(word, DENIALS))
        || UNSPACED_DENIALS.iter().any(|word| sentence.starts_with(word) || sentence.ends_with(word))
}

/// Whether a remark above a list says that the list no longer holds.
pub fn retracts_list(text: &str) -> bool {
    let sentence = fold(text[..text.floor_char_boundary(300)].split(". ").next().unwrap_or_default());
    let is_about_list = text.starts_with('(')
        || mentions(
            &sentence,
            "the following were|the following are|below are|below were|these are|these were|all of these",
        );
    mentions(&sentence, "superseded|obsolete|outdated|out of date|no longer appl*")
        || (is_about_list && mentions(&sentence, FINISHED))
}

/// `Context`, or `Status: green`.
pub fn is_topic(text: &str) -> bool {
    let (name, value) = text.split_once([':', '：']).unwrap_or((text, ""));
    let name = fold(name);
    // `Owner: renew the key` gives work to a person.
    is_among(&name, TOPICS) && !(name == "owner" && has_order(value))
}

/// `Ship it: done (May 2)` or `Ship it ✅ yesterday`.
fn is_marked_finished(sentence: &str) -> bool {
    let is_verdict =
        |piece: &str| is_among(fold(piece).trim_end_matches(|c: char| c.is_numeric() || c == ' '), FINISHED);
    sentence.contains(['✅', '✔', '☑'])
        || sentence.split([':', '：', '—', '–', '(', ')', '（', '[', ']']).any(is_verdict)
}

/// Whether the item after `first` is offered in its place.
pub fn has_alternative(first: &Item, rest: &[Item]) -> bool {
    let is_lettered = tidy(&first.text)
        .split_once(['.', ')', ':'])
        .is_some_and(|(mark, title)| is_among(&fold(mark), "a|path a|plan a|approach a") && !is_order(title));
    let is_sibling = |item: &&Item| item.indent <= first.indent && item.shape != Shape::Code;
    is_lettered
        || rest.iter().find(is_sibling).is_some_and(|second| {
            let opening = tidy(&second.text).split([' ', ',', '，']).next().unwrap_or_default();
            let is_condition = |item: &Item| tidy(&item.text).trim_start_matches('*').starts_with("If ");
            is_among(&fold(opening), ALTERNATIVES) || (is_condition(first) && is_condition(second))
        })
}
