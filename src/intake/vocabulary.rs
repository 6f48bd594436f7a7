//! What labels mean, in many languages. Phrases are compared after [`fold`], and listed in that form.
//! In a list that is searched with [`is_among`] or [`mentions`], a final `*` stands for any ending.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::field::Field;

/// How surely a label announces the next action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// Work that is left, in no promised order.
    Backlog,
    /// How a session starts.
    Routine,
    /// Work that is left, in an order.
    Ordered,
    /// The next phase, which may not be due yet.
    Stage,
    /// About the next session, or where to start.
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

/// Most labels pair one of these with one of [`NOUNS`], in either order.
pub const NEXT: &str = "next|proximo*|proxima|proximas|siguiente*|seguinte*|prochain*|suivant*|nachst*|naechst*|\
    prossim*|successivo|successivi|volgend*|nasta|neste|næste|seuraav*|jargmi*|nakam*|kitas|kiti|nastepn*|\
    kolejn*|dalsz*|dalsi|kovetkezo|urmat*|sljedec*|sledec*|naslednj*|propers|seguent*|sonraki|\
    siradaki|следующ*|ближайш*|дальнейш*|наступн*|подальш*|следващ*|следећ*|επόμεν*|selanjutnya|berikut*|\
    lanjutan|seterusnya|tiep theo|ke tiep|التالي*|القادم*|הבא*|بعدی|अगल*|পরবর্তী|ถัดไป|ต่อไป|下一步|下一个|\
    下一個|下一|下个|下個|下次|下步|接下来|接下來|后续|後續|次の|次に|次回の|次回|ネクスト|다음에|다음";

pub const ONE_STEP: &str = "action|step|task|move|command|thing|thing to do|slice|work item|priority|paso|\
    accion|tarea|passo|acao|tarefa|etapa|etape|tache|schritt|aufgabe|aktion|azione|compito|stap|taak|actie|\
    steg|uppgift|skridt|trin|oppgave|askel|tehtava|vaihe|samm|ulesanne|tegevus|solis|zingsnis|krok|zadanie|\
    ukol|lepes|pas|pasul|korak|adim|gorev|шаг|действие|задача|крок|дія|завдання|стъпка|корак|βήμα|tugas|\
    tindakan|buoc|viec|الخطوة|הצעד|گام|قدم|कदम|ধাপ|ขั้นตอน|步|第一步|任务|任務|动作|動作|行动|行動|\
    アクション|一手|一歩|タスク|やること|すること|やるべきこと|행동|액션|작업|할 일|할일|할 것|해야 할 일";
pub const STEPS: &str = "actions|steps|tasks|moves|commands|priorities|work|todo|todos|to do|up|pasos|acciones|\
    tareas|trabajo|passos|acoes|tarefas|etapas|trabalho|etapes|taches|schritte|aufgaben|passi|\
    azioni|attivita|stappen|taken|askeleet|vaiheet|sammud|ulesanded|soļi|zingsniai|kroki|kroky|zadania|\
    lepesek|pasi|pasii|koraci|koraki|passos|adimlar|gorevler|isler|шаги|действия|задачи|план|кроки|дії|\
    стъпки|βήματα|langkah|langkah langkah|pekerjaan|cong viec|nhiem vu|الخطوات|المهام|הצעדים|צעדים|مراحل|\
    งาน|步骤|步驟|工作|计划|計劃|計畫|建议|建議|要做*|做什么|ステップ|作業|手順|予定|단계|스텝|계획|과제";
const SESSION: &str = "session|time|agent|goal|objective|focus|sesion|objetivo|sessao|objectif|sitzung|\
    ziel|sessione|obiettivo|sessie|sessio|sessioon|sesja|oturum|сессия|цель|сесія|sesi|phien|继续|繼續|\
    会话|會話|目标|目標|セッション|세션|목표";
pub const STAGE: &str = "phase|milestone|fase|hito|этап|фаза|етап|阶段|階段|フェーズ";
const NOUNS: [(Strength, &str); 4] = [
    (Strength::Action, ONE_STEP),
    (Strength::Steps, STEPS),
    (Strength::Loose, SESSION),
    (Strength::Stage, STAGE),
];

// Labels that are no such pair.
const DO_THIS: &str = "do next|do this next|resume with|resume action|first action|first thing to do|\
    first thing next session|first step next session|first task next session|下一步";
const WHAT_NEXT: &str = "next|what s next|whats next|what next|what is next|what comes next|\
    what to do next|what to build next|what to work on next|what needs to happen next|what to do now|\
    what needs to be done next|what should be done next|what should happen next|where to go from here|\
    que hacer a continuacion|o que fazer em seguida|a faire maintenant|da fare subito|что делать сейчас|\
    now next|siguiente|que sigue|lo que sigue|lo siguiente|que hacer ahora|proximo|a seguir|\
    o que vem a seguir|o que fazer agora|la suite|et ensuite|a faire ensuite|als nachstes|\
    weiteres vorgehen|weitere schritte|wie geht es weiter|wie es weitergeht|cosa fare dopo|\
    cosa fare adesso|vervolgstappen|seuraavaksi|jargmiseks|co dalej|sirada|siradaki|siradaki is|\
    sirada ne var|первые шаги|дальше|далее|что дальше|что делать дальше|далі|що далі|selanjutnya|\
    berikutnya|tiep theo|viec can lam tiep|接下来|接下來|馬上要做的事|马上要做的事|다음";
