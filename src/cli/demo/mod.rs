//! `handoff demo`: plays a short story with the real operations, in a folder that it removes.

mod play;
mod stage;

use std::process::ExitCode;

use serde::Serialize;

use super::output::{Output, Style};
use crate::columns::wrap;
use crate::error::Result;
use crate::ops::Outcome;
use crate::platform::HeldSignals;
use stage::{Kind, Line, Scene, Stage};

const TEXT_WIDTH: usize = 66;
const OPENING: &str = "\
handoff lets coding-agent windows share a repository, and outlive their context.
This runs in a temporary folder. The agents are scripted; the answers are real.
";
const CLOSING: &str = "\
The folder is gone. In your own project:
  handoff init       set it up
  handoff install    let your agent hosts enforce the gate
  handoff watch      see what is next, and in which window
";

#[derive(Serialize)]
struct Played {
    scenes: Vec<Scene>,
}

pub fn demo(output: &Output) -> Result<ExitCode> {
    let scenes = {
        // Ctrl-C waits until the folder is removed.
        let _signals = HeldSignals::hold();
        let mut stage = Stage::new()?;
        play::play(&mut stage)?;
        std::mem::take(&mut stage.scenes)
    };
    Ok(output.present(&Outcome::of(Played { scenes }), |played| {
        let scenes: String = played.scenes.iter().enumerate().map(describe).collect();
        format!("{OPENING}{scenes}\n{CLOSING}")
    }))
}

fn describe((index, scene): (usize, &Scene)) -> String {
    let title = Style::Bold.on(format!("{}. {}", index + 1, scene.title));
    format!("\n{title}\n{}", scene.lines.iter().map(describe_line).collect::<String>())
}

fn describe_line(Line { kind, who, text }: &Line) -> String {
    let part = |(index, part): (usize, String)| match kind {
        Kind::Action if index == 0 => format!("  {who:<8}  {part}\n"),
        Kind::Action => format!("{:14}{part}\n", ""),
        Kind::Result => format!("{:12}{}\n", "", Style::Good.on(format!("| {part}"))),
        Kind::Refusal => format!("{:12}{}\n", "", Style::Bad.on(format!("! {part}"))),
    };
    wrap(text, TEXT_WIDTH).into_iter().enumerate().map(part).collect()
}
