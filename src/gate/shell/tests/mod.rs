//! Syntax, wrappers and limits. Each program's own examples are beside its rule.

mod powershell;
mod targets;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::simulation::Shell;
use super::state::State;
use super::stream::Stream;
use super::*;

fn parts(command: &str) -> Vec<Part> {
    classify(command, &Options::default())
}

/// Each part's effect in a word. A write is followed by its targets, and by `?` if there are more.
fn summary(command: &str) -> String {
    let target = |target: &Target| {
        format!(
            " {}{}{}",
            if target.tree { "tree:" } else { "" },
            if target.glob { "glob:" } else { "" },
            target.path
        )
    };
    let describe = |part: &Part| match &part.effect {
        Effect::Read => "read".into(),
        Effect::Write { targets, complete, .. } => {
            format!(
                "write{}{}",
                targets.iter().map(target).collect::<String>(),
                if *complete { "" } else { " ?" }
            )
        }
        Effect::Opaque { .. } => "opaque".into(),
        Effect::GitSave => "save".into(),
        Effect::GitAbort => "abort".into(),
        Effect::Interactive => "interactive".into(),
        Effect::Handoff { .. } => String::from("handoff"),
    };
    parts(command).iter().map(describe).collect::<Vec<_>>().join(" ")
}

fn passes_closed_gate(command: &str) -> bool {
    parts(command).iter().all(|part| matches!(part.effect, Effect::Read | Effect::Handoff { .. }))
}

