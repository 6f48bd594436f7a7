//! Which of several entries is the newest.

use super::{Doubt, assert_doubts, assert_finds_the_route};

const OLDER_AND_NEWER: [(&str, &str); 10] = [
    ("## Session 29/10/2026", "## Session 05/11/2026"),
    ("## Session 12/28/2026", "## Session 01/02/2027"),
    ("## 28.10.2026", "## 03.11.2026"),
    ("## 2026年10月28日", "## 2026年11月2日"),
    ("## 28 de noviembre de 2026", "## 3 de diciembre de 2026"),
    ("## March 30, 2026", "## April 2nd, 2026"),
    ("## 2026-03-02 09:15", "## 2026-03-02 15:05"),
    ("## Week 9", "## Week 10"),
    ("=== Session 9 ===", "=== Session 10 ==="),
    ("## 会话 9", "## 会话 10"),
];

#[test]
fn the_newer_entry_wins_at_either_end() {
    for (older, newer) in OLDER_AND_NEWER {
        let (older, newer) =
            (format!("{older}\nNext: Plan\n\n"), format!("{newer}\nNext: Add the route\n\n"));
        assert_finds_the_route(&format!("# Log\n{older}{newer}"));
        assert_finds_the_route(&format!("# Log\n{newer}{older}"));
    }
}

#[test]
fn a_newer_entry_without_a_next_action_outdates_the_older_one() {
    for (older, newer) in OLDER_AND_NEWER {
        assert_doubts(&format!("# Log\n{older}\nNext: Plan\n\n{newer}\nPlanned it.\n"), Doubt::Stale);
    }
}

#[test]
fn dates_that_read_both_ways_settle_nothing() {
    assert_doubts("# Log\n## 02/03/2026\nNext: Plan\n## 03/02/2026\nNext: Ship\n", Doubt::Rival);
    assert_doubts(
        "# Log\n## 2026-03-02 11:00 am\nNext: Plan\n## 2026-03-02 02:00 pm\nNext: Ship\n",
        Doubt::Rival,
    );
}

#[test]
fn within_one_day_the_file_may_say_which_way_it_grows() {
    let log = |rule, first, last| {
        format!("# Log\n{rule}\n## 2026-03-02 a\nNext: {first}\n## 2026-03-02 b\nNext: {last}\n")
    };
    assert_finds_the_route(&log("Append-only.", "Plan", "Add the route"));
    assert_finds_the_route(&log("Newest first.", "Add the route", "Plan"));
    assert_doubts(&log("", "Plan", "Add the route"), Doubt::Rival);
}

#[test]
fn dated_lines_are_entries() {
    let log = "[2026-03-02 10:03] NEXT: Plan\n[2026-03-02 11:30] Planned\n";
    assert_doubts(log, Doubt::Stale);
    assert_finds_the_route(&format!("{log}[2026-03-02 11:32] NEXT: Add the route\n"));
}
