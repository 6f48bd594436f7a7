use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn order(query: &str, documents: &[&str]) -> Vec<usize> {
    rank(&Query::new(query), documents).iter().map(|hit| hit.index).collect()
}

#[test]
fn forms_of_a_word_meet_in_any_script() {
    for (query, document) in [
        ("migrations", "Migrating"),
        ("retry", "retries"),
        ("retried", "retrying"),
        ("cache", "CACHED"),
        ("stopped", "stops"),
        ("parser", "parsing"),
        ("render", "rendering"),
        ("deploy", "deployments"),
        ("document", "documented"),
        ("status", "statuses"),
        ("added", "add"),
        ("http", "parseHTTPHeader"),
        ("websocket", "WebSocket"),
        ("limit", "src/rate_limit.rs"),
        ("STRASSE", "Straße"),
        ("école", "E\u{301}cole"),
        ("ΟΔΟΣ", "οδός"),
        ("миграция", "Миграции"),
        ("缓存", "先清理缓存再部署"),
        ("锁", "数据库锁超时"),
        ("redis", "清理Redis缓存"),
        ("キャッシュ", "古いキャッシュを消す"),
        ("캐시", "캐시를 지우세요"),
        ("ข้อมูล", "สำรองฐานข้อมูลก่อน"),
        ("परीक्षण", "पहले परीक्षण।"),
        ("the", "the end"),
    ] {
        assert_eq!(order(query, &["unrelated words", document]), [1], "{query}");
    }
}

#[test]
fn rare_and_many_terms_rank_first() {
    let documents = ["the queue is slow", "webhook queue", "queue", "webhook secret", "the theme"];
    assert_eq!(order("the webhook queue", &documents), [1, 3, 2, 0]);
    assert!(order("?!", &documents).is_empty());
}

#[test]
fn the_related_lesson_is_found_among_one_or_thousands() {
    let query = Query::new("Fix the retry test and add logging src/billing/webhook.rs");
    let related = "Webhooks arrive twice, so make handlers idempotent";
    assert_eq!(relevant(&query, &[related], 3), [0]);
    let filler: Vec<_> =
        (0..5000).map(|n| format!("Add a test when you fix logging in src/part{n}.rs")).collect();
    let mut lessons: Vec<_> = filler.iter().map(String::as_str).collect();
    assert!(relevant(&query, &lessons, 3).is_empty());
    lessons.insert(1234, related);
    assert_eq!(relevant(&query, &lessons, 3), [1234]);
}

#[test]
fn common_words_show_no_relation() {
    for (action, lesson) in [
        (
            "Fix the failing tests and add 2 files in src/main.rs",
            "Add the test first, then fix 2 src/main.rs files",
        ),
        ("修复登录测试", "修复之前先运行测试"),
        ("ログインを修正してください", "キャッシュを消してください"),
    ] {
        assert!(relevant(&Query::new(action), &[lesson], 3).is_empty(), "{action}");
    }
}

#[test]
fn an_excerpt_shows_the_best_stretch() {
    let document = format!("queue {0} the webhook\nqueue stalls {0}", "filler ".repeat(50));
    let shown = excerpt(&Query::new("webhook queue"), &document, 60);
    assert!(shown.starts_with('…') && shown.contains("webhook queue stalls"), "{shown}");
}

#[test]
fn sameness_ignores_case_spacing_and_end_punctuation() {
    assert!(same_text("Run  the\nTests in Österreich.", " run the tests in österreich"));
    assert!(!same_text("use C", "use C++") && !same_text("now here", "nowhere") && !same_text("1.5", "15"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn an_excerpt_keeps_to_its_size(query in "[abé缓存 ]{0,6}", document in "[abAé缓存ก😀\u{301} .]{0,80}", bytes in 0..60_usize) {
        prop_assert!(excerpt(&Query::new(&query), &document, bytes).len() <= bytes);
    }
}
