//! Puts text on the person's clipboard, by a program on a desktop and through the terminal over SSH.

use std::io::{self, IsTerminal, Write};
use std::process::{Command, Stdio};

use base64::Engine;

use crate::environment::variable;
use crate::error::{Error, Result};

const PROGRAMS: [&[&str]; 5] = [
    &["pbcopy"],
    &["wl-copy"],
    &["xclip", "-selection", "clipboard"],
    &["xsel", "--clipboard", "--input"],
    &["clip.exe"],
];

fn by_program(words: &[&str], text: &str) -> io::Result<bool> {
    let mut child = Command::new(words[0])
        .args(&words[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let written = child.stdin.take().map(|mut input| input.write_all(text.as_bytes()));
    Ok(child.wait()?.success() && written.is_some_and(|written| written.is_ok()))
}

/// Gives the way that it took, since a terminal may ignore the request without saying so.
pub fn copy(text: &str) -> Result<&'static str> {
    let is_remote = variable("SSH_CONNECTION").or_else(|| variable("SSH_TTY")).is_some();
    if let Some(words) = PROGRAMS.iter().find(|words| !is_remote && by_program(words, text).unwrap_or(false))
    {
        return Ok(words[0]);
    }
    let in_tmux =
        variable("TMUX").is_some() && by_program(&["tmux", "load-buffer", "-w", "-"], text).unwrap_or(false);
    let request = format!("\x1b]52;c;{}\x07", base64::engine::general_purpose::STANDARD.encode(text));
    if in_tmux {
        Ok("tmux")
    } else if io::stderr().is_terminal() && io::stderr().write_all(request.as_bytes()).is_ok() {
        Ok("the terminal, if it allows OSC 52")
    } else {
        Err(Error::failed("there is no clipboard program or terminal to copy through")
            .hint("Install wl-copy or xclip, or copy the printed prompt."))
    }
}
