//! Clients that read when they only fetch and print.

use super::{Args, Call, Check, Rule, rule};
use crate::gate::shell::Effect;
use crate::gate::shell::args::listed;
use crate::gate::shell::target::Writes;
use crate::gate::shell::word::Word;

pub const RULES: &[Rule] = &[
    rule(
        "curl",
        "saves a file, or sends more than a plain request",
        Check::With(curl),
        &[
            ("curl -fsSL -H \"Authorization: $t\" -X GET https://example.com", "read"),
            ("curl -so /dev/null -w '%{http_code}' example.com", "read"),
            ("curl -G -d a=1 example.com", "read"),
            ("curl -sLo a example.com", "write a"),
            ("curl -O https://example.com/a/b.md", "write b.md ?"),
            ("curl -XPOST example.com", "opaque"),
            ("curl -d a=1 example.com", "opaque"),
            ("curl -K config", "opaque"),
            ("curl -w '%output{a}' example.com", "opaque"),
        ],
    ),
    rule(
        "wget",
        "saves a file, or sends more than a plain request",
        Check::With(|call| {
            let valued = "-O -T -t -U --output-document --timeout --tries --header --user-agent";
            let args = call.args(valued);
            let named = args.has_exactly("-O --output-document --spider");
            let files = args.values("-O --output-document").filter(|file| file.text != "-");
            let known = args.only("-q -S --quiet --spider --server-response --no-check-certificate", valued);
            call.unless(!known, &args, Writes::of(files, false).and_unseen(!named))
        }),
        &[
            ("wget -qO- example.com", "read"),
            ("wget -O a example.com", "write a"),
            ("wget example.com", "write ?"),
        ],
    ),
    rule(
        "gh glab",
        "is not one of the subcommands that only view",
        Check::With(gh),
        &[
            ("gh pr view 1 --json title -q .title", "read"),
            ("gh issue view \"$n\" --comments", "read"),
            ("gh -R a/b run list", "read"),
            ("gh api repos/a/b/issues --paginate --jq '.[]'", "read"),
            ("gh api -X GET search/issues -f q=a", "read"),
            ("gh api graphql -f query='query { viewer { login } }'", "read"),
            ("gh api graphql -f query='mutation { a }'", "opaque"),
            ("gh api repos/a/b/issues -f title=a", "opaque"),
            ("gh api --method=DELETE a", "opaque"),
            ("gh pr merge 1", "opaque"),
            ("gh pr --body view create", "opaque"),
            ("gh my-extension list", "opaque"),
        ],
    ),
];

fn is_plain_method(word: &Word) -> bool {
    word.exact().is_some_and(|method| listed("GET HEAD OPTIONS", &method.to_ascii_uppercase()))
}

fn curl(call: &Call) -> Effect {
    const OUTPUTS: &str = "-o -D -c --output --dump-header --cookie-jar";
    const DATA: &str = "-d --data --data-urlencode --data-raw";
    const VALUED: &str = "-o -D -c -d -X -H -A -e -u -m -w -r -b -x --output --dump-header --cookie-jar --data \
        --data-urlencode --data-raw --request --header --user-agent --referer --user --max-time --connect-timeout \
        --write-out --range --cookie --proxy --noproxy --retry --retry-delay --max-redirs --url --cacert --resolve";
    const SWITCHES: &str = "-s -S -L -f -I -i -v -k -G -g -N -q -4 -6 -# --silent --show-error --location --fail --head \
        --include --verbose --insecure --get --globoff --compressed --no-buffer --fail-with-body --no-progress-meter \
        --http1.1 --http2 --retry-connrefused";
    let args = call.args(VALUED);
    let sends = args.has(DATA) && !args.has_exactly("-G --get");
    let formats = args.values("-w --write-out").all(|word| {
        word.exact().is_some_and(|format| !format.contains("%output{") && !format.starts_with('@'))
    });
    let web =
        args.operands.iter().copied().chain(args.values("--url")).all(|url| {
            url.text.split_once("://").is_none_or(|(scheme, _)| listed("http https file", scheme))
        });
    let plain = args.values("-X --request").all(is_plain_method) && formats && web && !sends;
    let files =
        args.flags.iter().filter(|flag| listed(OUTPUTS, &flag.name)).filter_map(|flag| flag.value.as_ref());
    let mut writes = Writes::of(files.filter(|file| file.text != "-"), false);
    if args.has_exactly("-O --remote-name") {
        let name = |url: &&Word| url.tail(url.text.rfind('/').map_or(0, |slash| slash + 1));
        args.operands.iter().for_each(|url| writes.add(&name(url), false));
    }
    call.unless(!plain || !(args.unsure || args.only(SWITCHES, VALUED)), &args, writes)
}

fn gh(call: &Call) -> Effect {
    const NOUNS: &str = "pr mr issue repo run workflow release gist label cache auth config alias extension project \
        ruleset secret variable org ssh-key gpg-key ci";
    let (global, rest) = Args::leading(call.words, "-R --repo");
    let Some((noun, rest)) = rest.split_first().filter(|_| global.only("", "-R --repo")) else {
        return call.read_if(call.words.is_empty());
    };
    let (between, verb) = Args::leading(rest, "-R --repo");
    let verb = verb.first().and_then(Word::exact).filter(|_| between.only("", "-R --repo")).unwrap_or("");
    let helps = matches!(rest, [.., last] if last.text == "--help") && rest.len() <= 2;
    call.read_if(match noun.exact().unwrap_or("") {
        "api" => api_only_asks(rest),
        "search" | "status" | "version" | "help" => true,
        noun => {
            listed(NOUNS, noun)
                && (helps || listed("view list ls status diff checks watch get item-list field-list", verb))
        }
    })
}

fn api_only_asks(words: &[Word]) -> bool {
    const FIELDS: &str = "-f -F --field --raw-field";
    const VALUED: &str = "-X -H -q -t -p -f -F --method --header --jq --template --preview --field --raw-field --hostname --cache";
    let args = Args::parse(words, VALUED);
    let query = |field: &Word| {
        let (name, value) = field.known_prefix().split_once('=').unwrap_or(("query", "@"));
        name != "query" || (field.exact().is_some() && !value.starts_with('@') && !value.contains("mutation"))
    };
    let asks = if args.operand(0) == "graphql" {
        args.values(FIELDS).all(query) && args.values("-X --method").all(|method| method.text == "POST")
    } else {
        // A field turns the default method into POST.
        args.values("-X --method").all(is_plain_method) && (args.has("-X --method") || !args.has(FIELDS))
    };
    asks && args.only("-i --include --paginate --slurp --silent --verbose", VALUED)
}
