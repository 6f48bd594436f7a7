//! A query's terms, and how much each one says.

use std::sync::LazyLock;

use super::terms::{self, Kind};

/// Searched for only when the query has nothing else.
const STOP_WORDS: &str = "a about after again all also always an and any are as at be because been before \
    being both but by can could did do does doing don done each either else every for from had has have how i \
    if in instead into is isn it its just may me might more most must my never no nor not now of off on once \
    only or other our out over own s same should since so some still such t than that the their them then \
    there these they this those through to too under until up us very via was we were what when where whether \
    which while who why will with within without would yet you your \
    auf aus bei das dem den der des die ein eine für im ist mit nach nicht und von vor zu \
    au avant avec dans de du en est et la le les ne pas pour que sur un une \
    al antes con del el las los para por se una y da em não os um uma di il per \
    в для и из к как на не о от перед по после при с что это";

/// What any piece of software work might say. Sharing these shows no relation.
const COMMON_WORDS: &str = "add app avoid back bad better break bug build call case change check clean code \
    complete continue correct create current data default delete doc edit end ensure error existing fail \
    failure feature file final find finish first fix function get go good handle help implement implementation \
    improve index issue item keep last left lesson let lib like line look made main make many method missing \
    mod module move much name need new next note old one open part pass phase pkg please prefer problem \
    project put read ready refactor remain remember remove rest result return review right run second see set \
    show small spec src start step support sure take task test thing three time try two update use used using \
    util value verify way well work write written wrong \
    c cpp css h html java js json jsx md py rb rs sh toml ts tsx txt yaml yml \
    修复 添加 测试 更新 文件 代码 问题 错误 使用 需要 实现 运行 修改 完成 检查 一个 之前 不要 必须 \
    修正 追加 実装 確認 テスト ファイル 수정 추가 테스트 파일 исправить добавить тест файл ошибка";

pub(super) struct Term {
    key: u64,
    /// Its share in a score.
    pub weight: f32,
    /// Its share in showing that two texts are related. It takes 1.
    pub evidence: f32,
}

pub struct Query {
    /// Sorted by key.
    pub(super) terms: Vec<Term>,
    initials: [bool; 256],
}

fn keys(list: &str) -> Vec<u64> {
    let mut keys = Vec::new();
    terms::split(list, |term, _, _| keys.push(terms::key(term)));
    keys.sort_unstable();
    keys
}

impl Query {
    pub fn new(text: &str) -> Self {
        static COMMON: LazyLock<Vec<u64>> = LazyLock::new(|| keys(COMMON_WORDS));
        // Unstemmed, or "theme" would go with "them".
        static STOPS: LazyLock<Vec<&str>> = LazyLock::new(|| {
            let mut words: Vec<_> = STOP_WORDS.split(' ').collect();
            words.sort_unstable();
            words
        });
        let (mut telling, mut stops, mut initials) = (Vec::new(), Vec::new(), [false; 256]);
        terms::split(text, |spelling, kind, _| {
            if kind == Kind::Character {
                return;
            }
            let key = terms::key(spelling);
            initials[usize::from(terms::initial(spelling))] = true;
            if STOPS.binary_search(&&*spelling.to_lowercase()).is_ok() {
                return stops.push(Term { key, weight: 1.0, evidence: 0.0 });
            }
            let is_common = COMMON.binary_search(&key).is_ok();
            let evidence = if is_common { 0.0 } else { evidence(spelling, kind) };
            telling.push(Term { key, weight: if evidence == 0.0 { 0.25 } else { 1.0 }, evidence });
        });
        let mut terms = if telling.is_empty() { stops } else { telling };
        terms.sort_unstable_by(|a, b| a.key.cmp(&b.key).then(b.evidence.total_cmp(&a.evidence)));
        terms.dedup_by_key(|term| term.key);
        Self { terms, initials }
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// Calls `found` with the term's place in `terms` and its offset, for each occurrence.
    pub(super) fn matches(&self, document: &str, mut found: impl FnMut(usize, usize)) {
        terms::split(document, |spelling, _, offset| {
            if self.initials[usize::from(terms::initial(spelling))]
                && let Ok(term) = self.terms.binary_search_by_key(&terms::key(spelling), |term| term.key)
            {
                found(term, offset);
            }
        });
    }
}

fn evidence(spelling: &str, kind: Kind) -> f32 {
    let all = |test: fn(char) -> bool| spelling.chars().all(test);
    match kind {
        Kind::Pair if all(terms::is_syllable_block) => 1.0,
        Kind::Pair if all(terms::is_katakana) => 0.5,
        // Hiragana is mostly grammar, and an alphabet has few pairs.
        Kind::Pair if spelling.chars().any(|c| ('ぁ'..='ゟ').contains(&c)) => 0.1,
        Kind::Pair => 0.25,
        _ if spelling.chars().count() == 1 || spelling.len() < 3 && all(char::is_numeric) => 0.0,
        _ if all(char::is_numeric) => 0.5,
        _ => 1.0,
    }
}