pub const RESUME: &str = "do this|do this first|do first|do this now|first step|first move|action required|\
    action needed|actions needed|required action|top priority|highest priority|on deck|your task|your job|\
    resumption point|pickup point|pick up point|continuation point|start from here|por donde continuar|\
    从这里开始|第一件事|首要任务|首要任務|直近のタスク|앞으로 할 일|immediate action|immediate actions|immediate tasks|\
    resume here|resume point|resume from|resume at|resume from here|start here|\
    only remaining task|only remaining step|only task left|only thing left|last remaining task|\
    start with|continue here|continue with|continue from here|pick up here|pick up from here|\
    where to pick up|where to resume|where to start|where to continue|para retomar|retomar aqui|\
    por donde seguir|punto de reanudacion|ponto de retomada|reprendre ici|point de reprise|\
    hier weitermachen|wiedereinstieg|riprendi da qui|da dove ripartire|с чего начать|с чего продолжить|\
    з чого почати|od czego zaczac|buradan devam|lanjut dari sini|从这里继续|從這裡繼續|次回|再開ポイント|\
    ここから再開|재개 지점|이어서 할 일";
pub const BACKLOG: &str = "what needs to be done|going forward|moving forward|path forward|way forward|\
    今後の予定|upcoming tasks|upcoming work|remaining|remaining work|remaining tasks|\
    work remaining|what s left|what remains|todo|todos|to do|pending|pending tasks|pending work|\
    pending todos|open items|open tasks|open work|outstanding|outstanding work|unfinished|follow up|\
    follow ups|action items|priorities|in progress|\
    pendiente|pendientes|pendencias|o que falta|o que falta fazer|a faire|\
    reste a faire|remaining steps|to finish|left to do|still to do|still open|not done|not yet done|\
    what is left|lo que falta|offene punkte|da fare|осталось|что осталось|待办|待辦|待办事项|未完成|残課題|\
    残タスク|残作業|남은 작업|남은 일|할 일|yapilacaklar|kalan isler|tegemata|do zrobienia|att gora|\
    te doen|teendok|trabajo restante|por hacer|trabalho restante|a fazer|travail restant|offene aufgaben|\
    noch zu tun|cosa manca|lavoro rimanente|оставшиеся задачи|що залишилось|pozostało|sisa pekerjaan|\
    viec con lai|剩余工作|剩餘工作|今後の課題";

/// Words that leave a "next" label what it is.
const FILLERS: &str = "the|my|our|your|a|s|recommended|suggested|proposed|planned|logical|best|safe|safest|\
    concrete|likely|current|required|actionable|prioritized|prioritised|ordered|in|priority|order|by|for|\
    recomendad*|sugerid*|empfohlen*|recommande*|consigliat*|рекоменд*|concret*|konkret*|el|los|o|os|les|\
    die|der|i|bir|cac";

/// Words that narrow it to one action.
const SHARPENERS: &str = "single|very|one|inmediat*|imediat*|immediat*|exact*|exat*|unmittelbar*";

const NOTHING: &str = "none|nothing|n a|nil|null|no blockers|nothing blocked|no blocker|no active blockers|\
    no known blockers|no current blockers|no open questions|no questions|not blocked|no next action|\
    no next step|no next steps|no further action|no further work|no action needed|no action required|\
    all done|ninguno|ninguna|nada|nenhum|nenhuma|aucun|aucune|rien|keine|nichts|nessuno|nessuna|geen|brak|\
    yok|нет|немає|无|無|暂无|暫無|没有|なし|特になし|없음|tidak ada|khong co|sin bloqueos|sin pendientes|\
    sem bloqueios|sem pendencias|neant|keiner|niente|nulla|niets|nic|hicbiri|ничего|отсутствуют|нічого|\
    відсутні|沒有|ありません|無し|없습니다|해당 없음|ไม่มี|لا يوجد";

const FOR_NOW: &str = "yet|currently|known|now|right|for|at|present|the|this|moment|time|so|far|identified|\
    active|open|outstanding|pending|blocking|remaining|left|to|do|required|needed|else|further|\
    por|ahora|enquanto|pendiente|pendente|pour|le|l|instant|offen|per|ora|пока";

static FIELD_BY_PHRASE: LazyLock<HashMap<&str, Field>> =
    LazyLock::new(|| by_phrase(&FIELDS).chain(TEMPLATE).collect());

static STRENGTH_BY_PHRASE: LazyLock<HashMap<&str, Strength>> = LazyLock::new(|| {
    use Strength::{Action, Backlog, Loose, Steps};
    by_phrase(&[(Action, DO_THIS), (Steps, WHAT_NEXT), (Loose, RESUME), (Backlog, BACKLOG)]).collect()
});

