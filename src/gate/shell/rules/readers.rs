//! Programs whose job is to print.

use super::{Call, Check, FILTER, Filter, Rule, rule};
use crate::gate::shell::Effect;
use crate::gate::shell::args::listed;
use crate::gate::shell::environment::{is_name, runs_in_subscript};
use crate::gate::shell::target::Writes;
use crate::gate::shell::word::Word;

const RUNS: &str = "has an option that runs another program";
const RUNS_OR_WRITES: &str = "has an argument that writes a file or runs another program";
const SETS: &str = "has an argument that changes the system";

const fn unless(unless: &'static str, valued: &'static str) -> Check {
    Check::Filter(Filter { unless, valued, ..FILTER })
}

pub const RULES: &[Rule] = &[
    rule(
        "ls cat grep echo head tail wc pwd true false : egrep fgrep zgrep zegrep zcat gzcat bzcat xzcat zstdcat \
         bzgrep xzgrep cut tr nl tac rev paste join comm column fold fmt expand unexpand pr od hexdump strings cmp diff \
         colordiff zdiff stat du df dir vdir eza exa lsd basename dirname realpath readlink which whereis type \
         printenv id whoami groups who w users last logname tty uname arch nproc uptime free vmstat iostat lscpu lsblk \
         lsusb lspci lsmod lsattr getfacl findmnt namei getconf getent locale lsb_release sw_vers vm_stat ps pgrep pidof \
         pstree netstat seq expr factor numfmt tsort look cal sleep dirs times yes clear tput md5 md5sum \
         shasum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum sum base32 basenc jq gojq bc readelf size \
         objdump otool c++filt zipinfo pdfinfo mdls mdfind locate apropos whatis dig nslookup host ping traceroute whois \
         pbpaste dpkg-query tokei shellcheck break continue help col colrm infocmp tasklist findstr",
        "only prints",
        Check::Reads,
        &[("ls -la rm", "read"), ("grep -o 'a > b' $files", "read"), ("lsx", "opaque"), ("./ls", "opaque")],
    ),
    rule(
        "test [",
        "has a subscript that runs a command",
        Check::With(|call| {
            let looks_up = |pair: &[Word]| pair[0].text == "-v" && !pair[1].exact().is_some_and(is_name);
            call.read_if(
                !call.words.windows(2).any(looks_up)
                    && !call
                        .words
                        .iter()
                        .any(|word| runs_in_subscript(&word.text) || word.may_be_any_words()),
            )
        }),
        &[
            ("test -f a", "read"),
            ("test -v 'a[$(rm x)]'", "opaque"),
            ("test $(cat a)", "read opaque"),
            ("[ $(cat a) ]", "read opaque read"),
            ("[ -f $x ]", "opaque read"),
            ("[ -f \"$x\" ]", "read"),
            ("for f in src/*; do [ -f $f ]; done", "read"),
            ("[ $? -eq $(wc -l < a) ]", "read read"),
        ],
    ),
    rule(
        "shift return",
        "has a count that is not known to be a number",
        Check::With(|call| call.read_if(call.words.iter().all(Word::is_count))),
        &[("shift 2", "read"), ("shift x", "opaque")],
    ),
    rule("wait", "sets a variable", unless("-p", ""), &[("wait", "read"), ("wait -p PATH", "opaque")]),
    rule("nm", RUNS, unless("--plugin", ""), &[("nm -C a", "read"), ("nm --plugin b a", "opaque")]),
    rule(
        "lsof",
        "writes its device cache",
        Check::With(|call| call.read_if(!call.words.iter().any(|word| word.text.starts_with("-D")))),
        &[("lsof -iUDP -ti:$port", "read"), ("lsof -Db", "opaque")],
    ),
    rule(
        "pdftotext",
        "writes a text file unless its last argument is `-`",
        Check::With(|call| {
            let args = call.args("-f -l");
            call.read_if(matches!(args.operands[..], [pdf, out] if out.text == "-" && pdf.pattern.is_none()))
        }),
        &[("pdftotext -layout -f 2 a.pdf -", "read"), ("pdftotext a.pdf", "opaque")],
    ),
    rule(
        "printf",
        "sets a variable, or formats as a number what is not known to be one",
        Check::With(printf),
        &[("printf '%s\\n' \"$x\" -v", "read"), ("printf -v PATH .", "opaque")],
    ),
    rule(
        "rg",
        RUNS,
        unless(
            "--pre --hostname-bin",
            "-e -f -g -t -T -m -A -B -C -r -M -j -E -d --regexp --glob --iglob --type --replace --max-count",
        ),
        &[
            ("rg -n --pretty 'a > b' src", "read"),
            ("rg -e \"$x\" -- \"$y\"", "read"),
            ("rg --pre ./x a", "opaque"),
            ("rg \"$x\"", "opaque"),
        ],
    ),
    rule(
        "ag ack bat batcat",
        RUNS,
        Check::With(|call| {
            let args = call.args("");
            let manages = args.operand(0) == "cache" && call.program.starts_with("bat");
            let doubt = manages || args.has("--pager --ackrc --output --generate-config-file");
            call.unless(doubt, &args, Writes::default())
        }),
        &[("bat -n a.rs", "read"), ("bat cache --clear", "opaque"), ("ag --pager x a", "opaque")],
    ),
    rule(
        "sort",
        RUNS_OR_WRITES,
        Check::Filter(Filter {
            valued: "-o -k -t -S -T --output --key",
            unless: "--compress-program",
            outputs: "-o --output",
            ..FILTER
        }),
        &[
            ("sort -to -k2 a", "read"),
            ("sort -uo b a", "write b"),
            ("sort --out=b a", "write b"),
            ("sort --out b", "opaque"),
        ],
    ),
    rule(
        "shuf base64 iconv",
        RUNS_OR_WRITES,
        Check::Filter(Filter { valued: "-o -n -f -t --output", outputs: "-o --output", ..FILTER }),
        &[("base64 -d a", "read"), ("iconv -f a -t b -o c d", "write c")],
    ),
    rule(
        "tree",
        RUNS_OR_WRITES,
        Check::Filter(Filter { valued: "-o", unless: "-R", outputs: "-o", ..FILTER }),
        &[("tree -L 2 -I target", "read"), ("tree -o out", "write out")],
    ),
    rule(
        "uniq",
        "writes its second file",
        Check::Filter(Filter { valued: "-f -s -w", inputs: 1, ..FILTER }),
        &[("uniq -c -f 1 a", "read"), ("uniq a b", "write b"), ("uniq *.txt", "opaque")],
    ),
    rule(
        "xxd",
        "writes its second file",
        Check::With(|call| {
            // Its options are whole words, so `-ps` is not `-p -s`.
            let (mut words, mut files) = (call.words.iter(), Vec::new());
            while let Some(word) = words.next() {
                if listed("-l -s -c -g -o -n -len -seek -cols", &word.text) {
                    words.next();
                } else if word.text == "-" || !word.text.starts_with('-') || !files.is_empty() {
                    files.push(word);
                }
            }
            let spills = files.iter().any(|word| word.splits || word.pattern.is_some());
            call.unless(spills, &call.args("-l -s"), Writes::of(files.into_iter().skip(1), false))
        }),
        &[("xxd -l 64 a", "read"), ("xxd -ps a b", "write b"), ("xxd -r a b", "write b")],
    ),
    rule(
        "file",
        RUNS_OR_WRITES,
        unless("-C --compile", "-m -f"),
        &[("file -b a", "read"), ("file -C", "opaque")],
    ),
    rule(
        "less more man info",
        RUNS_OR_WRITES,
        Check::With(|call| {
            let args = call.args("");
            let commands = args.operands.iter().any(|word| word.text.starts_with('+') && word.text != "+G");
            call.read_if(!commands && args.only("-N -R -S -F -X -r -n -i -k -f -w -a", ""))
        }),
        &[("man ls", "read"), ("less -N a", "read"), ("less -o log a", "opaque"), ("man -P x ls", "opaque")],
    ),
    rule(
        "cloc scc",
        RUNS_OR_WRITES,
        Check::With(|call| {
            call.read_if(
                call.args("").only("--by-file --json --quiet --exclude-dir --include-lang --exclude-ext", ""),
            )
        }),
        &[("cloc src --by-file", "read"), ("cloc --out=x src", "opaque")],
    ),
    rule(
        "xmllint",
        RUNS_OR_WRITES,
        Check::With(|call| {
            call.read_if(call.args("--xpath").only("--noout --format --html --valid", "--xpath"))
        }),
        &[("xmllint --noout a.xml", "read"), ("xmllint -o b a", "opaque")],
    ),
    rule(
        "yq",
        "edits its files in place",
        Check::With(|call| {
            let args = call.args("-o -p -I --output-format --input-format");
            let skip = 1 + usize::from(matches!(args.operand(0), "e" | "eval" | "ea" | "eval-all"));
            let files =
                args.operands.iter().copied().skip(skip).filter(|_| args.has("-i --inplace --in-place"));
            let runs = args.has("--security-enable-system-operator");
            call.unless(
                runs || args.has("-s --split-exp --split-exp-file"),
                &args,
                Writes::of(files, false)
                    .and_unseen(args.has("-i --inplace --in-place") && args.operands.len() <= skip),
            )
        }),
        &[
            ("yq -o json .a x.yml", "read"),
            ("yq -i '.a = 1' x.yml", "write x.yml"),
            ("yq -s .a x.yml", "opaque"),
        ],
    ),
    rule(
        "date",
        SETS,
        Check::With(|call| {
            let args = call.args("-d -r -f -v -I --date --reference");
            let formats = args.operands.iter().all(|word| word.text.starts_with('+'));
            call.read_if(!args.unsure && !args.has("-s --set") && (formats || args.has_exactly("-j")))
        }),
        &[
            ("date -u -Iseconds", "read"),
            ("date -d \"$t\" +%s", "read"),
            ("date -s now", "opaque"),
            ("date 0101", "opaque"),
        ],
    ),
    rule(
        "hostname env jobs nvidia-smi alias umask ulimit history mount hash trap stty ifconfig top crontab",
        SETS,
        Check::With(lists_settings),
        &[
            ("env", "read"),
            ("hostname -f", "read"),
            ("top -bn1", "read"),
            ("crontab -l", "read"),
            ("crontab", "opaque"),
            ("hostname x", "opaque"),
            ("alias ls=rm", "opaque"),
            ("env -S 'rm x'", "opaque"),
            ("history -c", "opaque"),
            ("mount -a", "opaque"),
            ("jobs -x rm a", "opaque"),
        ],
    ),
    rule(
        "command",
        "has an option that is not understood",
        Check::With(|call| {
            call.read_if(call.words.first().is_some_and(|w| matches!(w.exact(), Some("-v" | "-V"))))
        }),
        &[("command -v rm", "read"), ("command -x rm", "opaque"), ("command rm x", "write x")],
    ),
    rule(
        "xargs",
        "has an option that is not understood",
        Check::With(|call| {
            let args = call.args("-n");
            call.read_if(args.operands.is_empty() && args.only("-0 -r", "-n"))
        }),
        &[("ls | xargs -n1", "read read"), ("xargs --process-slot-var=PATH ls", "opaque")],
    ),
    rule("ss", SETS, unless("-K --kill -D --diag", ""), &[("ss -tlnp", "read"), ("ss -K", "opaque")]),
    rule(
        "dmesg",
        SETS,
        Check::With(|call| call.read_if(call.args("-l").only("-T -H -k -x --ctime", "-l --level"))),
        &[("dmesg -T", "read"), ("dmesg -C", "opaque")],
    ),
    rule(
        "journalctl",
        SETS,
        Check::With(|call| {
            let valued = "-u -n -p -o -g -t -S -U --unit --lines --since --until --output --grep";
            call.read_if(call.args(valued).only("-f -e -x -r -b -k -q --no-pager --user", valued))
        }),
        &[("journalctl -u a -n 5 --no-pager", "read"), ("journalctl --rotate", "opaque")],
    ),
    rule(
        "sysctl",
        SETS,
        Check::With(|call| {
            let args = call.args("");
            call.read_if(args.only("-a -n", "") && !args.operands.iter().any(|word| word.text.contains('=')))
        }),
        &[("sysctl -n hw.ncpu", "read"), ("sysctl a=1", "opaque")],
    ),
];

