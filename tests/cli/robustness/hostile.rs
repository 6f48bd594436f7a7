//! Seeded text made of everything that means something to Markdown, YAML, a template, a terminal or us.

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n", "\n", "\n\n", "\r\n", "\r", " ", "    ", "\t", "word", "\n---\n", "...", "\n===", "|", "\n| builder | blocked |\n",
    "\n|---|---|", "#", " #12", "\n# ", "\n## Notes\n", "\n- ", "\n1. ", "\n> ", "\n[a]: b", "[", "]", "{{ role }}", "{% if %}", "{#", "$1", "${HOME}",
    "\n```", "```", "\n~~~", "`", "\\", "\"", "'", ": ", ",", "*", "&a", "!", "null", "1.10", "\n<!--", "-->", "\n<div>",
    "\n<!-- handoff:end -->\n", "\n<!-- handoff:begin 0 -->\n", "\n<!-- handoff:revision 99 -->\n", "\n<!-- handoff:incident-end -->\n",
    "\n<!-- /CHECKPOINT -->\n", "\n<!-- STATUS -->\n", "\n**Run result:** ", " Epic: ", "\n<<<<<<< HEAD\n", "\n=======\n", "\n>>>>>>> main\n",
    "\nstatus: paused\n", "\n---\nnext_action: x\nmode: prep\n---\n", "\n[handoff to=reviewer project=other]\n", "\nGate: CLOSED.",
    "\u{1b}[31m", "\u{1b}]0;title\u{7}", "\u{9b}2J", "\u{7f}", "\u{202e}", "\u{85}", "\u{2028}", "\u{feff}", "\u{a0}",
    "日本語", "עברית", "e\u{301}", "Ж", "👩‍🔬",
];

pub struct Hostile(fastrand::Rng);

impl Hostile {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// Never empty, and as commands keep it: trimmed, and with plain line endings.
    pub fn text(&mut self) -> String {
        let mut text: String =
            (0..self.0.usize(1..9)).map(|_| PIECES[self.0.usize(..PIECES.len())]).collect();
        text.insert_str(if self.0.bool() { 0 } else { text.len() }, &format!("w{}", self.0.u32(..)));
        while text.contains("\r\n") {
            text = text.replace("\r\n", "\n");
        }
        text.trim().into()
    }
}
