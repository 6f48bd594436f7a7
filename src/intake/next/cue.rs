//! How surely a label announces the next action. People word labels freely, so one that is no known
//! phrase is judged by the kinds of word in it.

use crate::intake::vocabulary::{
    BACKLOG, NEXT, ONE_STEP, RESUME, STAGE, STEPS, Strength, exact_strength, field_named, is_among, mentions,
    name_of, opens_with,
};

const MAX_WORDS: usize = 10;
const MAX_UNSPACED_LETTERS: usize = 40;

const ALSO_NEXT: &str = "a seguir|tomorrow|ensuite|danach|дальше|далее|далі|dalej";
/// With these, "next" names a product or a date.
const NOT_NEXT: &str = "next js|next auth|next config|next intl|next themes|next gen*|next to|next run|\
    next update|next meeting|next release|next version|next id|next number|next page|next button|next state";
const WORK: &str = "plan|item|items|job|do|does|build|execute|implement|fix|fixes|change|objective|objectives|\
    goal|goals|focus|target|increment|sequence|order|queue|queued|ticket|story|mission|mision|missao|\
    sequencia|objetivo*|objectif*|hacer|fazer|faria|faire|fare|tun|yapilacak*|maßnahme*|massnahme*|ausbauschritt*|\
    делать|作る|操作|할 일|事";
const READER: &str = "session|sessions|time|tomorrow|agent|agents|developer|dev|engineer|person|chat|conversation|ai|\
    claude|codex|sesion|sessao|sitzung|sessione|sessie|sessio|sessioon|sesj*|oturum*|сесси*|сесі*|sesi|\
    phien|会话|會話|对话|對話|セッション|세션";
const ALSO_STAGE: &str = "feature|features|sprint|wave|epic|iteration|round|stage|batch|week|轮|輪";
const NOW: &str = "immediate|immediately|first|inmediat*|imediat*|immediat*|sofort*|ilk|сейчас|立即|立刻|马上|馬上|즉시|바로|すぐ|今すぐ";
const LEFT: &str = "remaining|remains|left|pending|outstanding|unfinished|still open|still missing|todo|to do|\
    open work|open items|open tasks|follow up|follow ups|pendiente*|pendente*|pendencia*|falta|restant*|rimanent*|\
    kalan|offen*|остал*|остав*|剩余|剩餘|待办|待辦|未完成|残り|남은|미완료";
const ORDER: &str = "order|ordered|sequence|queue|priority|priorities|prioritized|prioritised|ranked|ordre|\
    orden|ordem|ordine|priorid*|priorit*|поряд*|приоритет*|顺序|順序|优先|優先|순서|우선순위";
const ADVISED: &str = "recommended|suggest*|proposed|current|top|recomendad*|sugerid*|recommande*|empfohlen*|\
    consigliat*|aanbevolen|рекоменд*|建议|推荐|推奨|권장|추천";
const RESUMING: &str = "resume|resuming|continue|continuing|pick up|picking up|picking this up|retom*|reprise|\
    reprendre|riprendere|再開|재개";
const ROUTINE: &str = "how to|startup|start up|start|setup|bootstrap|protocol|ritual|quick start|quickstart|\
    instructions|commands|every|como|comment";
/// Sections near the next session's work that hold something else.
const ASIDES: &str = "prompt|read|reading|context|notes|note|tips|hints|files|questions|question|reminders|reminder|\
    rules|before|after|not|why|warning|warnings|gotchas|reference|references|completed|done|known|issues|bugs|warts|\
    limitations|gaps|risks|risk|caveats|problems|considerations|decisions|decision|ready|message|advice|guidance|\
    things to know|non blocking|deferred|backlog|leer|lectura|leitura|lecture|notas|decisiones|decisoes|preguntas|\
    lesereihenfolge|leesvolgorde|чтения|阅读|読む|읽기|읽을|提示|注意|限制|风险|風險|问题|問題|プロンプト";