/// Programs that show a setting when given no operand, and change it when given one.
fn lists_settings(call: &Call) -> Effect {
    let args = call.args(if call.program == "top" { "-n -l -o -p" } else { "" });
    let switches = match call.program {
        "hostname" => "-f -s -i -I",
        "ulimit" => "-a -n -s -u -c -v -H -S",
        "top" => "-b -n -l -o -p",
        "crontab" if args.flags.is_empty() => return call.opaque(),
        "crontab" => "-l",
        "mount" => "",
        "jobs" => "-l -p",
        "nvidia-smi" => "-L -q --query-gpu --format",
        _ => "-p -a -0",
    };
    let counts = call.program == "history" && args.flags.is_empty();
    let appends = call.program == "history" && !counts;
    call.read_if(args.only(switches, "") && (args.operands.is_empty() || counts) && !appends)
}

/// In zsh, the argument of a numeric conversion is arithmetic.
fn printf(call: &Call) -> Effect {
    let words = &call.words[usize::from(call.words.first().is_some_and(|word| word.text == "--"))..];
    let Some((format, values)) = words.split_first() else { return Effect::Read };
    let conversions = format.text.replace("%%", "");
    let is_numeric =
        |spec: &str| spec.chars().find(char::is_ascii_alphabetic).is_some_and(|c| !"sbqc".contains(c));
    let numeric: Vec<_> = conversions.split('%').skip(1).map(is_numeric).collect();
    let evaluates =
        values.iter().zip(numeric.iter().cycle()).any(|(value, numeric)| *numeric && !value.is_count());
    call.read_if(!evaluates && !format.text.starts_with("-v") && !format.hides_flag)
}
