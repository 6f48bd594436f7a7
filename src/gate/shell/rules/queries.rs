//! Build tools, package managers and interpreters, of which only some questions are reads.

use super::{Args, Call, Check, Rule, judge, only_reads, rule};
use crate::gate::shell::Effect;
use crate::gate::shell::args::listed;
use crate::gate::shell::stream::Stream;
use crate::gate::shell::target::Writes;
use crate::gate::shell::word::Word;

pub(super) const ACTS: &str = "is not one of the subcommands that only report";
const RUNS: &str = "runs code that the command does not show";

/// A program whose first words say what it does.
#[derive(Clone, Copy)]
pub(super) struct Query {
    /// The beginnings that only report, with commas between them. `$` is the end of the command.
    reads: &'static str,
    /// Options with a value that may come before the subcommand.
    valued: &'static str,
    /// Options that make even those do more.
    unless: &'static str,
}

pub(super) const fn query(reads: &'static str, valued: &'static str, unless: &'static str) -> Check {
    Check::Query(Query { reads, valued, unless })
}

impl Query {
    pub(super) fn judge(&self, call: &Call) -> Effect {
        let (global, rest) = Args::leading(call.words, self.valued);
        let begins = |words: &[Word], prefix: &str| {
            let mut words = words.iter();
            prefix
                .split_ascii_whitespace()
                .all(|wanted| words.next().map_or(Some("$"), Word::exact) == Some(wanted))
        };
        let known = global.only("-g -q --global --quiet --no-pager --user --offline --locked", self.valued);
        // Such options may also follow a group's name, as in `docker compose -f FILE ps`.
        let (group, after) = rest.split_at(rest.len().min(1));
        let (inner, after) = Args::leading(after, self.valued);
        let verbs = if inner.only("", self.valued) { &[group, after].concat() } else { rest };
        let reads = self
            .reads
            .split(',')
            .any(|prefix| begins(call.words, prefix) || (known && begins(verbs, prefix)));
        let args = if self.unless.is_empty() { Args::default() } else { call.args(self.valued) };
        call.unless(!reads || args.has(self.unless), &args, Writes::default())
    }
}

