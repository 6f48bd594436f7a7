mod freeze;
mod import;
mod labels;
mod logs;
mod long_files;
mod lookalikes;

use super::next::Doubt;
use super::{read_freeze, read_handoff};

fn windows(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

fn next(text: &str) -> Option<String> {
    read_handoff("f", text).unwrap().fields.next
}

fn assert_finds(text: &str, action: &str) {
    assert!(next(text).is_some_and(|found| found.contains(action)), "{text}");
}

fn assert_finds_the_route(text: &str) {
    assert_eq!(next(text).as_deref(), Some("Add the route"), "{text}");
}

/// No answer, and this reason for the likeliest candidate.
fn assert_doubts(text: &str, doubt: Doubt) {
    let imported = read_handoff("f", text).unwrap();
    let why = imported.candidates.first().and_then(|candidate| candidate.doubt);
    assert_eq!((imported.fields.next, why), (None, Some(doubt.why())), "{text}");
}

#[test]
fn no_mix_of_markup_panics_or_loses_a_word() {
    let starts = "|||- |  - |1. |## |### |**|> |\t|<next_action>|</next_action>|```|```md|=== |(1) |---|<!-- |\"|[|{|[x] ";
    let labels = "||Single next action: |Completed: |Blocked:|Next steps|next: |Files updated: |Resume prompt: |\
        Next owner: |Risks: |下一步：|Blockers|Current phase:** |none — |read: |\
        Done. Next: |Plan 3 next |Ship (do this first) |Remaining work|[2026-03-02 10:03] ";
    let (starts, labels): (Vec<_>, Vec<_>) = (starts.split('|').collect(), labels.split('|').collect());
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..4000 {
        let mut words = Vec::new();
        let mut text = String::new();
        for number in 0..random.usize(1..8) {
            text.extend([starts[random.usize(..starts.len())], labels[random.usize(..labels.len())]]);
            if random.u8(..4) > 0 {
                words.push(format!("wörd{number}"));
                text.extend([" ", &words[words.len() - 1]]);
            }
            text.push_str(["\n", "\n", "\n\n", ":\n", " #1\n"][random.usize(..5)]);
        }
        let frozen = read_freeze("f", &text).map(|read| format!("{:?}{:?}", read.fields, read.notes));
        let imported = read_handoff("f", &text).map(|read| format!("{:?}{}", read.fields, read.unplaced));
        for kept in [frozen, imported].into_iter().flatten() {
            assert!(words.iter().all(|word| kept.contains(word)), "{text}\nbecame {kept}");
        }
    }
}
