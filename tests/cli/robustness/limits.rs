//! Each limit is refused within 256 MB of memory, and below the limits work grows with the input.
//! The cap on CPU time is far above what a pass takes, and far below what quadratic work would.
#![cfg(target_os = "linux")]

use serde_json::json;

use super::*;
use crate::support::Run;

fn capped(project: &Project, command: &str) -> Run {
    project.sh(&format!("ulimit -v 262144 && ulimit -t 20 && {command}"))
}

/// Short YAML that would take a lot of memory or time, with the reason for refusing it.
fn bombs(scale: usize) -> [(String, &'static str); 4] {
    let level = |n: usize| format!("l{}: &l{} [{}]\n", n + 1, n + 1, format!("*l{n},").repeat(9));
    [
        (format!("l0: &l0 x\n{}", (0..12).map(level).collect::<String>()), "aliases"),
        (format!("a: &a {}\nblockers: [{}]\n", "x".repeat(scale), "*a,".repeat(scale / 3)), "aliases"),
        (format!("a: {}{}\n", "[".repeat(scale), "]".repeat(scale)), "32 levels"),
        ((0..40).map(|depth| format!("{}a:\n", " ".repeat(depth))).collect(), "32 levels"),
    ]
}

#[test]
fn front_matter_past_a_limit_closes_the_gate_by_name() {
    let project = project();
    let huge = (format!("a: {}\n", "x".repeat(33 << 10)), "32 KB");
    for (yaml, why) in bombs(15_000).into_iter().chain([huge]) {
        project.write(STATUS, format!("---\nstatus: active\n{yaml}---\n"));
        capped(&project, "handoff gate").refused().says(STATUS).says(why);
    }
}

#[test]
fn a_state_file_past_16_mb_is_refused_unread() {
    for path in [STATUS, BOARD, HANDOFF, "handoff.toml"] {
        let project = project();
        project.sh("handoff freeze --next go").ok();
        std::fs::File::options().write(true).open(project.dir.join(path)).unwrap().set_len(1 << 30).unwrap();
        assert_ne!(capped(&project, "handoff gate --path src/a.rs").says(path).says("16 MB").code, 0);
    }
}

#[test]
fn deep_nesting_in_the_config_is_refused() {
    let project = project();
    let config = project.read("handoff.toml");
    for (depth, why) in [(500_000, "depth"), (12_000_000, "1 MB")] {
        project.write("handoff.toml", format!("{config}a = {}", "[".repeat(depth)));
        capped(&project, "handoff gate").refused().says("handoff.toml:").says(why);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let project = project();
    for command in ["freeze --from", "import", "note"] {
        capped(&project, &format!("yes | handoff {command} -")).exits(1).says("4 MB");
    }
    for (yaml, why) in bombs(100_000) {
        project.write("in.md", format!("---\nactive_section: a\nnext_action: go\n{yaml}---\n"));
        capped(&project, "handoff freeze --from in.md").exits(1).says("in.md:").says(why);
        capped(&project, "handoff import in.md").exits(1).says("in.md:").says(why);
    }
    project.write("in.json", format!("{{\"next\": {}{}}}", "[".repeat(500_000), "]".repeat(500_000)));
    capped(&project, "handoff freeze --from in.json").exits(1).says("in.json:1");
    assert!(!project.exists(HANDOFF));
}

#[test]
fn a_payload_or_command_past_a_limit_is_denied() {
    let project = project();
    project.sh("handoff pause").ok();
    let hook = "handoff hook claude PreToolUse";
    capped(&project, &format!("yes | {hook}")).ok().says("\"deny\"").says("64 MB");
    let answer = |command: String| {
        let payload = json!({ "session_id": "s", "cwd": project.dir, "tool_name": "Bash", "tool_input": { "command": command } });
        project.write("payload.json", payload.to_string());
        capped(&project, &format!("{hook} < payload.json")).ok()
    };
    answer(format!("echo {}", "x".repeat(255 << 10))).never_says("deny");
    answer(format!("ls{}", "|cat".repeat(400))).never_says("deny");
    answer(format!("echo {}", "x".repeat(256 << 10))).says("\"deny\"");
    answer(format!("ls{}", "|cat".repeat(50_000))).says("\"deny\"");
    answer(format!("{}touch x{}", "$(".repeat(50_000), ")".repeat(50_000))).says("\"deny\"");
}

#[test]
fn a_template_that_never_ends_gives_way_to_the_built_in_one() {
    let project = project();
    project.sh("handoff freeze --next 'Add the route'").ok();
    let nested = |over: &str, body: &str| {
        format!("{}{body}{}", format!("{{% for x in {over} %}}").repeat(12), "{% endfor %}".repeat(12))
    };
    let templates = [
        (nested("range(end=100000)", ""), "loops too long"),
        (nested("next_action", ""), "loops too long"),
        (nested("next_action", "{%- continue -%}"), "loops too long"),
        (nested("next_action", &"words ".repeat(1000)), "prints too much"),
        (format!("{{% set s = role %}}{}", "{% set s = s ~ s %}".repeat(60)), "too large"),
        (format!("{{{{ role{} }}}}", " | replace(from='', to='0123456789')".repeat(12)), "too large"),
        (format!("{{{{ role{} }}}}", " | split(pat='') | join(sep='0123456789')".repeat(12)), "too large"),
        (format!("{{{{ role{} }}}}", " | split(pat='') | str".repeat(20)), "too large"),
        (
            format!(
                "{}x{}",
                "{% filter replace(from='', to='0123456789') %}".repeat(12),
                "{% endfilter %}".repeat(12)
            ),
            "too large",
        ),
    ];
    for (template, why) in templates {
        project.write(".handoff/templates/resume.txt.tera", template);
        capped(&project, "handoff resume")
            .ok()
            .says("Next action: Add the route")
            .says("resume.txt.tera:")
            .says(why);
    }
    let modest = "{% set a = 'x' %}{% for n in range(start=3, end=0, step_by=-1) %}{{ a }}{{ n }} {%- endfor %}{% raw %}{% endfor %}{% endraw %}";
    project.write(".handoff/templates/resume.txt.tera", modest);
    project.sh("handoff resume").ok().says("x3x2x1{% endfor %}");
    let filters = "a | join {{ 'b | split }}' }} {{ 'c d' | replace(from='c', to='e') | split(pat=' ') | join(sep='+') }}";
    project.write(".handoff/templates/resume.txt.tera", filters);
    project.sh("handoff resume").ok().says("a | join b | split }} e+d");
}

#[test]
fn long_files_below_the_limits_take_linear_work() {
    let project = project();
    project.sh("handoff freeze --next 'Add the route' --lesson First").ok();
    let numbered =
        |line: &str| (0..40_000).map(|number| line.replace('N', &number.to_string())).collect::<String>();
    project.append(BOARD, &numbered("| aN | allowed |\n| bN | allowed |\n| cN | allowed |\n"));
    project.append(LESSONS, &numbered("- route N\n"));
    project.edit(HANDOFF, "<!-- handoff:end", &(numbered("typed N\n") + "<!-- handoff:end"));
    project.append(HANDOFF, &numbered("---\n"));
    project.append(CHECKPOINT_MIRROR, &numbered("---\n"));
    project.append(POINTER_MIRROR, &numbered("---\n"));
    project.write(
        "in.txt",
        format!("Single next action: Test the route\nCompleted:\n{}", numbered("- step N\n")),
    );
    capped(&project, "handoff freeze --from in.txt --lesson Second").ok().says("Test the route");
    assert!(
        project.mentions("archive", "- step 39999\n") && project.read(HANDOFF).contains("> typed 39999\n")
    );
}

#[test]
fn many_unknown_keys_take_linear_work() {
    let project = project();
    let keys: String = (0..20_000).map(|number| format!("k{number}: v\n")).collect();
    project.write("in.yaml", format!("next: go\n{keys}"));
    capped(&project, "handoff freeze --from in.yaml").ok();
    assert_eq!(project.read(HANDOFF).matches(": v\n").count(), 20_000);
}
