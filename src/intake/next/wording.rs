//! What the wording of a step says: an order, a report, an option or nothing to do.

use super::doubt::{Doubt, Doubts};
use super::step::tidy;
use crate::intake::items::{Item, Shape, checkbox};
use crate::intake::vocabulary::{fold, fold_start, is_among, means_nothing, mentions, opens_with};

pub const MAX_LENGTH: usize = 1500;
const OPTIONS: &str = "options|option a|option 1|optional|possible|potential|ideas|candidates|would you like|do you want|want me to|chosen yet|decided yet|pick one|\
    choose one|one of|any of|no particular order|any order|choose from|\
    pick from|pick any|choices|alternatives|nice to have|optionen|moglich*|possive*|possibil*|facultati*|\
    возможн*|опционально|opzioni|варианты|secenekler|選択肢|opcional|opciones|opcoes|posibles|候选|可选|\
    选项|選項|备选|候補|オプション|후보|옵션|선택지";
const LATER: &str =
    "future|later|someday|long term|longer term|medium term|mid term|low priority|lower priority";
const ORIENTS: &str = "read|re read|reread|skim|cd|source|paste|copy|you|this|git pull|git status|git fetch|git log|\
    git checkout|git clone|run git|check git|npm install|npm run dev|leer|lee|leia|ler|lire|lis|lies";
const SETS_UP: &str = "run|re|install|open|start|restart|check|confirm|verify|ensure|make|clone|pull|set|setup|\
    review|look|load|launch|use|go|get|ask|tell|follow|keep|update|pick|choose|select|inspect|build|test|do";
pub const CONDITIONS: &str = "if|when|once|after|unless|si|cuando|quando|wenn|falls|если|如果";
const STATE_VERBS: &str = "is|are|was|were|has|have|had|can|isn|aren|works|passes|exists|runs|looks|seems|\
    stay|stays|remain|exist|uses|lives|depends|contains|continues|\
    esta|estan|estao|fue|foi|est|sont|ist|sind|wurde|работает";
/// A statement with one of these still says what to do.
const INTENT: &str = "next|first|need|needs|needed|should|must|is to|are to|has to|have to|ready to|\
    ready for|will|yet to|not yet|missing|goal|task|priority|left|remaining|todo|please|proximo|siguiente|falta";
const DUE: &str = "next|need|needs|should|must";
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
    optionally|opcional|possibly|maybe|perhaps|whatever|depends|up to|user s choice|refer to|same as|as before|\
    as above|unchanged";
const WAITS: &str = "await|awaiting|wait|waiting|ready for|stand by|standing by|select|add or select";
const ORDERS: &str = "instruction*|direction*|new task*|next task*|new request*|next request*|assignment*|further|new feature*";
const IDLE: &str = "no need to|nothing to|all set|novas instrucoes|nuevas instrucciones|khong con viec|指示待ち|\
    新的需求|新需求|完了しました|완료되었습니다";
/// A tutorial's last words.
pub const LESSONS: &str = "learn about|learn more|learn how|congratulations|now you can|check out the";
const EXAMPLES: &str = "example|examples|for example|for instance|e g|eg|sample|sample entry|example entry|\
    example task|ejemplo|por ejemplo|exemplo|exemple|esempio|beispiel|пример|например|例|例如|示例|記入例|예시";
const RULES: &str = "rule|rules|gates|guardrails|constraints|invariants|reminder|reminders|policy";
const BANS: &str = "no|never|do not|don t|avoid";
const REVISIONS: &str = "head|repo|git head|main|master|branch|on branch|at commit|last commit|latest commit";
const ALTERNATIVES: &str = "or|alternatively|otherwise|oder|ou|или|或者|または|또는";