pub const RULES: &[Rule] = &[
    rule(
        "npm pnpm",
        ACTS,
        query(
            "-v $,ls,list,ll,view,info,show,outdated,why,explain,search,root,prefix,bin,whoami,ping,help,run $,\
             config get,config list,config ls,pkg get,audit $,audit --json $,version $,dist-tag ls,\
             la,get,store path,licenses list,owner ls,audit --omit=dev $,audit --production $",
            "-w -C --prefix --workspace --filter",
            "",
        ),
        &[
            ("npm ls -g --depth=0", "read"),
            ("npm run", "read"),
            ("npm run build", "opaque"),
            ("npm audit fix", "opaque"),
        ],
    ),
    rule(
        "yarn",
        ACTS,
        query(
            "-v $,info,why,outdated,list,npm info,workspaces list,workspaces info,config get,config list,cache dir,global list",
            "",
            "",
        ),
        &[("yarn why a", "read"), ("yarn", "opaque")],
    ),
    rule(
        "pip pip3 pipx",
        ACTS,
        query(
            "-V $,list,show,freeze,check,help,index versions,config list,config get,cache dir,cache info,cache list,inspect,debug",
            "",
            "--log --log-file --python",
        ),
        &[("pip show a", "read"), ("pip install a", "opaque")],
    ),
    rule(
        "uv poetry conda mamba micromamba pdm pipenv",
        ACTS,
        query(
            "-V $,list,ls,show,info,versions,current,env list,env info,pip list,pip show,pip freeze,pip tree,python list,\
             tool list,tool dir,python find,python dir,pip check,cache dir,search,graph,--venv $,config --list $,config --show",
            "",
            "",
        ),
        &[("uv pip list", "read"), ("uv run a", "opaque")],
    ),
    rule(
        "cargo",
        ACTS,
        query(
            "-V $,-vV $,--list $,version,tree,metadata,search,info,pkgid,locate-project,read-manifest,install --list $,\
             fmt --check $,fmt -- --check $,fmt --all --check $,fmt --all -- --check $",
            "",
            "--config -Z",
        ),
        &[
            ("cargo tree -i a", "read"),
            ("cargo fmt --check", "read"),
            ("cargo fmt", "opaque"),
            ("cargo check", "opaque"),
        ],
    ),
    rule(
        "rustup rustc",
        ACTS,
        query(
            "-V $,-vV $,--print sysroot $,--explain,show,which,toolchain list,target list,component list,override list,default $,check $,--print cfg $,--print target-list $",
            "",
            "-o",
        ),
        &[("rustup toolchain list", "read"), ("rustc a.rs", "opaque")],
    ),
    rule(
        "go",
        ACTS,
        Check::With(|call| {
            let acts = |word: &Word| {
                let name = word.text.trim_start_matches('-').split('=').next().unwrap_or("");
                let sets = call.words[0].text == "env" && listed("w u", name);
                word.hides_flag
                    || (word.text.starts_with('-') && (sets || listed("toolexec export mod http", name)))
            };
            let query =
                Query { reads: "version,env,list,doc,help,mod graph,mod why", valued: "", unless: "" };
            if call.words.iter().any(acts) { call.opaque() } else { query.judge(call) }
        }),
        &[("go list -m all", "read"), ("go env -w A=b", "opaque"), ("go test", "opaque")],
    ),
    rule(
        "docker podman docker-compose",
        ACTS,
        Check::With(docker),
        &[
            ("docker compose -f a.yml logs -f a", "read"),
            ("docker compose exec -T a cat b", "read"),
            ("docker exec a find . -exec rm {} +", "opaque"),
            ("docker exec a rm b", "opaque"),
            ("docker run a", "opaque"),
            ("docker compose config -o a", "opaque"),
        ],
    ),
    rule(
        "kubectl oc",
        ACTS,
        query(
            "get,describe,logs,top,explain,version,events,api-resources,api-versions,cluster-info $,auth can-i,\
             config view,config get-clusters,auth whoami,config current-context,config get-contexts,rollout status,rollout history",
            "-n --namespace --context",
            "--kubeconfig --profile --profile-output --cache-dir --log-file",
        ),
        &[("kubectl -n a get pods -o yaml", "read"), ("kubectl delete pod get", "opaque")],
    ),
    rule(
        "helm",
        ACTS,
        query("list,ls,status,get,history,show,search,version,repo list", "-n --namespace", "--kubeconfig"),
        &[("helm list -A", "read"), ("helm install a b", "opaque")],
    ),
    rule(
        "terraform tofu",
        ACTS,
        query(
            "version,-version $,show,output,state list,state show,workspace list,workspace show,providers $,fmt -check $,fmt -check -recursive $",
            "",
            "",
        ),
        &[("terraform state list", "read"), ("terraform apply", "opaque")],
    ),
    rule(
        "brew apt apt-cache gem",
        ACTS,
        query(
            "-v $,list,info,show,search,policy,depends,deps,outdated,--prefix,services list,ls,leaves,uses,desc,config $,--cellar,--repository,tap $,\
             rdepends,madison,showpkg,which,contents,env,environment",
            "",
            "-o -c -p -s",
        ),
        &[("brew list", "read"), ("apt install a", "opaque")],
    ),
    rule(
        "dpkg",
        ACTS,
        query(
            "-l,-L,-s,-S,--list,--listfiles,--status,--search,--get-selections,--print-architecture",
            "",
            "--pre-invoke --post-invoke --log",
        ),
        &[("dpkg -l a", "read"), ("dpkg -i a", "opaque")],
    ),
    rule(
        "systemctl",
        ACTS,
        query(
            "status,show,cat,is-active,is-enabled,is-failed,list-units,list-unit-files,list-timers,list-sockets,list-dependencies,list-jobs,\
             is-system-running,get-default,--failed $",
            "",
            "",
        ),
        &[("systemctl --user status a", "read"), ("systemctl stop a", "opaque")],
    ),
    rule(
        "launchctl ollama",
        ACTS,
        query("list,ls,ps,show,print", "", ""),
        &[("ollama list", "read"), ("ollama rm a", "opaque")],
    ),
    rule(
        "adb",
        ACTS,
        query("devices,version", "", ""),
        &[("adb devices -l", "read"), ("adb install a", "opaque")],
    ),
    rule(
        "defaults",
        ACTS,
        query("read", "", ""),
        &[("defaults read a b", "read"), ("defaults write a b c", "opaque")],
    ),
    rule(
        "xcrun",
        ACTS,
        query(
            "simctl list,--show-sdk-path $,--show-sdk-version $,--find,devicectl list devices $,xctrace list",
            "",
            "",
        ),
        &[("xcrun simctl list devices", "read"), ("xcrun simctl erase a", "opaque")],
    ),
    rule(
        "ip",
        ACTS,
        query(
            "a $,addr $,r $,route $,link $,addr show,route show,route get,link show,a show,neigh $,neigh show,rule $,-br a $,-br addr $,-4 addr $,-4 addr show",
            "",
            "",
        ),
        &[("ip addr", "read"), ("ip addr add a", "opaque")],
    ),
    rule(
        "tmux",
        ACTS,
        Check::With(|call| {
            // `;` starts another command, and `#(…)` in a format runs one.
            let plain =
                |word: &Word| word.exact().is_some_and(|text| !text.contains(';') && !text.contains("#("));
            let verb = call.words.first().map_or("", |word| &word.text);
            let prints = verb == "capture-pane" && call.args("-t -S -E -b").has_exactly("-p");
            let lists = listed("-V ls list-sessions list-windows list-panes has-session", verb);
            call.read_if((prints || lists) && call.words.iter().all(plain))
        }),
        &[
            ("tmux capture-pane -t a -p", "read"),
            ("tmux ls \\; kill-server", "opaque opaque"),
            ("tmux new", "opaque"),
        ],
    ),
    rule(
        "sh bash zsh dash ksh ash fish csh tcsh pwsh powershell cmd python python2 python3 python3.9 python3.10 \
         python3.11 python3.12 python3.13 python3.14 py ipython node deno ruby irb perl php lua",
        RUNS,
        Check::With(interpreter),
        &[
            ("bash", "interactive"),
            ("sh -i", "interactive"),
            ("exec zsh -l 2>&1", "interactive"),
            ("python3", "interactive"),
            ("python3 -i a.py", "interactive"),
            ("node -v", "read"),
            ("bash -n a.sh", "read"),
            ("node --check a.js", "read"),
            ("python3 -m json.tool a.json", "read"),
            ("python3 -m pip list", "read"),
            ("python3 -m json.tool a b", "opaque"),
            ("python3 -c 'print(1)'", "opaque"),
            ("python3 - <<'EOF'\nprint(1)\nEOF", "opaque"),
            ("cat a | sh", "read opaque"),
            ("bash a.sh", "opaque"),
            ("perl -pi -e s/a/b/ a b", "write a b ?"),
            ("perl -0pi.bak -e s/a/b/ a", "write a ?"),
        ],
    ),
    rule(
        "java javac ffmpeg swift",
        RUNS,
        query("-version $", "", ""),
        &[("java -version", "read"), ("java A", "opaque")],
    ),
    rule(
        "make cmake ninja just tsc npx eslint prettier \
         biome pytest ruff mypy black rustfmt openssl ssh sqlite3 psql mysql redis-cli \
         claude codex gemini code ldd hyperfine vitest jest vite esbuild turbo tsx rails swiftc zig gdb pandoc",
        RUNS,
        Check::With(|call| call.opaque()),
        &[("make --version", "read"), ("make", "opaque"), ("make -v install", "opaque")],
    ),
];

