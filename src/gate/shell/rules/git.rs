//! `git`: which subcommands read, which save finished work, and which paths the rest change.

use super::files::transfer;
use super::{Args, Call, Check, Rule, rule};
use crate::gate::shell::Effect;
use crate::gate::shell::args::listed;
use crate::gate::shell::state::Dirs;
use crate::gate::shell::target::Writes;
use crate::gate::shell::word::Word;

pub const RULES: &[Rule] = &[rule(
    "git",
    "changes the repository or its files",
    Check::With(git),
    &[
        ("git --no-pager -C a -c color.ui=never log --oneline -5 -- b", "read"),
        ("git diff $(git merge-base HEAD main) --stat", "read read"),
        ("git branch -avv --contains HEAD", "read"),
        ("git tag -l 'v*' --sort=-v:refname", "read"),
        ("git config --global user.name", "read"),
        ("git stash list", "read"),
        ("git remote -v", "read"),
        ("git clean -nd", "read"),
        ("git apply --check a.patch", "read"),
        ("git diff --output=a", "write a"),
        ("git branch new", "write ?"),
        ("git branch -D old", "write ?"),
        ("git tag v1", "write ?"),
        ("git config user.name x", "write ?"),
        ("git stash", "write ?"),
        ("git reflog expire --all", "write ?"),
        ("git remote -v add a b", "write ?"),
        ("git checkout HEAD -- a '*.md'", "write tree:a tree:glob:**/*.md"),
        ("git checkout main", "write tree:main ?"),
        ("git -C a restore -s HEAD b", "write tree:a/b"),
        ("git restore --staged a", "write ?"),
        ("git rm -r a", "write tree:a"),
        ("git mv a b/", "write tree:a tree:b/a"),
        ("git add -A && git commit -am \"$m\" && git push -u origin HEAD", "save save save"),
        ("git commit --no-verify -m a", "write ?"),
        ("git push --force-with-lease", "write ?"),
        ("git push origin +main", "write ?"),
        ("git push origin :old", "write ?"),
        ("git -c color.ui=never commit -m a", "write ?"),
        ("git rebase --abort", "abort"),
        ("git rebase --abort -x a", "write ?"),
        ("git -c core.pager=x log", "opaque"),
        ("git grep -Ovim a", "opaque"),
        ("git ls-remote --upload-pack=x a", "opaque"),
        ("git log $x", "opaque"),
        ("git my-alias", "opaque"),
    ],
)];

const RUNS: Effect = Effect::Opaque { reason: "is an alias, or has an option that can run another program" };

/// No option makes these write or run anything.
const ALWAYS_READ: &str = "status rev-parse ls-files ls-tree merge-base describe name-rev show-ref for-each-ref \
    count-objects check-ignore check-attr check-mailmap check-ref-format cherry show-branch var version patch-id";
/// These take the options of `git diff`.
const SHOW: &str = "log diff show blame annotate shortlog rev-list whatchanged range-diff diff-tree diff-files \
    diff-index cat-file verify-commit verify-tag";
const CHANGE: &str = "add am apply archive bisect branch bundle checkout cherry-pick clean clone commit config fetch \
    format-patch fsck gc hash-object init lfs merge mv notes prune pull push rebase reflog remote repack reset restore \
    revert rm sparse-checkout stash submodule switch symbolic-ref tag update-index update-ref worktree";
const SAFE_SETTINGS: &str = "core.quotepath core.abbrev core.pager=cat core.pager= core.fsmonitor=false safe.directory \
    diff.renames diff.noprefix diff.algorithm log.date log.decorate log.showsignature=false user.name user.email";

