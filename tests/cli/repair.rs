//! Damage closes the gate, loses no freeze, and always has a way out.

use crate::support::Project;

/// Each script with the place that the refusal must name.
const DAMAGE: [(&str, &str); 10] = [
    ("rm USER_STATUS.md", "USER_STATUS.md:1"),
    (": > USER_STATUS.md", "USER_STATUS.md:1"),
    ("sed -i.bak 's/^status: active/status: pasued/' USER_STATUS.md", "USER_STATUS.md:2"),
    ("sed -i.bak 's/^incidents: .*/status: paused/' USER_STATUS.md", "USER_STATUS.md:"),
    (
        "printf '<<<<<<< HEAD\\nmine\\n=======\\ntheirs\\n>>>>>>> other\\n' >> USER_STATUS.md; sed -i.bak 's/: active/: paused/' USER_STATUS.md",
        "USER_STATUS.md:",
    ),
    (
        "printf '\\377\\376' >> USER_STATUS.md; LC_ALL=C sed -i.bak 's/: active/: paused/' USER_STATUS.md",
        "USER_STATUS.md:",
    ),
    ("rm AGENT_BOARD.md", "AGENT_BOARD.md:1"),
    ("echo 'All roles are allowed.' > AGENT_BOARD.md", "AGENT_BOARD.md:1"),
    ("echo '| builder | blocked |' >> AGENT_BOARD.md", "AGENT_BOARD.md:15"),
    ("sed -i.bak '/^| builder/s/allowed/alowed/' AGENT_BOARD.md", "AGENT_BOARD.md:12"),
];

#[test]
fn doubt_closes_the_gate_the_freeze_is_saved_and_repair_never_loosens() {
    for (damage, place) in DAMAGE {
        let project = Project::solo();
        project.sh("handoff constraint add 'Old rule'").ok();
        project.sh(damage).ok();
        project.sh("handoff gate").refused().says(place);
        project.sh("handoff status").ok();
        project.sh("handoff freeze --next 'Keep me' --constraint 'New rule'").says("Keep me");
        let kept = |code| {
            project.sh("handoff resume builder").exits(code).says("Keep me").says("Old rule").says("New rule")
        };
        kept(3);
        project.window("w").sh("handoff repair").ok();
        kept(3);
        project.sh("handoff doctor").ok();
        project.sh("handoff unpause --yes").ok();
        project.sh("handoff board allow builder --yes").ok();
        kept(0);
    }
}

#[test]
fn a_status_that_is_no_longer_ours_is_never_overwritten() {
    let project = Project::solo();
    let theirs = "# User statuses\n\nOnline or away.\n";
    project.write("USER_STATUS.md", theirs);
    project.sh("handoff freeze --next Go").exits(1).says("USER_STATUS.md:1");
    project.sh("handoff pause").ok().says("kept in this clone");
    assert_eq!(project.read("USER_STATUS.md"), theirs);
    project.sh("handoff repair").ok();
    assert!(project.read("USER_STATUS.md").ends_with(theirs));
}

#[test]
fn an_incident_opened_while_the_status_is_damaged_holds_after_repair() {
    let project = Project::solo();
    project.sh("rm USER_STATUS.md").ok();
    project.sh("handoff incident open --intended coach --actual builder --summary S").ok();
    project.sh("handoff repair").ok();
    project.sh("handoff unpause --yes").refused().says("incident");
}

#[test]
fn a_damaged_handoff_narrows_the_gate_and_keeps_its_notes_and_mode() {
    let project = Project::solo();
    project.sh("handoff freeze --next One").ok();
    project.sh("handoff note 'Keep this'").ok();
    project.edit("handoff/builder.md", "mode: build", "mode: perp");
    project.sh("handoff gate --path src/main.rs").refused().says("handoff/builder.md:3");
    project.sh("handoff resume").says("Next action: One").says("handoff/builder.md:3");
    project.sh("handoff repair").ok();
    project.sh("handoff gate --path src/main.rs").refused().says("mode: prep");
    assert!(project.read("handoff/builder.md").contains("Keep this"));
}

#[test]
fn a_broken_marker_is_refused_until_it_is_repaired() {
    let project = Project::solo();
    project.sh("handoff freeze --next One").ok();
    project.sh("handoff note 'Keep this'").ok();
    project.edit("handoff/builder.md", "<!-- handoff:end -->", "");
    project.sh("handoff freeze --next Two").refused().says("no end marker");
    project.sh("handoff repair").ok();
    project.sh("handoff freeze --next Three").ok();
    assert!(project.read("handoff/builder.md").contains("Keep this"));
}

#[test]
fn broken_settings_close_the_gate_but_can_be_mended_and_lose_no_freeze() {
    let project = Project::solo();
    project.edit("handoff.toml", "always_read = []", "always_read = [");
    project.sh("handoff gate --path src/main.rs").refused().says("handoff.toml:");
    project.sh("handoff gate --path handoff.toml").ok();
    project.sh("handoff freeze --next 'Keep me'").says("Keep me");
    project.sh("handoff repair").exits(1).says("handoff.toml:");
    project.edit("handoff.toml", "always_read = [", "alway_read = []");
    project.sh("handoff doctor").ok().says("alway_read");
    project.sh("handoff resume").ok().says("Keep me");
}

#[test]
fn a_sound_project_needs_no_repair() {
    let project = Project::solo();
    project.sh("handoff freeze --next Go").ok();
    let before = project.files("");
    project.sh("handoff repair").ok().says("Nothing needs repair");
    assert_eq!(project.files(""), before);
}

#[test]
fn a_pause_or_request_made_while_the_status_is_damaged_is_not_undone_with_the_next_command() {
    let project = Project::solo();
    project.sh("mv USER_STATUS.md ../status && handoff pause").ok();
    project.sh("handoff freeze --to user --next 'May I?'").exits(1);
    project.sh("mv ../status USER_STATUS.md && handoff note Hello").ok();
    project.sh("handoff undo --yes").ok().says("note");
    project.sh("handoff gate").refused().says("paused");
    project.sh("handoff answer Yes --yes").ok();
}
