use std::process::ExitCode;

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().collect();
    let words: Vec<_> = args.iter().skip(1).map(|arg| arg.to_str().unwrap_or_default()).collect();
    // Hosts read clap's exit code for a usage error as "deny", and run these too often to pay for it.
    match words.as_slice() {
        ["hook", rest @ ..] if !matches!(rest, ["-h" | "--help"]) => handoff::hook::run(rest),
        ["statusline"] => handoff::cli::statusline(),
        _ => handoff::cli::run(args),
    }
}