const VERBS: &str = "accept|activate|adapt|add|address|adjust|align|analyse|analyze|announce|append|apply|\
    approve|archive|ask|assess|assign|attach|audit|automate|await|backfill|begin|benchmark|bring|build|bump|\
    calibrate|call|capture|change|check|cherry|choose|clean|clear|clone|close|collect|commit|compare|\
    compile|complete|compute|conduct|configure|confirm|connect|consider|consolidate|contact|continue|\
    convert|copy|create|cut|debug|decide|decouple|define|delegate|delete|deploy|deprecate|derive|design|\
    detect|determine|develop|diagnose|dig|disable|discuss|dispatch|do|document|download|draft|drive|drop|\
    edit|eliminate|emit|enable|encode|enforce|enhance|ensure|enter|establish|estimate|evaluate|examine|\
    execute|exercise|expand|experiment|explore|export|expose|extend|extract|fetch|figure|fill|finalise|\
    finalize|find|finish|fix|flesh|flip|fold|follow|gather|generate|get|give|go|grant|handle|harden|hook|\
    identify|implement|import|improve|increase|initialize|initiate|inspect|install|instrument|integrate|\
    introduce|investigate|invoke|isolate|iterate|keep|kick|kill|land|launch|load|look|lower|make|mark|\
    measure|merge|migrate|modify|monitor|mount|move|normalize|obtain|open|optimise|optimize|parse|paste|\
    patch|perform|persist|pick|plan|play|polish|populate|port|prepare|press|proceed|produce|promote|propose|\
    prove|provide|provision|prune|publish|pull|push|put|raise|re|reach|read|reassess|rebalance|rebase|\
    rebuild|recheck|recompute|reconcile|reconnect|record|recover|recreate|redeploy|redesign|redo|reduce|\
    refactor|refine|refresh|regenerate|register|reinstall|reload|remove|rename|reopen|reorganize|repair|\
    repeat|replace|reproduce|rerun|research|resolve|restart|restore|resume|retest|retry|revert|review|\
    revisit|rework|rewrite|roll|rotate|run|save|scaffold|scan|select|send|separate|set|setup|ship|simplify|\
    solve|specify|split|squash|stabilize|standardize|start|stop|strip|study|submit|summarize|swap|switch|\
    sync|tackle|take|teach|tell|test|tidy|tighten|train|translate|triage|trigger|trim|try|tune|turn|tweak|\
    unblock|unify|uninstall|update|upgrade|upload|use|validate|verify|visit|wait|walk|watch|widen|wire|wrap|\
    write";

/// Whether the text opens with an English imperative or a slash command.
pub fn is_order(text: &str) -> bool {
    let text = checkbox(text).1;
    text.trim_start_matches('`').starts_with('/')
        || fold_start(text, 40).split(' ').next().is_some_and(|word| is_among(word, VERBS))
}

/// Whether some clause is an order, as in `The cache is cold: warm it`.
pub fn has_order(text: &str) -> bool {
    let clauses = text.split([':', '—', ';', ',']).take(20).map(str::trim_start);
    clauses
        .map(|clause| {
            ["so ", "then ", "now ", "please "]
                .iter()
                .fold(clause, |clause, word| clause.trim_start_matches(word))
        })
        .any(is_order)
}

/// `Read the plan` or `git pull`: how any session starts.
pub fn is_orientation(text: &str) -> bool {
    let opening = fold_start(text, 40);
    opens_with(&opening, ORIENTS) || (opening.ends_with(" md") && !text.contains(' '))
}

/// An order to do more than set up and look around.
pub fn is_real_work(text: &str) -> bool {
    let opening = fold_start(text, 40);
    is_order(text)
        && !text.trim_start_matches('`').starts_with('/')
        && !is_orientation(text)
        && !mentions(&opening, "is|are")
        && (!opens_with(&opening, SETS_UP) || opens_with(&opening, "start with"))
        && (text.contains(char::is_numeric) || !mentions(&fold(text), "next|md|unchecked|left off"))
}

pub fn offers_options(words: &str) -> bool {
    mentions(words, OPTIONS) || is_for_later(words)
}

pub fn is_for_later(words: &str) -> bool {
    mentions(&words.replace("future agent", "").replace("future session", ""), LATER)
}

/// What is doubtful about any step, whatever its label.
pub fn judge(text: &str, doubts: &mut Doubts) {
    let opening = fold_start(text, 40);
    let first_word = opening.split(' ').next().unwrap_or_default();
    let points_away = (first_word == "see" && !opens_with(&opening, "see if|see whether|see why"))
        || mentions(&opening, "this document|this file|this section")
        || (text.len() < 40 && mentions(&opening, "above|below|the steps"));
    doubts.raise(Doubt::TooLong, text.len() > MAX_LENGTH);
    doubts.raise(
        Doubt::NoAction,
        !text.contains(char::is_alphabetic) || is_among(first_word, "all|no|none|nothing"),
    );
    doubts.raise(
        Doubt::Options,
        is_among(first_word, "either|option|options") || mentions(&opening, "candidates"),
    );
    doubts.raise(Doubt::Elsewhere, points_away || opens_with(&opening, LESSONS));
    let sentence = fold(first_sentence(text));
    // `Continue where this session left off` fits any project.
    doubts.raise(Doubt::Routine, !text.contains(['`', ':']) && sentence.ends_with(" left off"));
    doubts.raise(Doubt::Hedged, is_undecided(&sentence));
}