const JOINERS: [&str; 19] = [
    "&", "/", "+", ",", " and ", " y ", " e ", " et ", " und ", " en ", " ve ", " и ", "与", "與", "和",
    "及", "・", "、", "및",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cue {
    pub strength: Strength,
    /// The label is nothing but a known phrase.
    pub is_exact: bool,
    /// It may be about something else, as `Notes for the next session` is.
    pub is_aside: bool,
    /// As in `Status & next steps`, what comes first may belong to another topic.
    pub is_shared: bool,
}

impl Cue {
    pub fn of(label: &str) -> Option<Self> {
        let label = &label[..label.floor_char_boundary(200)];
        let (name, remark) = label.split_once(['(', '（']).unwrap_or((label, ""));
        let named = Self::of_topics(if name.contains(char::is_alphabetic) { name } else { label });
        // `Open bugs (start here)`
        let is_stronger = |cue: &Self| cue.strength >= Strength::Loose && !cue.is_aside;
        let is_raised = named?.strength < Strength::Loose
            && remark
                .split([',', ';', ')', '）', '—'])
                .filter_map(Self::of_topic)
                .any(|cue| is_stronger(&cue));
        if is_raised {
            Some(Self { strength: Strength::Loose, is_exact: false, is_aside: false, is_shared: false })
        } else {
            named
        }
    }

    fn of_topics(name: &str) -> Option<Self> {
        let whole = Self::of_topic(name)?;
        let lower = name.to_lowercase();
        let topics = JOINERS.iter().filter(|_| !whole.is_exact).find_map(|joiner| lower.split_once(joiner));
        let Some((first, second)) = topics.filter(|(first, _)| first.contains(char::is_alphabetic)) else {
            return Some(whole);
        };
        let (first, second) = (Self::of_topic(first).filter(|cue| !cue.is_aside), Self::of_topics(second));
        let strongest = first.into_iter().chain(second).max_by_key(|cue| cue.strength).unwrap_or(whole);
        let strength = strongest.strength.min(Strength::Steps);
        let is_aside = strongest.is_aside || (strength < Strength::Steps && whole.is_aside);
        Some(Self { strength, is_exact: false, is_aside, is_shared: first.is_none() })
    }

    fn of_topic(topic: &str) -> Option<Self> {
        let name = name_of(topic);
        if let Some(strength) = exact_strength(&name) {
            return Some(Self { strength, is_exact: true, is_aside: false, is_shared: false });
        }
        let is_long = name.split(' ').count() > MAX_WORDS
            || name.split(' ').any(|word| word.chars().count() > MAX_UNSPACED_LETTERS);
        if is_long {
            return None;
        }
        let strength = by_its_words(&name).filter(|_| field_named(topic).is_none())?;
        // In `Next steps before the release`, the later words only say more about the steps.
        let leads =
            (strength == Strength::Steps && opens_with(&name, "next")) || opens_with(&name, "next after");
        Some(Self {
            strength,
            is_exact: false,
            is_aside: !leads && mentions(&name, ASIDES),
            is_shared: false,
        })
    }
}

/// `Next steps` of `Next steps / future work`.
pub fn first_topic(name: &str) -> &str {
    name.split_once(['/', '&']).map_or(name, |(first, _)| first)
}

fn names_work(words: &str) -> bool {
    [ONE_STEP, STEPS, WORK].iter().any(|nouns| mentions(words, nouns))
}

fn by_its_words(name: &str) -> Option<Strength> {
    let has = |words| mentions(name, words);
    let has_work = || names_work(name);
    let is_routine = || mentions(&name.replace("start here", ""), ROUTINE);
    let first_word = name.split(' ').find(|word| !is_among(word, ADVISED) && *word != "your");
    if has(NEXT) || has(ALSO_NEXT) {
        let ends = [first_word, name.rsplit(' ').next()];
        return Some(match () {
            () if has(NOT_NEXT) => return None,
            () if has(READER) && is_routine() => Strength::Routine,
            () if has_work() => Strength::Steps,
            () if has(READER) => Strength::Loose,
            () if has(STAGE) || has(ALSO_STAGE) => Strength::Stage,
            () if ends.into_iter().flatten().any(|word| is_among(word, NEXT)) || name.starts_with("接下") => {
                Strength::Loose
            }
            () => Strength::Backlog,
        });
    }
    // English keeps its noun for the end: `First target loop` is no task.
    let ends_in_work = || names_work(name.rsplit(' ').next().filter(|_| name.is_ascii()).unwrap_or(name));
    let is_urgent = first_word.is_some_and(|word| mentions(word, NOW));
    if has(RESUME) || (is_urgent && name.split(' ').count() <= 4 && ends_in_work()) {
        let is_first_task = mentions(name, "first") && mentions(name, "task|action|job");
        return Some(match () {
            () if is_routine() => Strength::Routine,
            () if is_first_task => Strength::Steps,
            () => Strength::Loose,
        });
    }
    let is_left = has(LEFT) && !has("left off");
    // German and Dutch make one word of "build order".
    let names_order = has(ORDER) || name.contains("reihenfolge") || name.contains("volgorde");
    if names_order && (is_left || has(ADVISED) || has("execution|implementation")) {
        return Some(Strength::Ordered);
    }
    if is_left || (names_order && has_work()) || has(BACKLOG) {
        return Some(Strength::Backlog);
    }
    has(RESUMING).then_some(Strength::Routine)
}
