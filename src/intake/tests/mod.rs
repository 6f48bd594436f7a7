mod freeze;
mod import;
mod long_files;
mod lookalikes;

use super::{read_freeze, read_handoff};

fn windows(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[test]
fn no_mix_of_markup_panics_or_loses_a_word() {
    let starts = "|||- |  - |1. |## |### |**|> |\t|<next_action>|</next_action>|```|---|<!-- |\"|[|{|[x] ";
    let labels = "||Single next action: |Completed: |Blocked:|Next steps|next: |Files updated: |Resume prompt: |\
        Next owner: |Risks: |下一步：|Blockers|Current phase:** |none — |read: ";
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
