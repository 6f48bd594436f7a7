//! Programs whose job is to change files, and archivers.

use super::{Args, Call, Check, Rule, rule};
use crate::gate::shell::stream::Stream;
use crate::gate::shell::target::{Writes, inside, is_rooted, is_sweeping};
use crate::gate::shell::word::Word;
use crate::gate::shell::{Effect, patch_paths};

pub const RULES: &[Rule] = &[
    rule(
        "rm rmdir unlink shred trash",
        "removes files",
        Check::With(|call| {
            let args = call.args(if call.program == "shred" { "-n -s" } else { "" });
            changes(call, &args, 0, args.has("-r -R --recursive") || args.unsure || call.program == "trash")
        }),
        &[
            ("rm -f a *.o", "write a glob:*.o"),
            ("rm -rf -- -a", "write tree:-a"),
            ("rm a/$x", "write tree:glob:a/* ?"),
        ],
    ),
    rule(
        "mkdir mkfifo",
        "creates files",
        Check::With(|call| changes(call, &call.args("-m --mode"), 0, false)),
        &[("mkdir -p -m 755 a/{b,c}", "write a/b a/c"), ("mkdir \"$d\"", "write ?")],
    ),
    rule(
        "touch truncate dos2unix unix2dos",
        "changes files",
        Check::With(|call| changes(call, &call.args("-d -r -t -s --date --reference --size"), 0, false)),
        &[("touch -r a b", "write b"), ("truncate -s 0 a", "write a"), ("touch", "write ?")],
    ),
    rule(
        "tee sponge",
        "writes its input to files",
        Check::With(|call| {
            let args = call.args("");
            call.unless(false, &args, Writes::of(args.operands.iter().copied(), false))
        }),
        &[("tee -a a b", "write a b"), ("tee /dev/stderr", "read")],
    ),
    rule(
        "chmod chown chgrp chattr",
        "changes files' permissions",
        Check::With(|call| {
            let args = call.args("--reference");
            let mode_is_flag = args.has("-r -w -x -i --reference");
            // Even with `-R`, no file's text changes, so a folder stands for itself alone.
            changes(call, &args, usize::from(!mode_is_flag), false)
        }),
        &[("chmod +x a", "write a"), ("chmod -x a", "write a"), ("chown -R u:g a b", "write a b")],
    ),
    rule(
        "cp mv ln install",
        "copies, moves or links files",
        Check::With(|call| call.writes(transfer(call.program, call.words))),
        &[
            ("cp a/b c", "write c c/b"),
            ("cp -r a b/", "write tree:b/a"),
            ("cp -t d a *.md", "write d/a glob:d/*.md"),
            ("mv a b", "write tree:a b tree:b/a"),
            ("cp -r a/. b/* c/d .", "write tree:d ?"),
            ("cp -a t/.[a-z]* t/.??* .", "write ?"),
            ("cp -rT t .", "write ?"),
            ("cp -rT t u", "write tree:u"),
            ("ln -s /x/a", "write a"),
            ("install -m 644 a b/", "write b/a"),
            ("install -d a b", "write a b"),
            ("cp \"$a\" b/", "write ?"),
        ],
    ),
    rule(
        "rsync scp",
        "copies files",
        Check::With(|call| {
            let args = call.args("-e --exclude --include");
            call.writes(Writes::of(args.operands.last().copied(), args.has("--delete")).and_unseen(true))
        }),
        &[("rsync -a a/ b", "write b ?"), ("rsync --delete a/ b", "write tree:b ?")],
    ),
    rule(
        "dd",
        "writes its output file",
        Check::With(|call| {
            let outputs: Vec<_> =
                call.words.iter().filter(|w| w.text.starts_with("of=")).map(|w| w.tail(3)).collect();
            let hidden = call.words.iter().any(|word| word.splits || !word.known_prefix().contains('='));
            call.writes(Writes::of(&outputs, false).and_unseen(hidden))
        }),
        &[("dd if=a bs=1 count=4", "read"), ("dd if=a of=b", "write b"), ("dd \"$x\"", "write ?")],
    ),
    rule(
        "apply_patch applypatch",
        "applies a patch",
        Check::With(apply_patch),
        &[
            (
                "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: a\n+rm b > c\n*** End Patch\nEOF",
                "write a",
            ),
            ("apply_patch '*** Update File: a\n*** Move to: b'", "write a b"),
            ("cat <<'EOF' | apply_patch\n*** Delete File: a\nEOF", "read write a"),
            ("apply_patch < fix.patch", "write ?"),
        ],
    ),
    rule(
        "patch mktemp split csplit rename zip kill pkill killall vi vim nvim nano ed ex emacs",
        "changes files or processes",
        Check::With(|call| {
            let args = call.args("-c -p -i");
            let edits =
                matches!(call.program, "patch" | "vi" | "vim" | "nvim" | "nano" | "ed" | "ex" | "emacs");
            call.writes(Writes::of(args.operands.iter().copied().filter(|_| edits), false).and_unseen(true))
        }),
        &[("patch -p1 < a", "write ?"), ("ed -s a", "write a ?")],
    ),
    rule(
        "gzip gunzip bzip2 bunzip2 xz unxz zstd",
        "replaces the files that it packs or unpacks",
        Check::With(|call| {
            let args = call.args("-S -o");
            let inspects = args.has_exactly("-l -t --list --test") && !args.has("-d --decompress");
            let prints = inspects || args.has_exactly("-c --stdout") || args.operands.is_empty();
            let switches = "-c -l -t -d -k -f -q -v -n -1 -6 -9 --stdout --list --test --decompress --keep";
            if prints && args.only(switches, "") {
                return Effect::Read;
            }
            call.writes(Writes::of(args.operands, false).and_unseen(true))
        }),
        &[
            ("gzip -dc a.gz", "read"),
            ("gzip a", "write a ?"),
            ("xz -t -d a", "write a ?"),
            ("xz --files=a", "write ?"),
        ],
    ),
    rule(
        "tar bsdtar gtar",
        "creates or unpacks an archive",
        Check::With(tar),
        &[
            ("tar tzvf a.tgz", "read"),
            ("tar -xOf a.tar b", "read"),
            ("tar -xf a.tar -C b", "write b ?"),
            ("tar xCf b -t", "write b ?"),
            ("tar czf a.tgz b", "write a.tgz ?"),
            ("tar -tf a --checkpoint-action=exec=x", "write ?"),
        ],
    ),
    rule(
        "unzip",
        "unpacks an archive",
        Check::With(|call| {
            let (leading, _) = Args::leading(call.words, "-d -P");
            let args = call.args("-d -P");
            if leading.has_exactly("-l -p -t -v -Z -c") && args.only("-l -p -t -v -Z -c -q -1", "") {
                return Effect::Read;
            }
            call.writes(Writes::of(args.values("-d"), false).and_unseen(true))
        }),
        &[("unzip -l a.zip", "read"), ("unzip a.zip -l", "write ?"), ("unzip a.zip -d b", "write b ?")],
    ),
];