fn git(call: &Call) -> Effect {
    let (global, rest) = Args::leading(call.words, "-C -c --git-dir --work-tree");
    let switches =
        "-P -p -v --no-pager --no-optional-locks --literal-pathspecs --no-replace-objects --bare --version";
    let Some((verb, words)) = rest.split_first() else {
        return if global.only(switches, "-C") { Effect::Read } else { RUNS };
    };
    let safe =
        global.only(switches, "-C -c --git-dir --work-tree") && global.values("-c").all(is_safe_setting);
    let (Some(verb), call) = (verb.exact(), &Call { words, ..*call }) else { return RUNS };
    let redirected = global.has("--git-dir --work-tree");
    match subcommand(verb, call) {
        Effect::Write { mut targets, complete, reason } => {
            let dirs = global.values("-C").fold(Dirs::default(), |dirs, dir| dirs.enter(dir));
            if targets.len() * dirs.weight() > 1 << 22 {
                return RUNS;
            }
            let complete = dirs.place(&mut targets) && complete && safe && !redirected;
            Effect::Write { targets, complete, reason }
        }
        _ if !safe => RUNS,
        Effect::GitSave | Effect::GitAbort if redirected || global.has("-c") => call.writes_unseen(),
        effect => effect,
    }
}

fn is_safe_setting(word: &Word) -> bool {
    let setting = word.known_prefix().to_ascii_lowercase();
    let name = setting.split_once('=').map_or("", |(name, _)| name);
    let colour = name.starts_with("color.") || name.starts_with("advice.");
    colour || listed(SAFE_SETTINGS, name) || (word.exact().is_some() && listed(SAFE_SETTINGS, &setting))
}

fn subcommand(verb: &str, call: &Call) -> Effect {
    let first = call.words.first().map_or("", |word| word.text.as_str());
    if listed(ALWAYS_READ, verb) {
        Effect::Read
    } else if listed(SHOW, verb)
        || matches!((verb, first), ("stash", "list" | "show"))
        || shows_reflog(verb, call)
    {
        let args = call.args("-n -S -G -L --output --grep --author --since --until --max-count");
        let doubt = args.has_exactly("--ext-diff") || args.lacks_value("--output");
        call.unless(doubt, &args, Writes::of(args.values("--output"), false))
    } else if listed("grep ls-remote help", verb) {
        let args = call.args("-e -f -A -B -C -m");
        let runs =
            if verb == "grep" { "-O --open-files-in-pager" } else { "-u -w --upload-pack --exec --web" };
        let helper = verb == "ls-remote" && args.operand(0).contains("::");
        if args.has(runs) || helper { RUNS } else { call.unless(false, &args, Writes::default()) }
    } else if !listed(CHANGE, verb) {
        RUNS
    } else if only_looks(verb, call) || (call.words.len() == 1 && listed("--help -h", first)) {
        Effect::Read
    } else if listed("merge rebase cherry-pick revert am", verb)
        && first == "--abort"
        && call.words.len() == 1
    {
        Effect::GitAbort
    } else if saves(verb, call) {
        Effect::GitSave
    } else {
        call.writes(paths_changed(verb, call))
    }
}

fn shows_reflog(verb: &str, call: &Call) -> bool {
    verb == "reflog"
        && !call.words.iter().any(|word| listed("expire delete drop write", &word.text) || word.splits)
}

/// The listing and dry-run forms of subcommands that otherwise change something.
fn only_looks(verb: &str, call: &Call) -> bool {
    let valued = match verb {
        "branch" | "tag" => "--sort --format --points-at",
        "config" => "-f --file --type --default --blob",
        "clean" => "-e --exclude",
        "apply" => "-p",
        _ => "",
    };
    let args = call.args(valued);
    let (action, count) = (args.operand(0), args.operands.len());
    let one_each = args.operands.iter().all(|word| !word.splits && word.pattern.is_none());
    let lists = "-l --list --contains --no-contains --merged --no-merged --points-at";
    let (switches, looks) = match verb {
        "branch" | "tag" => (
            "-l --list --contains --no-contains --merged --no-merged -a -r -v -i -n -0 -1 -2 -3 -5 -9 --all --remotes \
             --verbose --show-current --color --no-color --column --no-column --abbrev --ignore-case",
            count == 0 || args.has_exactly(lists),
        ),
        "config" => (
            "-l -z --list --get --get-all --get-regexp --get-urlmatch --global --local --system --worktree --all \
             --show-origin --show-scope --name-only --null --bool --int --path --includes",
            args.has_exactly("-l --list --get --get-all --get-regexp --get-urlmatch")
                || listed("get list", action)
                || (count == 1 && one_each && action.contains('.')),
        ),
        "remote" => ("-v -n --verbose --all --push", count == 0 || listed("show get-url", action)),
        "worktree" => ("-v -z --porcelain --verbose", action == "list"),
        "submodule" => ("--recursive --cached", count == 0 || listed("status summary", action)),
        "notes" => ("", count == 0 || listed("list show", action)),
        "lfs" => ("-l -s -n", listed("ls-files status env version", action)),
        "bisect" => ("", action == "log"),
        "sparse-checkout" => ("", action == "list"),
        "symbolic-ref" => ("-q --quiet --short", count == 1 && one_each),
        "hash-object" => ("--stdin", true),
        "fsck" => ("--full --unreachable --dangling --no-dangling --no-reflogs --no-progress", true),
        "apply" => (
            "--check --stat --numstat --summary -v -R --verbose --reverse --cached",
            args.has_exactly("--check --stat --numstat --summary"),
        ),
        "clean" | "add" | "rm" => {
            ("-n --dry-run -d -x -X -f -A -r -u -v --all --cached", args.has_exactly("-n --dry-run"))
        }
        _ => return false,
    };
    looks && args.only(switches, valued)
}

