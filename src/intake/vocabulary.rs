//! What labels mean, in many languages. Phrases are compared after [`fold`], and listed in that form.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::field::Field;

/// How surely a label announces the next action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// Work that is left, in no promised order.
    Backlog,
    /// About the next session.
    Loose,
    Steps,
    Action,
}

const TEMPLATE: [(&str, Field); 8] = [
    ("current phase", Field::Phase),
    ("completed", Field::Completed),
    ("blocked", Field::Blockers),
    ("safety constraints", Field::Constraints),
    ("next owner", Field::To),
    ("single next action", Field::Next),
    ("files updated", Field::Files),
    ("resume prompt", Field::Prompt),
];

const FIELDS: [(Field, &str); 20] = [
    (Field::To, "to|owner|next role|hand to|hand over to|handover to|handoff to|hand off to"),
    (
        Field::Phase,
        "phase|current task|current focus|current milestone|milestone|active task|fase|fase actual|\
        fase atual|phase actuelle|aktuelle phase|aktuelle aufgabe|tarea actual|tarefa atual|текущая задача|\
        текущая фаза|当前阶段|当前任务|目前階段|現在のフェーズ|現在のタスク|현재 단계|현재 작업",
    ),
    (Field::Section, "section|active section|feature"),
    (Field::Task, "task|task id"),
    (Field::Note, "note|resume note"),
    (Field::Topic, "topic"),
    (
        Field::Completed,
        "done|progress|completed work|work completed|work done|completed tasks|accomplished|\
        completed this session|done this session|what was done|what s done|what was completed|what we did|\
        what was accomplished|recently completed|completado|hecho|concluido|feito|termine|erledigt|completato|\
        сделано|что сделано|выполнено|已完成|完了|完了したこと|완료|완료된 작업|완료한 작업",
    ),
    (
        Field::Blockers,
        "blockers|blocker|blocked on|blocked by|blocking|blocking issues|blockers concerns|\
        active blockers|remaining blockers|current blockers|known blockers|open blockers|blockers risks|risks blockers|\
        blockers and risks|blockers issues|blockers open questions|open questions blockers|bloqueos|\
        bloqueadores|bloqueios|blocages|blockaden|блокеры|阻塞|阻塞项|当前阻塞|ブロッカー|블로커",
    ),
    (Field::Constraints, "constraints|constraint|safety|safety constraint|safety rules"),
    (
        Field::Questions,
        "questions|question|open questions|open question|unresolved questions|preguntas abiertas|\
        perguntas em aberto|questions ouvertes|offene fragen|открытые вопросы|待确认问题|未解決の質問|열린 질문",
    ),
    (
        Field::Decisions,
        "decisions|decision|decisions made|key decisions|key decisions made|recent decisions|\
        decisiones|decisoes|entscheidungen|решения|关键决策|決定事項|결정 사항",
    ),
    (Field::Lessons, "lessons|lesson|lessons learned|lessons learnt|learnings"),
    (
        Field::Reading,
        "reading|read|read first|reading list|required reading|files to read|files to read first|\
        leer primero|必读",
    ),
    (
        Field::Files,
        "files|file|files changed|changed files|updated files|files modified|modified files|\
        files touched|files in progress",
    ),
    (Field::Unblock, "unblock|unblocked"),
    (Field::Answered, "answered"),
    (Field::Mode, "mode"),
    (Field::Reason, "reason"),
    (Field::Intended, "intended|intended role"),
    (Field::Prompt, "notes"),
];