fn interpreter(call: &Call) -> Effect {
    let exact: Vec<_> = call.words.iter().map(|word| word.exact().unwrap_or("…")).collect();
    let python = call.program.starts_with("py");
    let shell = call.program.ends_with("sh") && call.program != "pwsh";
    match (call.program, &exact[..]) {
        (_, ["-V"]) if python => return Effect::Read,
        ("node" | "ruby" | "perl" | "php" | "deno", ["-v"]) => return Effect::Read,
        ("node", ["--check" | "-c", file]) | ("bash" | "sh", ["-n", file]) | ("php", ["-l", file])
            if !file.starts_with(['-', '+', '…']) =>
        {
            return Effect::Read;
        }
        (_, ["-m", "pip", ..]) if python => return judge("pip", &call.words[2..], call.input),
        (_, ["-m", "json.tool", rest @ ..]) if python => {
            let args = Args::parse(&call.words[2..], "--indent");
            return call.read_if(args.operands.len() <= 1 && !rest.contains(&"…"));
        }
        ("perl" | "ruby", _) => {
            let (args, files) = Args::leading(call.words, "-e -E -M -I");
            if args.has("-i") {
                let script = usize::from(!args.has("-e -E"));
                return call.writes(Writes::of(files.iter().skip(script), false).and_unseen(true));
            }
        }
        _ => {}
    }
    let (args, operands) = Args::leading(call.words, "-o --rcfile --init-file");
    let has_script =
        operands.first().is_some_and(|word| word.text != "-") || args.has_exactly("-c -m --eval --test");
    let stays = (args.has_exactly("-i --interactive") && !shell) || (shell && args.has_exactly("-s"));
    if *call.input == Stream::Terminal && (!has_script || stays) {
        Effect::Interactive
    } else {
        call.opaque()
    }
}

fn docker(call: &Call) -> Effect {
    let words = match call.words {
        [group, rest @ ..] if group.text == "compose" => rest,
        all => all,
    };
    if let [verb, rest @ ..] = words
        && verb.text == "exec"
        && let (args, [container, program, words @ ..]) = Args::leading(rest, "-u -w")
        && let Some(program) = program.exact().filter(|name| !listed("docker podman docker-compose", name))
    {
        let is_one = container.exact().is_some();
        return call.read_if(is_one && args.only("-i -t -T", "-u -w") && only_reads(program, words));
    }
    let reads = "-v $,ps,images,logs,inspect,version,info,top,stats,port,diff,history,search,image ls,image list,\
        image inspect,container ls,container inspect,container logs,volume ls,volume inspect,network ls,\
        network inspect,context ls,system df,system info,compose ps,compose logs,compose ls,compose config,\
        compose version,compose images,compose top,compose port,container list,container top,image history,volume list,\
        network list,context show,context inspect,buildx ls,buildx version,manifest inspect,service ls,service ps,\
        service logs,service inspect,stack ls,stack ps,stack services,node ls,machine list,pod ps,config $,config --services $";
    Query {
        reads,
        valued: "-f -p --context --file --project-name --profile --env-file",
        unless: "-o --output",
    }
    .judge(call)
}