/// A change to every operand after the first `skip`.
fn changes(call: &Call, args: &Args, skip: usize, tree: bool) -> Effect {
    let writes = Writes::of(args.operands.iter().copied().skip(skip), tree);
    let devices = args.operands.iter().any(|word| word.text.starts_with("/dev/"));
    call.writes(writes.and_unseen(args.unsure || devices || args.operands.len() <= skip))
}

/// The text does not say whether a destination is a directory, so both readings are targets.
pub(super) fn transfer(program: &str, words: &[Word]) -> Writes {
    let args = Args::parse(
        words,
        if program == "install" { "-t -S -m -o -g --target-directory" } else { "-t -S --target-directory" },
    );
    if program == "install" && args.has("-d --directory") {
        return Writes::of(args.operands.iter().copied(), false)
            .and_unseen(args.unsure || args.operands.is_empty());
    }
    let here = Word::literal(".");
    let (sources, destination, is_dir) =
        match (args.values("-t --target-directory").last(), &args.operands[..]) {
            (Some(dir), sources) => (sources, dir, true),
            (None, [_]) if program == "ln" => (&args.operands[..], &here, true),
            (None, [sources @ .., last]) => (
                sources,
                *last,
                sources.len() > 1 || last.text.ends_with('/') || matches!(&*last.text, "." | ".."),
            ),
            (None, []) => (&[][..], &here, true),
        };
    let tree = program == "mv" || args.has("-r -R -a --recursive --archive");
    let replaces = args.has("-T --no-target-directory");
    let mut writes = Writes::of(sources.iter().copied().filter(|_| program == "mv"), true);
    let too_many = sources.len() * destination.text.len() > 1 << 20;
    // Which files a folder holds does not show, and they are unlikely to be all those of the project's root.
    let is_here = destination.text.trim_matches(['.', '/']).is_empty();
    let may_be_root = is_rooted(&destination.text) || is_here;
    let merges_into_root = program == "cp" && tree && replaces && may_be_root;
    if (!is_dir || replaces) && !(merges_into_root && is_here) {
        writes.add(destination, tree && replaces && !merges_into_root);
    }
    writes = writes.and_unseen(merges_into_root);
    for source in sources.iter().filter(|_| !replaces && !too_many) {
        let target = inside(destination, source);
        if may_be_root
            && is_sweeping(source.text.trim_end_matches('/').rsplit('/').next().unwrap_or_default())
        {
            writes = writes.and_unseen(true);
        } else {
            writes.add(&target, tree);
        }
    }
    let odd = args.has("--parents --strip-program --exchange") || args.lacks_value("--target-directory");
    writes.and_unseen(
        args.unsure || odd || too_many || sources.is_empty() || destination.text.starts_with("/dev/"),
    )
}

fn apply_patch(call: &Call) -> Effect {
    let (patch, exact) = match (call.words, call.input) {
        ([word, ..], _) => (word.text.as_str(), word.unknown_from.is_none()),
        ([], Stream::Text { text, exact }) => (&**text, *exact),
        ([], _) => ("", false),
    };
    let paths: Vec<_> = patch_paths(patch).iter().map(|path| Word::literal(path)).collect();
    call.writes(Writes::of(&paths, false).and_unseen(!exact || paths.is_empty()))
}

fn tar(call: &Call) -> Effect {
    let (mut words, mut given) = (Vec::new(), call.words.iter().peekable());
    // The first word may be options without a dash, whose values follow in order.
    if let Some(first) = given.next_if(|word| word.exact().is_some_and(|text| !text.starts_with('-'))) {
        for letter in first.text.chars() {
            words.push(Word::literal(&format!("-{letter}")));
            words.extend(given.next_if(|_| matches!(letter, 'f' | 'C')).cloned());
        }
    }
    words.extend(given.cloned());
    let valued = "-f -C --file --directory --exclude";
    let args = Args::parse(&words, valued);
    let prints = args.has_exactly("-t --list -O --to-stdout");
    let remote = args.values("-f --file").any(|archive| archive.text.contains(':'));
    let switches = "-t -x -O -v -z -j -J -a --list --extract --to-stdout --verbose --gzip --zstd --wildcards";
    if prints && !remote && args.only(switches, valued) {
        return Effect::Read;
    }
    let packs = args.has("-c -r -u --create --append --update --delete");
    call.writes(
        Writes::of(args.values(if packs { "-f --file" } else { "-C --directory" }), false).and_unseen(true),
    )
}