fn saves(verb: &str, call: &Call) -> bool {
    match verb {
        "add" => call.args("").only("-A -u -f -v -N --all --update --force --verbose --intent-to-add", ""),
        "commit" => {
            let valued = "-m -F --message --file --author --date --trailer --fixup --cleanup";
            call.args(valued)
                .only("-a -q -s -v -o -S --all --quiet --signoff --only --allow-empty --no-edit", valued)
        }
        "push" => {
            let args = call.args("");
            let plain = |word: &&Word| !word.text.starts_with(['+', ':']) && !word.text.contains("::");
            args.only(
                "-u -q -v --set-upstream --quiet --verbose --tags --follow-tags --atomic --porcelain",
                "",
            ) && args.operands.iter().all(plain)
        }
        _ => false,
    }
}

fn paths_changed(verb: &str, call: &Call) -> Writes {
    let args = call.args(if verb == "rm" { "" } else { "-s -b -B -e -m --source" });
    let index_only = args.has_exactly("--cached -S --staged") && !args.has("-W --worktree");
    let (paths, complete) = match (verb, args.separator) {
        ("mv", _) => return transfer("mv", call.words),
        ("restore" | "rm", _) if !index_only => (&args.operands[..], true),
        ("checkout", Some(at)) => (&args.operands[at..], !args.has("-b -B")),
        // A word here may be a branch or a path.
        ("checkout", None) if !args.has("-b -B --orphan") => (&args.operands[..], false),
        ("clean", _) => (&args.operands[..], false),
        ("stash", Some(at)) => (&args.operands[at..], false),
        _ => (&[][..], false),
    };
    let magic = |word: &Word| word.text.starts_with(':');
    let mut specs: Vec<_> = paths.iter().filter(|word| !magic(word)).map(|word| pathspec(word)).collect();
    let hidden =
        args.unsure || args.has("--pathspec-from-file") || specs.is_empty() || specs.len() < paths.len();
    // With the ignored files goes the local folder, and with that our memory of what git took.
    let takes_ignored = verb == "clean" && args.has("-x -X") || verb == "stash" && args.has("-a --all");
    if takes_ignored
        && (paths.is_empty() || paths.iter().any(|path| [".", "./"].contains(&path.text.as_str())))
    {
        specs.push(Word::literal(crate::model::Layout::LOCAL));
    }
    Writes::of(&specs, true).and_unseen(!complete || hidden)
}

/// Git expands a quoted pattern itself, and its `*` crosses directories.
fn pathspec(word: &Word) -> Word {
    match word.exact().and_then(|text| text.find(['*', '?']).map(|at| (text, at))) {
        Some((text, at)) => {
            let (dir, name) = text.split_at(text[..at].rfind('/').map_or(0, |slash| slash + 1));
            Word::glob(&format!("{dir}**/{name}"))
        }
        None => word.clone(),
    }
}
