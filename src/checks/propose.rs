//! Reads a project's manifests for the commands that it already tests itself with.

use std::path::Path;

use serde::Serialize;

use crate::model::Check;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Proposal {
    #[serde(flatten)]
    pub check: Check,
    /// The manifest that suggested it.
    pub source: &'static str,
}

/// A check's name, its command and its manifest.
type Found = (String, String, &'static str);

pub fn propose(dir: &Path) -> Vec<Proposal> {
    let mut found: Vec<Found> =
        cargo(dir).into_iter().chain(npm(dir)).chain(python(dir)).chain(go(dir)).collect();
    // A Makefile beside a manifest usually wraps the same tests.
    if !found.iter().any(|(name, ..)| name.ends_with("test")) {
        found.extend(make(dir));
    }
    let propose = |(name, run, source)| Proposal {
        check: Check { name, run, timeout: Check::default_timeout() },
        source,
    };
    found.into_iter().map(propose).collect()
}

fn read(dir: &Path, name: &str) -> Option<String> {
    let file = Some(dir.join(name)).filter(|file| file.is_file())?;
    Some(text::without_bom(&String::from_utf8_lossy(&std::fs::read(file).ok()?)).into())
}

fn first_present(dir: &Path, choices: &[(&str, &'static str)]) -> Option<&'static str> {
    choices.iter().find(|(file, _)| dir.join(file).exists()).map(|&(_, choice)| choice)
}

fn cargo(dir: &Path) -> Option<Found> {
    let is_workspace =
        read(dir, "Cargo.toml")?.lines().any(|line| line.trim_start().starts_with("[workspace"));
    let run = if is_workspace { "cargo test --workspace" } else { "cargo test" };
    Some(("cargo-test".into(), run.into(), "Cargo.toml"))
}

fn npm(dir: &Path) -> Vec<Found> {
    const LOCKS: [(&str, &str); 5] = [
        ("pnpm-lock.yaml", "pnpm"),
        ("yarn.lock", "yarn"),
        ("bun.lock", "bun"),
        ("bun.lockb", "bun"),
        ("package-lock.json", "npm"),
    ];
    let manifest: serde_json::Value =
        read(dir, "package.json").and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
    let declared = manifest["packageManager"].as_str().and_then(|spec| spec.split('@').next());
    let declared = LOCKS.iter().map(|&(_, tool)| tool).find(|&tool| Some(tool) == declared);
    let tool = first_present(dir, &LOCKS).or(declared).unwrap_or("npm");
    // A check must end by itself and leave the code as it is.
    let is_check = |script: &str| {
        let unfit = |word| matches!(word, "--watch" | "--watchAll" | "--fix" | "--write");
        !script.trim().is_empty() && !script.contains("no test specified") && !script.split(' ').any(unfit)
    };
    let scripts = ["lint", "typecheck", "test"].into_iter();
    scripts
        .filter(|name| manifest["scripts"][name].as_str().is_some_and(is_check))
        .map(|name| {
            // `bun test` is Bun's own runner, not the script.
            let verb = if name == "test" && tool != "bun" { "" } else { "run " };
            (format!("{tool}-{name}"), format!("{tool} {verb}{name}"), "package.json")
        })
        .collect()
}

fn python(dir: &Path) -> Option<Found> {
    let names = [
        "pyproject.toml",
        "pytest.ini",
        "setup.cfg",
        "tox.ini",
        "setup.py",
        "requirements.txt",
        "requirements-dev.txt",
    ];
    let manifests: Vec<_> = names.into_iter().filter_map(|name| Some((name, read(dir, name)?))).collect();
    let naming_pytest =
        manifests.iter().find(|(name, text)| *name == "pytest.ini" || text.contains("pytest"));
    let has_tests = ["tests", "test", "conftest.py"].iter().any(|name| dir.join(name).exists());
    let (source, _) = naming_pytest.or(manifests.first().filter(|_| has_tests))?;
    let runners = [
        ("uv.lock", "uv run pytest"),
        ("poetry.lock", "poetry run pytest"),
        ("pdm.lock", "pdm run pytest"),
        ("Pipfile.lock", "pipenv run pytest"),
        (".venv/bin/pytest", ".venv/bin/pytest"),
    ];
    Some(("pytest".into(), first_present(dir, &runners).unwrap_or("pytest").into(), source))
}

fn go(dir: &Path) -> Option<Found> {
    dir.join("go.mod").is_file().then(|| ("go-test".into(), "go test ./...".into(), "go.mod"))
}

fn make(dir: &Path) -> Option<Found> {
    let mut names = ["GNUmakefile", "Makefile", "makefile"].into_iter();
    let (source, makefile) = names.find_map(|name| Some((name, read(dir, name)?)))?;
    let has_rule = |target: &&str| {
        makefile
            .lines()
            .filter(|line| !line.starts_with(['\t', '#']))
            .filter_map(|line| line.split_once(':'))
            .any(|(targets, rest)| {
                !targets.contains('=')
                    && !rest.trim_start_matches(':').starts_with('=')
                    && targets.split_whitespace().any(|word| word == *target)
            })
    };
    let target = ["test", "check"].into_iter().find(has_rule)?;
    Some((format!("make-{target}"), format!("make {target}"), source))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commands(files: &[(&str, &str)]) -> Vec<String> {
        let dir = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, content)| std::fs::write(dir.path().join(name), content).unwrap());
        propose(dir.path()).into_iter().map(|proposal| proposal.check.run).collect()
    }

    #[test]
    fn each_manifest_gives_its_own_test_command() {
        assert_eq!(
            commands(&[("Cargo.toml", ""), ("go.mod", ""), ("Makefile", "test:")]),
            ["cargo test", "go test ./..."]
        );
        assert_eq!(commands(&[("Cargo.toml", "[workspace]")]), ["cargo test --workspace"]);
        assert_eq!(commands(&[("pyproject.toml", "[tool.pytest]"), ("uv.lock", "")]), ["uv run pytest"]);
        assert_eq!(commands(&[("Makefile", "test := 1\r\nall check: x\r\n")]), ["make check"]);
    }

    #[test]
    fn the_lock_file_picks_the_package_manager() {
        let manifest = ("package.json", "\u{feff}{\"scripts\": {\"test\": \"jest\", \"lint\": \"eslint\"}}");
        assert_eq!(commands(&[manifest]), ["npm run lint", "npm test"]);
        assert_eq!(commands(&[manifest, ("pnpm-lock.yaml", "")]), ["pnpm run lint", "pnpm test"]);
        assert_eq!(commands(&[manifest, ("bun.lock", "")]), ["bun run lint", "bun run test"]);
    }

    #[test]
    fn nothing_is_proposed_that_could_never_pass() {
        for file in [
            ("package.json", r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#),
            ("package.json", r#"{"scripts": {"test": "jest --watch", "lint": "eslint --fix ."}}"#),
            ("package.json", "[not json"),
            ("pyproject.toml", "[project]"),
            ("Makefile", ".PHONY: test\nall:\n\techo test: x"),
        ] {
            assert_eq!(commands(&[file]), [""; 0]);
        }
    }
}
