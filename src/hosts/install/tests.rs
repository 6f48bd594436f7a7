use std::collections::BTreeMap;

use serde_json::Value;

use super::*;
use crate::hosts::named;

type Files = BTreeMap<String, String>;

const EVERYTHING: InstallOptions = InstallOptions { mcp: true, user_has_status_line: false };
const CLAUDE: &str = ".claude/settings.json";

fn project(files: &[(&str, &str)]) -> Files {
    files.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect()
}

fn apply(files: &Files, plan: impl FnOnce(Read) -> Result<Vec<Edit>>) -> Result<Files> {
    let mut after = files.clone();
    for Edit { path, text } in plan(&|path| Ok(files.get(path).cloned()))? {
        assert!(is_host_path(&path), "{path}");
        match text {
            Some(text) => after.insert(path, text),
            None => after.remove(&path),
        };
    }
    Ok(after)
}

fn with(name: &str, files: &Files) -> Result<Files> {
    apply(files, |read| install(named(name).unwrap(), &EVERYTHING, read))
}

fn without(name: &str, files: &Files) -> Files {
    let left =
        |read: Read| all().iter().copied().filter(|host| is_installed(*host, read)).collect::<Vec<_>>();
    apply(files, |read| uninstall(named(name).unwrap(), &left(read), read)).unwrap()
}

fn assert_round_trip(name: &str, before: &Files) -> Files {
    let installed = with(name, before).unwrap();
    assert!(is_installed(named(name).unwrap(), &|path| Ok(installed.get(path).cloned())), "{name}");
    assert_eq!(with(name, &installed).unwrap(), installed, "twice equals once");
    assert_eq!(&without(name, &installed), before, "{installed:#?}");
    installed
}

#[test]
fn an_empty_project_is_empty_again_after_uninstalling() {
    for host in all() {
        assert_round_trip(host.name(), &Files::new());
        assert!(PROTECTED.contains(&hook_file(*host)));
    }
}

#[test]
fn settings_in_any_layout_get_their_bytes_back() {
    let foreign = r#"{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}"#;
    for settings in [
        "{}",
        "{}\n",
        "{ }",
        "{\n}\n",
        "\n",
        "// nothing yet\n",
        "{\n  // nothing yet\n}\n",
        r#"{"a":1}"#,
        "{\n  \"hooks\": {}\n}\n",
        "{\n  \"hooks\": {\n    \"PreToolUse\": []\n  },\n  \"mcpServers\": {\n  }\n}\n",
        "\u{feff}{\r\n\t\"z\": 1, // why\r\n\t\"a\": \"ü\" /* b */ // last\r\n}\r\n",
        "{\n    \"a\": [1,],\n}\n",
        &format!(
            r#"{{"hooks": {{"PreToolUse": [{foreign}], "BeforeTool": [{foreign}], "Stop": []}}, "b": 2}}"#
        ),
    ] {
        for (name, path) in [("claude", CLAUDE), ("gemini", ".gemini/settings.json")] {
            let installed = &assert_round_trip(name, &project(&[(path, settings)]))[path];
            if settings.contains("\r\n") {
                assert!(
                    !installed.replace("\r\n", "").contains('\n')
                        && installed.contains("// last\r\n\t\"hooks\"")
                );
            }
        }
    }
    assert_round_trip(
        "cursor",
        &project(&[(".cursor/hooks.json", "{\n  \"version\": 1,\n  \"hooks\": {}\n}\n")]),
    );
    assert_round_trip("opencode", &project(&[("opencode.jsonc", "{\n  \"model\": \"m\" // mine\n}\n")]));
    assert_round_trip("codex", &project(&[(".codex/config.toml", "[mcp_servers.a]\ncommand = 'a' # mine")]));
}