const ACTION: &str = "next action|next step|next task|next move|next command|next thing|next thing to do|\
    next slice|next work item|next priority|do next|do this next|resume with|resume action|\
    first action|first thing to do|first thing next session|first step next session|first task next session|\
    proximo paso|siguiente paso|siguiente accion|proxima accion|siguiente tarea|proxima tarea|proximo passo|\
    proxima acao|proxima tarefa|proxima etapa|prochaine etape|prochaine action|prochaine tache|\
    nachster schritt|naechster schritt|nachste aufgabe|nachste aktion|prossimo passo|prossima azione|\
    volgende stap|nasta steg|neste steg|næste skridt|seuraava askel|nastepny krok|dalsi krok|\
    kovetkezo lepes|urmatorul pas|pasul urmator|sonraki adım|sıradaki adım|sıradaki is|\
    следующий шаг|следующее действие|следующая задача|наступний крок|επόμενο βήμα|الخطوة التالية|הצעד הבא|\
    下一步|下一个任务|下次第一步|下一动作|次のアクション|次の一手|次の一歩|次のタスク|次にやること|次にすること|\
    다음 행동|다음 액션|다음 작업|다음 할 일|다음 할일|다음에 할 일|buoc tiep theo|viec tiep theo|ขั้นตอนถัดไป|अगला कदम|\
    jargmine samm|jargmine ulesanne|jargmine tegevus|sonraki gorev|sıradaki gorev|bir sonraki adım|nakamais solis|\
    kitas zingsnis|seuraava tehtava|seuraava vaihe|nasta uppgift|næste trin|neste oppgave|volgende taak|volgende actie|\
    nastepne zadanie|kolejny krok|dalsi ukol|ďalsi krok|sljedeci korak|sledeci korak|naslednji korak|следећи корак|\
    следваща стъпка|наступне завдання|proper pas|seguent pas|prossimo compito|langkah seterusnya|tugas berikutnya|\
    گام بعدی|قدم بعدی|পরবর্তী ধাপ";

const STEPS: &str = "next|next steps|next actions|next tasks|next up|up next|what s next|whats next|what next|\
    what is next|what comes next|what to do next|to do next|todo next|next todo|next moves|next work|\
    next priorities|next commands|now next|proximos pasos|siguientes pasos|proximas acciones|siguiente|que sigue|\
    lo que sigue|proximos passos|proximas acoes|proximas etapas|proximo|a seguir|prochaines etapes|\
    prochaines actions|nachste schritte|naechste schritte|als nachstes|prossimi passi|volgende stappen|\
    nastepne kroki|kolejne kroki|dalsi kroky|seuraavaksi|kovetkezo lepesek|pasii urmatori|sonraki adımlar|\
    sıradaki adımlar|sıradaki|следующие шаги|следующие действия|первые шаги|馬上要做的事|马上要做的事|\
    что дальше|дальше|что делать дальше|наступні кроки|що далі|\
    επόμενα βήματα|الخطوات التالية|הצעדים הבאים|接下来|接下來|后续步骤|後續步驟|次のステップ|次の作業|次回やること|\
    ネクストアクション|다음 단계|다음|langkah selanjutnya|langkah berikutnya|tiep theo|ขั้นตอนต่อไป|\
    jargmised sammud|jargmised ulesanded|jargmiseks|sırada|sırada ne var|sonraki isler|sıradaki isler|nakamie soļi|\
    kiti zingsniai|seuraavat askeleet|seuraavat vaiheet|nastepne zadania|co dalej|dalsze kroki|ďalsie kroky|\
    sljedeci koraci|sledeci koraci|naslednji koraki|следващи стъпки|ближайшие шаги|дальнейшие шаги|propers passos|\
    seguents passos|urmatorii pasi|prossime azioni|etapes suivantes|nachste aufgaben|wie geht es weiter|vervolgstappen|\
    cac buoc tiep theo|مراحل بعدی|अगले कदम";

const LOOSE: &str = "next session|next time|next agent|resume here|resume point|resume from|start here|\
    start with|continue here|continue with|pick up here|where to pick up|where to resume|where to start|continue from here|resume from here|pick up from here|where to continue|\
    next goal|next objective|next focus|proxima sesion|siguiente sesion|para retomar|proxima sessao|\
    prochaine session|nachste session|nachste sitzung|prossima sessione|volgende sessie|следующая сессия|\
    下次继续|下次会话|次回|次のセッション|다음 세션|jargmine sessioon|sonraki oturum|nastepna sesja|nasta session|seuraava sessio|\
    наступна сесія|sesi berikutnya|phien tiep theo";