#[track_caller]
fn assert_summaries(cases: &[(&str, &str)]) {
    let wrong: Vec<_> = cases
        .iter()
        .map(|(command, expected)| (command, expected, summary(command)))
        .filter(|(_, expected, got)| *expected != got)
        .map(|(command, expected, got)| format!("{command:?}: {got}, not {expected}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[track_caller]
fn assert_all(pass: bool, commands: &[&str]) {
    let wrong = commands.iter().filter(|command| passes_closed_gate(command) != pass);
    let wrong: Vec<_> = wrong.map(|command| format!("{command:?}: {}", summary(command))).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

fn all_rules() -> impl Iterator<Item = &'static rules::Rule> {
    rules::TABLES.iter().flat_map(|table| table.iter())
}

#[test]
fn every_rule_has_examples_both_ways_and_agrees_with_them() {
    for rule in all_rules() {
        assert!(rule.examples.iter().any(|example| example.1 != rule.examples[0].1), "{}", rule.programs);
    }
    assert_summaries(&all_rules().flat_map(|rule| rule.examples).copied().collect::<Vec<_>>());
}

#[test]
fn no_program_has_two_rules() {
    let mut seen = std::collections::HashSet::new();
    for program in all_rules().flat_map(|rule| rule.programs.split_whitespace()) {
        assert!(seen.insert(program), "{program}");
    }
}

#[test]
fn reads_pass_in_any_syntax() {
    assert_all(
        true,
        &[
            "",
            "# rm x",
            "ls 2>&1 >/dev/null </dev/null 2>&- # rm x",
            "ls \\\n  -l &&\n  pwd |\n  cat",
            "echo \"a > b; $(pwd) `pwd` ${x:-y} $((1 + 2)) cost: 5$\" 'rm $(x)' $'a\\n' === == a",
            "grep -n \"a$\\|b\\$\" x",
            "for f in src/*.rs; do echo \"== $f\"; sed -n 1,5p \"$f\"; done",
            "for i in {1..3}; do echo $i; done; for ((i = 0; i < 3; i++)); do echo $i; done",
            "find . -name '*.rs' | sort | while IFS= read -r f; do sed -n 1p \"$f\"; done",
            "git ls-files | xargs -n1 sed -n 1p",
            "for i in $(seq 1 5); do sed -n \"${i}p\" a; done",
            "if [ -f a ] && [[ $x == b* || $y > 1 ]]; then cat a; elif ! test -d b; then ls; else pwd; fi",
            "[ \"$(wc -l < a)\" -gt 1 -a ! -z \"$x\" ] && [ a != b ]",
            "case $x in a|b) ls ;; *.rs) pwd ;; esac",
            "(cd a && ls); { ls; pwd; } | head; diff <(ls a) <(ls b); time (ls)",
            "f=a.txt; sed -n 1p $f; n=$(wc -l < $f); echo ${f%.txt} ${#f}",
            "set -euo pipefail; export LC_ALL=C; GIT_PAGER=cat git log",
            "timeout 5 env A=1 nice -n 5 /usr/bin/grep a b",
            "bash -lc 'cd a && ls | wc -l'",
            "cat <<EOF\n$HOME $(pwd) \\$(rm x) ${a}\nEOF",
            "cat <<'A' <<-B; ls\nrm x\nA\n\trm y\n\tB\npwd",
            "rg '<<EOF' a\necho 'x\nEOF\n'",
            "jq . <<< \"$x\"",
            "ls | sort | head -1\ngit status\n\ncat a 2>/dev/null",
            "ls\r\npwd\r\n",
        ],
    );
}

#[test]
fn a_command_hidden_from_the_grammar_never_passes() {
    assert_all(
        false,
        &[
            "cat <<EOF\n`rm x`\nEOF",
            "cat <<EOF\n  $(rm x)\nEOF",
            "cat <<EOF\n${a:-$(rm x)}\nEOF",
            "cat <<EOF\nE\\\nOF\nrm x\nEOF",
            "cat <<'EOF'\nEOF \ncat <<'X'\nEOF\nrm x\nX",
            "cat <<E'O'F\nEOF\nrm x\nE",
            "echo '<<EOF'\nrm x\nEOF",
            "ls # <<EOF\nrm x\nEOF",
            "echo $((1 <<EOF))\nrm x\nEOF",
            "cat <<EOF $(\nrm x\nEOF\n)\nEOF",
            "cat <<'EOF' && rm x\na\nEOF",
            "sed -\\\ni s/a/b/ x",
            "ls \\ #; rm x",
            "ls a\\\n#; rm x",
            "ls \\\r\nrm x",
            "ls\n\\rm x",
            "echo $'a\\\\'; rm x; echo '\\'",
            "echo `echo \\`rm x\\``",
            "echo `echo '`; rm x; `'`",
            "echo \"${x:-'$(rm x)'}\"",
            "echo ${x#`rm x`}",
            "echo ${x@P}",
            "echo == a;rm x",
            "[ a > b ]",
            "[ a || rm ]",
            "[ a =~ b;rm ]",
            "[[ a =~ `rm x` ]]",
            "case $(rm x) in a) ;; esac",
            "a=(b $(rm x))",
            "a[$(rm x)]=1",
            "echo $(( $(rm x) ))",
            "echo $(> x)",
            "ls >&x",
            "ls <> x",
            "sed 2>/dev/null -i s/a/b/ x",
            "sed s/a/b/ {-i,x}",
            "find . -de'le'te",
            "find . $'-\\x64elete'",
            "ls 'unclosed",
            "coproc rm x",
            "ls | sort | head -1\nrm x\ncat a 2>/dev/null",
        ],
    );
}

#[test]
fn nothing_may_change_what_a_name_or_a_word_means() {
    assert_all(
        false,
        &[
            "PATH=. ls",
            "PATH=.:$PATH; handoff status",
            "export LD_PRELOAD=x.so; ls",
            "env GIT_EXTERNAL_DIFF=x git diff",
            "GIT_PAGER='rm x' git log",
            "for PATH in .; do ls; done",
            "read PATH; ls",
            "./handoff status",
            "bin/ls",
            "$x a",
            "ls() { pwd; }; ls",
            "alias ls=rm",
            "hash -p /bin/rm ls",
            "trap 'rm x' EXIT",
            "x=-i; sed $x p a",
            "x='p -i'; sed $x a",
            "x=-n; true && x=-i; sed $x p a",
            "x=-n; while true; do sed $x p a; x=-i; done",
            "x=-n; read x; sed $x p a",
            "for x in -n -i; do sed $x p a; done",
            "echo -i | xargs sed p a",
            "sort $(echo -o) a",
            "eval \"$x\"",
            "source a",
            "bash -c \"ls $x\"",
            "time -o a ls",
            "handoff status && rm x",
        ],
    );
}

#[test]
fn arithmetic_passes_only_over_known_numbers() {
    let uses = [
        "echo $((x))",
        "echo $(($x + 1))",
        "echo $(( \"$x\" ))",
        "echo $[x]",
        "((x > 1))",
        "((y = x))",
        "echo ${a[x]}",
        "echo ${a[$x]}",
        "echo ${a[x+1]}",
        "a[x]=1",
        "echo ${s:x}",
        "echo \"${s:0:$x}\"",
        "[[ $x -gt 1 ]]",
        "[[ -f a && 1 -eq x ]]",
        "for ((i = 0; i < x; i++)); do ls; done",
        "cat <<E\n$((x))\nE",
        "printf %d \"$x\"",
        "echo $((${x:-0}))",
    ];
    for usage in uses {
        assert_all(false, &[usage, &format!("x=$(cat f); {usage}"), &format!("x=1; read x; {usage}")]);
        assert_all(
            true,
            &[&format!("x=$(wc -l < f); {usage}"), &format!("for x in {{1..3}}; do {usage}\ndone")],
        );
    }
    assert_all(
        false,
        &[
            "echo $(( $(cat f) ))",
            "echo ${!x}",
            "[[ -v $x ]]",
            "[ -v \"$x\" ]",
            "test -v \"$x\"",
            "a=([x]=1)",
            "RANDOM=$x",
            "echo ${y#${a[x]}}",
            "echo ${y/a/$[x]}",
            "echo $a[x]",
            "exit x",
            "declare -a y=\"$x\"",
            "declare -a y='($(rm x))'",
            "x=y; echo $((x))",
            "echo $((a[0]))",
            "((0 && (x = 1))); echo $((x))",
            "for ((i = 0; i < 3; i++)); do read i; done",
            "i=0; while true; do echo $((i + 1)); i=$(cat f); done",
        ],
    );
    assert_all(
        true,
        &[
            "i=0; while read -r f; do i=$((i+1)); echo $i; done < a",
            "n=0; for f in *; do ((n++)); done; echo $((n * 2))",
            "echo $(( $(wc -l < f) / 2 )) $(( $(date +%s) - 60 )) $((RANDOM % 5)) $((${#s} - 1)) ${s:0:8} ${s: -2} ${a[@]} ${a[0]}",
            "n=$(grep -n a f | head -1 | cut -d: -f1); sed -n \"$((n-5)),$((n+5))p\" f",
            "for v in A B; do echo ${!v}; done",
            "[ \"$x\" -gt 1 ]; [[ $? -eq 0 && $x == a ]]",
        ],
    );
}

#[test]
fn only_settings_that_start_nothing_may_be_set_for_npm() {
    assert_all(true, &["npm_config_loglevel=error NPM_CONFIG_CACHE=/tmp/c npm view a"]);
    assert_all(false, &["npm_config_git=./x npm view a", "npm_config_cache=src npm view a"]);
}

#[test]
fn a_value_of_an_unknown_option_hides_no_later_option() {
    assert_all(
        false,
        &[
            "sort --temporary-directory -- -o b a",
            "sort --field-separator -t -ob a",
            "rg --context-separator -e --pre=./x a",
            "git diff --src-prefix -S --output=x",
            "git grep --max-depth -- -Ovim a",
            "tree -Lo 2 out",
            "gzip --suffix -c a",
            "sed p a $(rg -e -l f)",
            "sed p a $(basename a/-i)",
        ],
    );
    assert_all(true, &["rg -n -e --force -- -x a", "date -u -d '-2 days'", "git log --oneline -- -a"]);
}

#[test]
fn loops_over_file_names_pass_when_their_bodies_read() {
    for names in ["*.rs", "$(git ls-files '*.rs')", "$(find . -name a)"] {
        assert_all(true, &[&format!("for f in {names}; do head \"$f\"; sed -n 1,5p \"$f\"; done")]);
        assert_all(false, &[&format!("for f in {names}; do sed -i 1,5d \"$f\"; done")]);
    }
}

#[test]
fn a_freeze_passes_whatever_its_text_says() {
    let prose =
        "Next: git push && rm -rf `x` $(y) it's \"odd\" (\nEOF is the end\n EOF\n| a | b |\né <<EOF\n";
    assert_summaries(&[
        (&format!("handoff freeze --from - <<'EOF'\n{prose}EOF"), "handoff"),
        (&format!("cat <<'EOF' | /opt/bin/handoff freeze --from -\n{prose}EOF\n"), "read handoff"),
        (&format!("handoff freeze --from - <<\"EOF\" 2>&1 | tail; ls\n{prose}EOF"), "handoff read read"),
        (&format!("handoff freeze --from - <<'EOF'\n{}EOF", prose.repeat(2000)), "handoff"),
    ]);
    let parts = parts(&format!("handoff freeze --next \"$(cat <<'EOF'\n{prose}EOF\n)\""));
    let [Part { effect: Effect::Read, .. }, Part { effect: Effect::Handoff { args, .. }, .. }] = &parts[..]
    else {
        panic!("{parts:?}")
    };
    assert_eq!(args[2].as_deref(), Some(prose.trim_end()));
}

#[test]
fn handoff_calls_carry_their_arguments_environment_and_directory() {
    let last = |command| parts(command).pop().unwrap().effect;
    let set = |name: &str, value: Option<&str>| (name.to_string(), value.map(String::from));
    assert_eq!(
        last("export A=1; Z=1 ls; cd a && B=$x env -u C D=2 sh -c 'handoff join \"$r\"'"),
        Effect::Handoff {
            args: vec![Some("join".into()), None],
            env: vec![set("A", Some("1")), set("B", None), set("D", Some("2"))],
            env_cleared: true,
            dir: Some("a".into()),
        }
    );
    for (command, cleared) in
        [("unset A; handoff", true), ("env -i handoff", true), ("env -i ls; handoff", false)]
    {
        assert_eq!(
            last(command),
            Effect::Handoff { args: vec![], env: vec![], env_cleared: cleared, dir: None }
        );
    }
}

#[test]
fn users_read_commands_match_whole_words_and_excuse_nothing_else() {
    let options = Options { read_commands: &["just status".into(), "./report.sh".into(), " ".into()] };
    let reads = |command| classify(command, &options).iter().all(|part| part.effect == Effect::Read);
    assert!(reads("timeout 5 just status -v | head") && reads("./report.sh"));
    assert!(
        !reads("just statusx")
            && !reads("just")
            && !reads("just status > a")
            && !reads("just status $(rm a)")
    );
}

#[test]
fn commands_past_the_limits_are_opaque() {
    assert!(passes_closed_gate(&format!("ls{}", " | cat".repeat(499))));
    assert!(passes_closed_gate(&format!("echo '{}'", "a|b ".repeat(1000))));
    assert!(passes_closed_gate(&format!("echo \"{}\"", "a".repeat(MAX_BYTES - 10))));
    assert!(passes_closed_gate(&format!("{}ls", "ls -l a && ".repeat(1000))));
    assert_eq!(summary(&format!("ls{}", " | cat".repeat(500))), "opaque");
    assert_eq!(summary(&format!("echo {}", "a".repeat(MAX_BYTES))), "opaque");
    let search = format!("find {} -name {} -delete", "a ".repeat(20_000), "b".repeat(200_000));
    assert!(summary(&search).len() < 2 * search.len());
    for (open, close) in [("( ", " )"), ("echo $(", ")"), ("echo \"$(", ")\""), ("env ", ""), ("eval ", "")] {
        assert!(!passes_closed_gate(&format!("{}ls{}", open.repeat(5000), close.repeat(5000))), "{open}");
    }
}

fn joined(pieces: &'static [&'static str], separator: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 1..9).prop_map(move |pieces| pieces.join(separator))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn plain_words_give_the_same_parts_without_the_parser(
        command in joined(&[
            "ls", "rm", "git", "status", "sed", "-i", "-n", "1,5p", "a/b.c", "--x=y", "A=1", "env", "cd", "..", "10",
            "handoff", "export", "unset", "time", "done", "-", "--", "+%s", "a@b:c", "", "-f", "test",
        ], " ")
    ) {
        let mut shell = Shell::new(Options::default());
        syntax::walk_tree(&mut shell, &command, &State::default(), &Stream::Terminal);
        let parsed = shell.finish();
        // The grammar rejects a few plain commands that a shell accepts.
        let rejected = parsed.iter().any(|part| part.words.is_empty() && part.effect != Effect::Read);
        prop_assert!(rejected || parts(&command) == parsed, "{parsed:?}");
    }

    #[test]
    fn no_text_panics_and_a_write_before_it_is_never_excused(
        text in joined(&[
            "ls ", "sed ", "awk ", "é", "'", "\"", "`", "$", "(", ")", "{", "}", "[ ", "]", "\\", "\n", "<<", "E", "\nE\n",
            ">", "|", "&", ";", "#", " ", "-", "=", ",", "..", "~", "/", "*", "for a in ", "do ", "done",
        ], "")
    ) {
        prop_assert!(!parts(&text).is_empty());
        let command = format!("rm a\n{text}");
        prop_assert!(!passes_closed_gate(&command));
    }
}

/// `SHELL_CORPUS=FILE cargo test --lib labelled_corpus -- --ignored --nocapture`, where each line of
/// FILE is `{"command": …, "label": "read" | "write" | "opaque"}`. Nothing is run.
#[test]
#[ignore = "needs a file of labelled commands"]
fn labelled_corpus_passes_98_percent_of_reads_and_nothing_else() {
    let corpus = std::fs::read_to_string(std::env::var("SHELL_CORPUS").expect("SHELL_CORPUS")).unwrap();
    let (mut reads, mut denied, mut others, mut leaked) = (0, 0, 0, 0);

    for line in corpus.lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let (command, is_read) = (case["command"].as_str().unwrap(), case["label"] == "read");

        let wrong = passes_closed_gate(command) != is_read;

        let (total, misses) = if is_read { (&mut reads, &mut denied) } else { (&mut others, &mut leaked) };
        *total += 1;
        *misses += usize::from(wrong);
        if wrong {
            println!(
                "miss: {} {:.300} => {:.100}",
                case["label"],
                case["command"].to_string(),
                summary(command)
            );
        }
    }
    println!("{} of {reads} reads pass, and {leaked} of {others} others", reads - denied);
    assert!(leaked == 0 && denied * 50 <= reads);
}