fn by_phrase<T: Copy>(table: &[(T, &'static str)]) -> impl Iterator<Item = (&'static str, T)> {
    table.iter().flat_map(|&(meaning, phrases)| phrases.split('|').map(move |phrase| (phrase, meaning)))
}

/// Lower-case words with one space between them: no Latin accents, decoration or `camelCase`.
pub fn fold(text: &str) -> String {
    const ACCENTS: [(&str, char); 12] = [
        ("àáâãäåăąāạảấầậắặ", 'a'),
        ("çćč", 'c'),
        ("èéêëęěếệềểễẻẽ", 'e'),
        ("ďđ", 'd'),
        ("ğ", 'g'),
        ("ìíîïıịỉ", 'i'),
        ("ñń", 'n'),
        ("òóôõöőớơọỏốồổộờởợ", 'o'),
        ("śšşș", 's'),
        ("ùúûüűưụủứừửữự", 'u'),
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
        folded.extend(c.to_lowercase().take(1).filter(|_| is_letter).map(plain));
        after_lower = c.is_lowercase();
    }
    folded.trim_end().into()
}

/// At most the first `bytes` of a text, folded.
pub fn fold_start(text: &str, bytes: usize) -> String {
    fold(&text[..text.floor_char_boundary(bytes)])
}

/// A label folded, without its number or a remark in brackets.
pub fn name_of(label: &str) -> String {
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
    let first = word.bytes().next();
    listed(words).filter(|known| known.bytes().next() == first).any(|known| match known.strip_suffix('*') {
        Some(stem) => word.strip_prefix(stem).is_some_and(|ending| !ending.contains(' ')),
        None => known == word,
    })
}

fn listed(phrases: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'|', phrases.as_bytes()).chain([phrases.len()]);
    ends.map(move |end| &phrases[std::mem::replace(&mut start, end + 1)..end])
}

/// Whether folded text has one of `phrases` as whole words, or anywhere for scripts without spaces.
pub fn mentions(folded: &str, phrases: &str) -> bool {
    // Most phrases open with two bytes that the text does not have, and need no search.
    let bit = |pair: &[u8]| 1u128 << ((usize::from(pair[0]) * 13 + usize::from(pair[1])) % 128);
    let pairs = folded.as_bytes().windows(2).fold(0, |pairs, pair| pairs | bit(pair));
    listed(phrases).filter(|phrase| phrase.as_bytes().get(..2).is_none_or(|pair| pairs & bit(pair) != 0)).any(
        |phrase| {
            let stem = phrase.trim_end_matches('*');
            let is_whole = |(at, _): (usize, &str)| {
                let after = &folded[at + stem.len()..];
                (at == 0 || folded[..at].ends_with(' '))
                    && (stem != phrase || after.is_empty() || after.starts_with(' '))
            };
            folded.contains(stem) && (is_unspaced(stem) || folded.match_indices(stem).any(is_whole))
        },
    )
}

pub fn opens_with(folded: &str, phrases: &str) -> bool {
    let opens =
        |phrase| folded.strip_prefix(phrase).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
    phrases.split('|').any(opens)
}

fn is_unspaced(phrase: &str) -> bool {
    phrase.starts_with(|c| c >= '\u{e00}')
}

/// A listed phrase, or a word for "next" beside a noun.
fn phrase_strength(phrase: &str) -> Option<Strength> {
    let paired = |(next, noun): (&str, &str)| {
        let nouns = is_among(next.trim(), NEXT).then_some(NOUNS)?;
        nouns.iter().find(|(_, nouns)| is_among(noun.trim(), nouns)).map(|(strength, _)| *strength)
    };
    let cuts = phrase.char_indices().filter(|&(at, c)| c == ' ' || is_unspaced(&phrase[at..])).take(12);
    let halves = || cuts.map(|(at, _)| phrase.split_at(at));
    // "Action next" is no label, but other languages put the noun first.
    let either_way = |(a, b): (&str, &str)| {
        paired((a, b)).or_else(|| paired((b, a)).filter(|_| b != " next" || is_among(a, "up|todo|to do")))
    };
    STRENGTH_BY_PHRASE
        .get(phrase)
        .copied()
        .or_else(|| mentions(phrase, NEXT).then(halves)?.find_map(either_way))
}

/// For a name that is nothing but a known phrase.
pub fn exact_strength(name: &str) -> Option<Strength> {
    if let Some(strength) = phrase_strength(name) {
        return Some(strength);
    }
    name.find(' ')?;
    let is_sharp = name.split(' ').any(|word| is_among(word, SHARPENERS));
    let core: Vec<_> =
        name.split(' ').filter(|word| !is_among(word, FILLERS) && !is_among(word, SHARPENERS)).collect();
    let strength = phrase_strength(&core.join(" "))?;
    Some(if is_sharp && strength == Strength::Steps { Strength::Action } else { strength })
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