/// `Plan 1 is complete. Continue with plan 2`, from where it says what to do.
pub fn past_the_report(text: &str) -> &str {
    let mut later = text.match_indices(". ").take(3).map(|(at, _)| &text[at + 2..]);
    let is_due = |rest: &str| fold(first_sentence(rest)).split(' ').take(4).any(|word| is_among(word, DUE));
    let rest =
        later.find(|rest| is_order(rest) || is_due(rest)).filter(|_| asks_nothing(text)).unwrap_or(text);
    rest.strip_prefix("Next: ").unwrap_or(rest)
}

fn first_sentence(text: &str) -> &str {
    let text = &text[..text.floor_char_boundary(300)];
    let ends = [text.find(". "), text.find(".** ").map(|at| at + ".**".len())];
    &text[..ends.into_iter().flatten().min().unwrap_or(text.len())]
}

fn without_remarks(text: &str) -> String {
    let mut depth = 0usize;
    let is_outside = |c: &char| {
        depth += usize::from(*c == '(');
        let was_inside = depth > 0;
        depth = depth.saturating_sub(usize::from(*c == ')'));
        !was_inside
    };
    text.chars().filter(is_outside).collect()
}

pub fn asks_nothing(text: &str) -> bool {
    is_no_action(text) || is_statement(text, Shape::Paragraph)
}

/// Whether the text reports finished work, forbids or announces a topic.
pub fn is_no_action(text: &str) -> bool {
    let sentence = first_sentence(text);
    let folded = fold(&without_remarks(sentence));
    let (first, last) =
        (folded.split(' ').next().unwrap_or_default(), folded.rsplit_once(' ').unwrap_or_default().1);
    let is_past = first.ends_with("ed") && first.is_ascii() && !is_among(first, NOT_PAST);
    opens_with(&folded, "do not|don t|never|avoid")
        || ((is_past || is_among(last, FINISHED) || opens_with(&folded, "everything"))
            && !has_intent(sentence))
        || (folded.contains('已') && folded.ends_with("完成"))
        || (opens_with(&folded, "we|i")
            && folded.split(' ').nth(1).is_some_and(|verb| verb.ends_with("ed") && verb != "need"))
        || mentions(&folded, IDLE)
        || is_marked_finished(sentence)
        || is_topic(sentence)
        || is_standing_rule(&text[..text.floor_char_boundary(300)])
        || (is_revision(&folded) && !has_order(sentence))
}

/// Whether the text only says how things are.
pub fn is_statement(text: &str, shape: Shape) -> bool {
    let sentence = first_sentence(text);
    let folded = fold(&without_remarks(sentence));
    let mut main_clause = folded.split(' ').take(10).take_while(|word| !is_among(word, CLAUSES));
    let states = opens_with(&folded, SUBJECTS) || main_clause.any(|word| is_among(word, STATE_VERBS));
    // A task in bold may be followed by why it is needed.
    let caption = sentence.strip_prefix("**").and_then(|text| text.split_once("**"));
    let is_explained = shape != Shape::Bullet
        && caption.is_some_and(|(name, why)| {
            name.contains(' ') && !why.trim_start().starts_with(char::is_alphanumeric) && !asks_nothing(name)
        })
        && !mentions(&folded, FINISHED);
    states && !is_explained && !has_intent(sentence)
}

fn has_intent(sentence: &str) -> bool {
    has_order(sentence) || mentions(&fold(&without_remarks(sentence)), INTENT)
}

/// `Example: add a route` shows how to fill in a form.
pub fn is_example(text: &str) -> bool {
    let name = fold(text[..text.floor_char_boundary(60)].split([':', '：']).next().unwrap_or_default());
    text.contains(" Example:")
        || is_among(&name, EXAMPLES)
        || opens_with(&name, "e g|for example|for instance")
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
