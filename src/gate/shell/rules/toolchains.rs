//! Version managers, and the queries of other toolchains and package managers.
//!
//! A program that takes an unknown subcommand for a script of the project shares no list with others.

use super::queries::{ACTS, query};
use super::{Rule, rule};

pub const RULES: &[Rule] = &[
    rule(
        "rbenv pyenv nodenv goenv jenv tfenv",
        ACTS,
        query(
            "-v $,version,versions,version-name,which,whence,prefix,root,shims,commands,global $,local $,\
             install --list $,install -l $,virtualenvs,list",
            "",
            "",
        ),
        &[("rbenv version", "read"), ("pyenv global 3", "opaque")],
    ),
    rule(
        "nvm fnm volta sdk rvm asdf",
        ACTS,
        query(
            "-v $,ls,list,ls-remote,list-remote,current,which,where,version,info,latest,doctor,plugin list,\
             plugins ls,alias $",
            "",
            "",
        ),
        &[("asdf current", "read"), ("nvm alias default 20", "opaque")],
    ),
    rule(
        "dotnet",
        ACTS,
        query("--info $,--list-sdks $,--list-runtimes $,tool list,sln list,workload list,nuget list", "", ""),
        &[("dotnet --info", "read"), ("dotnet build", "opaque")],
    ),
    rule(
        "mvn gradle bundle",
        ACTS,
        query("-v $,-version $", "", ""),
        &[("mvn -v", "read"), ("gradle tasks", "opaque")],
    ),
    rule(
        "gcc g++ cc clang clang++",
        ACTS,
        query("-v $,-dumpversion $,-dumpmachine $,-print-search-dirs $", "", ""),
        &[("gcc -v", "read"), ("gcc -v a.c", "opaque")],
    ),
    rule(
        "flutter dart",
        ACTS,
        query("doctor $,doctor -v $,devices $,emulators $,channel $", "", ""),
        &[("flutter doctor -v", "read"), ("flutter channel beta", "opaque")],
    ),
    rule(
        "xcodebuild xcode-select",
        ACTS,
        query("-version $,-showsdks $,-p $,--print-path $", "", ""),
        &[("xcode-select -p", "read"), ("xcodebuild", "opaque")],
    ),
    rule(
        "dnf yum apk snap flatpak port winget choco scoop apt-mark",
        ACTS,
        query(
            "list,info,search,show,installed,repolist,provides,showmanual,showhold",
            "",
            "-c --config --setopt --log-file",
        ),
        &[("snap list", "read"), ("apk add a", "opaque")],
    ),
    rule(
        "pacman",
        ACTS,
        query("-Q,-Qi,-Ql,-Qs,-Qo,-Qe,-Qq,-Ss,-Si", "", "-y -u --refresh --logfile --config"),
        &[("pacman -Qi a", "read"), ("pacman -Ss -y", "opaque")],
    ),
    rule(
        "pkg-config pkgconf",
        ACTS,
        query("--modversion,--cflags,--libs,--exists,--list-all", "", "--log-file"),
        &[("pkg-config --libs a", "read"), ("pkg-config --libs --log-file=b a", "opaque")],
    ),
    rule("rpm", ACTS, query("-qa $", "", ""), &[("rpm -qa", "read"), ("rpm -e a", "opaque")]),
    rule(
        "mise",
        ACTS,
        query("-v $,ls,list,ls-remote,current,which,where,version,latest,doctor,outdated,plugins ls", "", ""),
        &[("mise ls", "read"), ("mise info", "opaque")],
    ),
    rule(
        "composer",
        ACTS,
        query("-V $,list,info,show,search,depends,why,outdated,licenses", "", ""),
        &[("composer show", "read"), ("composer env", "opaque")],
    ),
    rule(
        "bun",
        ACTS,
        query("-v $,info,why,outdated,pm ls,pm bin", "", ""),
        &[("bun pm ls", "read"), ("bun config get", "opaque")],
    ),
];