#[test]
fn our_hook_goes_after_the_others_and_leaves_a_shared_group_standing() {
    let theirs = project(&[(CLAUDE, r#"{"hooks": {"PreToolUse": [{"hooks": [{"command": "lint"}]}]}}"#)]);
    let installed: Value = serde_json::from_str(&with("claude", &theirs).unwrap()[CLAUDE]).unwrap();
    assert_eq!(installed["hooks"]["PreToolUse"][0]["hooks"][0]["command"], "lint");
    let shared =
        theirs[CLAUDE].replace("\"lint\"}", r#""lint"}, {"command": "handoff hook claude PreToolUse"}"#);
    assert_eq!(without("claude", &project(&[(CLAUDE, &shared)])), theirs);
}

#[test]
fn what_was_added_after_installing_survives_uninstalling() {
    let mut files = with("claude", &Files::new()).unwrap();
    files.insert(CLAUDE.into(), files[CLAUDE].replace("\n}\n", ",\n  \"model\": \"m\"\n}\n"));
    files.insert("AGENTS.md".into(), format!("{}\nMine.\n", files["AGENTS.md"]));
    let expected = project(&[(CLAUDE, "{\n  \"model\": \"m\"\n}\n"), ("AGENTS.md", "Mine.\n")]);
    assert_eq!(without("claude", &files), expected);
}

#[test]
fn a_file_that_we_cannot_merge_is_refused_by_line() {
    let open = "<!-- handoff:instructions:begin -->\n";
    for (name, path, text, expected) in [
        ("claude", CLAUDE, "{\n\"a\": 1\n\"b\": 2}", "not valid JSON"),
        ("claude", CLAUDE, "[]", ":1: the file does not have the shape"),
        ("claude", CLAUDE, "{\n\"hooks\": []}", ":2: `hooks` does not have the shape"),
        ("claude", CLAUDE, "{\"hooks\": {},\n\"hooks\": {}}", ":2: `hooks` is there twice"),
        ("claude", CLAUDE, &"[".repeat(100_000), "not valid JSON"),
        ("codex", ".codex/config.toml", "a = 1\nb", ":2: not valid TOML"),
        ("codex", ".codex/config.toml", "mcp_servers = {}", "not a table that can be added to"),
        ("codex", "AGENTS.md", &format!("a\n\n{open}"), ":3: handoff's markers are not one pair"),
        ("codex", "AGENTS.md", "```\ncode\n", ":2: the file ends inside a code block"),
        ("opencode", ".opencode/plugins/handoff.js", "mine", "somebody else's plugin"),
    ] {
        let error = with(name, &project(&[(path, text)])).unwrap_err();
        assert!(error.message.starts_with(path) && error.message.contains(expected), "{error}");
        assert!(error.hint.is_some());
    }
}

#[test]
fn instructions_in_any_layout_get_their_bytes_back() {
    let quoted = "```\n<!-- handoff:instructions:begin -->\n```\n";
    for text in ["", "\n", "a", "a\n", "a\n\n\n", "\u{feff}a\r\nb\r\n", quoted] {
        assert!(
            assert_round_trip("codex", &project(&[("AGENTS.md", text)]))["AGENTS.md"].contains("## Handoffs")
        );
    }
}

#[test]
fn no_instruction_file_is_created_that_would_hide_another() {
    let block_goes_to = |name, files: &[_]| {
        let installed = assert_round_trip(name, &project(files));
        installed
            .into_iter()
            .filter(|(_, text)| text.contains("## Handoffs"))
            .map(|it| it.0)
            .collect::<Vec<_>>()
    };
    assert_eq!(block_goes_to("claude", &[("AGENTS.md", "a\n")]), ["AGENTS.md"]);
    assert_eq!(block_goes_to("claude", &[("AGENTS.md", "a\n"), ("CLAUDE.md", "c\n")]), ["CLAUDE.md"]);
    assert_eq!(
        block_goes_to("claude", &[("AGENTS.md", "a\n"), ("CLAUDE.md", "@AGENTS.md\n")]),
        ["AGENTS.md"]
    );
    assert_eq!(block_goes_to("opencode", &[("CLAUDE.md", "c\n")]), ["CLAUDE.md"]);
}

#[test]
fn shared_files_stay_until_the_last_host_that_reads_them_goes() {
    let mut files = all().iter().fold(Files::new(), |files, host| with(host.name(), &files).unwrap());
    for name in ["claude", "codex", "gemini", "opencode", "cursor"] {
        files = without(name, &files);
    }
    assert_eq!(files, with("copilot", &Files::new()).unwrap());
    assert_eq!(without("copilot", &files), Files::new());
}

#[test]
fn a_status_line_skill_or_server_of_the_users_own_is_kept() {
    let own = project(&[
        (CLAUDE, r#"{"statusLine": {"command": "mine"}}"#),
        (".claude/skills/handoff/SKILL.md", "mine"),
        (".mcp.json", r#"{"mcpServers": {"handoff": {"command": "mine"}}}"#),
    ]);
    let installed = assert_round_trip("claude", &own);
    assert!(!installed[CLAUDE].contains("handoff statusline"));
    assert!(installed[".claude/skills/handoff-cli/SKILL.md"].contains("\nname: handoff-cli\n"));
    let options = InstallOptions { mcp: false, user_has_status_line: true };
    let plain = apply(&Files::new(), |read| install(named("claude").unwrap(), &options, read)).unwrap();
    assert!(!plain[CLAUDE].contains("statusLine") && !plain.contains_key(".mcp.json"));
    assert!(with("claude", &Files::new()).unwrap()[CLAUDE].contains("handoff statusline"));
}

#[cfg(unix)]
#[test]
fn without_the_program_a_hook_has_no_opinion_and_the_start_says_how_to_install_it() {
    for host in all().iter().filter(|host| !matches!(host.profile().setup.hooks, Hooks::Plugin(_))) {
        for (index, (event, moment)) in host.profile().events.iter().enumerate() {
            let command = setup::Call::new(*host, event, *moment).posix();
            let mut shell = std::process::Command::new("/bin/sh");
            let run = shell.args(["-c", &command]).env("PATH", "/nowhere").output().unwrap();
            let answer = serde_json::from_slice::<Value>(&run.stdout).unwrap().to_string();
            assert!(run.status.success());
            assert!(if index == 0 { answer.contains("cargo install") } else { answer == "{}" }, "{answer}");
        }
    }
}