const BACKLOG: &str = "remaining|remaining work|remaining tasks|work remaining|what s left|what remains|todo|\
    todos|to do|pending|pending tasks|pending work|pending todos|open items|open tasks|open work|outstanding|\
    outstanding work|unfinished|follow up|follow ups|action items|priorities|in progress|how to resume|\
    to resume|how to continue|resume instructions|next phase|next milestone|следующий этап|\
    pendiente|pendientes|pendencias|\
    o que falta|o que falta fazer|a faire|reste a faire|remaining steps|to finish|left to do|still to do|still open|not done|not yet done|what is left|lo que falta|offene punkte|da fare|осталось|что осталось|\
    待办|待辦|待办事项|未完成|残課題|残タスク|残作業|남은 작업|남은 일|할 일|\
    yapılacaklar|kalan isler|tegemata|do zrobienia|att gora|te doen|teendok";

/// A label that puts one of these with one of [`WORK`] is about what is next, whatever else it says.
const NEXT_WORDS: &str = "next|proximo|proxima|proximos|proximas|siguiente|siguientes|prochain|prochaine|prochains|\
    prochaines|nachste|nachster|nachstes|prossimo|prossima|prossimi|следующий|следующая|следующие|следующей|selanjutnya|\
    berikutnya|다음|下一|下次|下个|接下来|次に|次の|次回";
const WORK: &str = "step|steps|action|actions|task|tasks|work|slice|plan|move|moves|item|items|priority|priorities|job|\
    todo|do|objective|target|increment|sequence|ticket|paso|pasos|tarea|tareas|trabajo|passo|passos|tarefa|tarefas|\
    trabalho|mission|mision|missao|\
    sequencia|etape|etapes|schritt|schritte|aufgaben|шаг|шаги|задача|задачи|план|작업|할 일|할일|할 것|단계|\
    任务|工作|计划|步骤|要做|作業|タスク|やること|作る|手順";

/// With one of [`ORDER`], a label for the order in which to do what is left.
const ADVISED: &str = "recommended|suggested|proposed|recomendado|recomendada|sugerido|sugerida|recommande|\
    empfohlene|aanbevolen|рекомендуемый|建议|推荐|推奨|권장|추천";
pub const ORDER: [&str; 11] = [
    "order",
    "sequence",
    "ordre",
    "orden",
    "ordem",
    "reihenfolge",
    "volgorde",
    "поряд",
    "顺序",
    "順序",
    "순서",
];

/// Words that leave a "next" label what it is.
const FILLERS: &str = "the|my|our|your|a|s|recommended|suggested|proposed|planned|logical|best|safe|safest|\
    concrete|likely|current|required|actionable|prioritized|prioritised|ordered|in|priority|order|by|for|\
    recomendado|recomendados|recomendada|sugerido|sugeridos|empfohlene|empfohlener|recommandee|recommandees";

/// Words that narrow it to one action.
const SHARPENERS: &str = "immediate|immediately|exact|single|very|one|inmediato|inmediatos|inmediata|imediato|\
    imediatos|imediata|exacto|exato|immediates";

const NOTHING: &str = "none|nothing|n a|nil|null|no blockers|nothing blocked|no blocker|no active blockers|no known blockers|\
    no current blockers|no open questions|no questions|not blocked|no next action|no next step|no next steps|\
    no further action|no further work|no action needed|no action required|all done|ninguno|ninguna|nada|\
    nenhum|nenhuma|aucun|aucune|rien|keine|nichts|nessuno|nessuna|geen|brak|yok|нет|немає|无|無|暂无|暫無|\
    没有|なし|特になし|없음|tidak ada|khong co";

const FOR_NOW: &str = "yet|currently|known|now|right|for|at|present|the|this|moment|time|so|far|identified|\
    active|open|outstanding|pending|blocking|remaining|left|to|do|required|needed|else|further";

static FIELD_BY_PHRASE: LazyLock<HashMap<&str, Field>> =
    LazyLock::new(|| by_phrase(&FIELDS).chain(TEMPLATE).collect());

static STRENGTH_BY_PHRASE: LazyLock<HashMap<&str, Strength>> = LazyLock::new(|| {
    use Strength::{Action, Backlog, Loose, Steps};
    by_phrase(&[(Action, ACTION), (Steps, STEPS), (Loose, LOOSE), (Backlog, BACKLOG)]).collect()
});

fn by_phrase<T: Copy>(table: &[(T, &'static str)]) -> impl Iterator<Item = (&'static str, T)> {
    table.iter().flat_map(|&(meaning, phrases)| phrases.split('|').map(move |phrase| (phrase, meaning)))
}

/// Lower-case words with one space between them: no Latin accents, decoration or `camelCase`.
pub fn fold(text: &str) -> String {
    const ACCENTS: [(&str, char); 10] = [
        ("àáâãäåăąā", 'a'),
        ("çćč", 'c'),
        ("èéêëęěếệ", 'e'),
        ("ìíîï", 'i'),
        ("ñń", 'n'),
        ("òóôõöőớ", 'o'),
        ("śšşș", 's'),
        ("ùúûüűư", 'u'),
        ("ý", 'y'),
        ("źżž", 'z'),
    ];
    let (mut folded, mut after_lower) = (String::new(), false);
    for c in text.chars().filter(|c| !matches!(c, '\u{300}'..='\u{36f}')) {
        let is_letter = (c.is_alphanumeric() && !matches!(c, '\u{2100}'..='\u{2bff}' | '\u{1f000}'..))
            || matches!(c, '\u{900}'..='\u{e7f}');
        if (!is_letter || (after_lower && c.is_uppercase())) && !folded.is_empty() && !folded.ends_with(' ') {
            folded.push(' ');
        }
        let plain =
            |c: char| ACCENTS.iter().find(|(set, _)| !c.is_ascii() && set.contains(c)).map_or(c, |it| it.1);
        folded.extend(c.to_lowercase().filter(|_| is_letter).map(plain));
        after_lower = c.is_lowercase();
    }
    folded.trim_end().into()
}

/// A label folded, without its number or a remark in brackets.
fn name_of(label: &str) -> String {
    let label = &label[..label.floor_char_boundary(200)];
    let remark =
        label.char_indices().find(|&(at, c)| "(（[".contains(c) && label[..at].contains(char::is_alphabetic));
    let label = &label[..remark.map_or(label.len(), |(at, _)| at)];
    let is_ordinal = |(ordinal, _): &(&str, &str)| ordinal.chars().count() <= 2;
    let label =
        label.split_once('、').or(label.split_once(". ")).filter(is_ordinal).map_or(label, |(_, rest)| rest);
    fold(label).trim_start_matches(|c: char| c.is_numeric() || c == ' ').into()
}

pub fn template_field(label: &str) -> Option<Field> {
    let name = name_of(label);
    TEMPLATE.iter().find(|(phrase, _)| *phrase == name).map(|(_, field)| *field)
}

pub fn field_named(label: &str) -> Option<Field> {
    let name = name_of(label);
    let is_next = || exact_strength(&name).is_some_and(|strength| strength >= Strength::Steps);
    FIELD_BY_PHRASE.get(name.as_str()).copied().or_else(|| is_next().then_some(Field::Next))
}

pub fn is_among(word: &str, words: &str) -> bool {
    words.split('|').any(|known| known == word)
}

/// Whether folded text has one of `phrases` as whole words, or anywhere for scripts without spaces.
pub fn mentions(folded: &str, phrases: &str) -> bool {
    let padded = format!(" {folded} ");
    phrases.split('|').any(|phrase| {
        folded.contains(phrase) && (is_unspaced(phrase) || padded.contains(&format!(" {phrase} ")))
    })
}

fn is_unspaced(phrase: &str) -> bool {
    phrase.starts_with(|c| c >= '\u{e00}')
}

fn exact_strength(name: &str) -> Option<Strength> {
    if let Some(&strength) = STRENGTH_BY_PHRASE.get(name) {
        return Some(strength);
    }
    name.find(' ')?;
    let is_sharp = name.split(' ').any(|word| is_among(word, SHARPENERS));
    let core: Vec<_> =
        name.split(' ').filter(|word| !is_among(word, FILLERS) && !is_among(word, SHARPENERS)).collect();
    let strength = *STRENGTH_BY_PHRASE.get(core.join(" ").as_str())?;
    Some(if is_sharp && strength == Strength::Steps { Strength::Action } else { strength })
}

/// How surely a label announces the next action, and whether it is nothing but a known phrase.
pub fn strength(label: &str) -> Option<(Strength, bool)> {
    let name = name_of(label);
    if let Some(strength) = exact_strength(&name) {
        return Some((strength, true));
    }
    if FIELD_BY_PHRASE.contains_key(name.as_str()) {
        return None;
    }
    let words: Vec<_> = name.split(' ').filter(|word| !is_among(word, SHARPENERS)).collect();
    if words.len() > 9 {
        return None;
    }
    let runs = (2..=4).flat_map(|length| words.windows(length)).map(|run| run.join(" "));
    let spaced = runs.filter_map(|run| STRENGTH_BY_PHRASE.get(run.as_str()).copied());
    let unspaced = (!name.is_ascii() && name.chars().count() <= 20).then(|| {
        let is_inside =
            |phrase: &str| is_unspaced(phrase) && phrase.chars().count() > 2 && name.contains(phrase);
        STRENGTH_BY_PHRASE.iter().filter(move |(phrase, _)| is_inside(phrase)).map(|(_, strength)| *strength)
    });
    let core: Vec<_> = words.iter().copied().filter(|word| !is_among(word, FILLERS)).collect();
    let loosely = (matches!(core[..], ["next", noun, ..] if noun != "js")).then_some(Strength::Backlog);
    let is_plan = mentions(&name, ADVISED) && ORDER.iter().any(|word| name.contains(word));
    let composed = composed(&core).or(is_plan.then_some(Strength::Backlog));
    let strongest = spaced.chain(unspaced.into_iter().flatten()).chain(loosely).chain(composed).max()?;
    Some((strongest.min(Strength::Steps), false))
}

/// `Next implementation slice` or `First bounded task`: an opening word and, at the end, a word for work.
fn composed(words: &[&str]) -> Option<Strength> {
    let (first, name) = (words.first()?, words.join(" "));
    let is_next = mentions(first, NEXT_WORDS) && !name.starts_with("next js");
    // Only English keeps its noun for the end.
    let ends_in_work = mentions(if *first == "next" { words[words.len() - 1] } else { &name }, WORK);
    let is_first_task = *first == "first" && is_among(words[words.len() - 1], "task|action|job");
    (words.len() <= 5 && ((is_next && ends_in_work) || is_first_task)).then_some(Strength::Steps)
}

/// `is_alone`: no more words follow, so that a bare "no" counts too.
pub fn means_nothing(folded: &str, is_alone: bool) -> bool {
    let mut core = folded.strip_prefix("currently ").unwrap_or(folded);
    while !is_among(core, NOTHING)
        && let Some((rest, _)) = core.rsplit_once(' ').filter(|(_, last)| is_among(last, FOR_NOW))
    {
        core = rest;
    }
    is_among(core, NOTHING) || (is_alone && is_among(folded, "no|false"))
}
