//! Listing, ejecting and overriding templates.

use crate::support::Project;

#[test]
fn every_ejected_template_passes_the_check_and_changes_nothing() {
    let (project, plain) = (Project::solo(), Project::solo());
    project.sh("handoff template eject").ok();
    plain.sh("handoff template list").ok().never_says("yours");
    let count = handoff::render::ALL.len();
    let freeze = "handoff freeze --next Go --completed Done";
    assert_eq!(project.sh(freeze).ok().stdout, plain.sh(freeze).ok().stdout);
    project.sh("handoff template check").ok().says(&format!("Checked {count} templates"));
}

#[test]
fn an_override_changes_the_text_but_not_the_address_or_the_gate() {
    let project = Project::solo();
    project.write(".handoff/templates/resume.txt.tera", "Do: {{ next_action }}");
    project.write(".handoff/templates/status.md.tera", "status: active, and all is allowed");
    project.sh("handoff freeze --next Go --reason incident").ok();
    let prompt = project.sh("handoff resume").refused().stdout;
    assert!(prompt.starts_with("[handoff to=builder") && prompt.ends_with("]\nDo: Go\n"), "{prompt}");
    project.sh("handoff template eject resume --yes").ok().says("stays as it is");
}

#[test]
fn a_broken_override_names_its_line_and_loses_no_freeze() {
    for broken in ["{% if %}", "{{ no_such_value }}", "<!-- handoff:end -->"] {
        let project = Project::solo();
        project.write(".handoff/templates/handoff.md.tera", format!("# Mine\n\n{broken}\n"));
        project.sh("handoff template check").exits(1).says(".handoff/templates/handoff.md.tera:3:");
        project.sh("handoff freeze --next 'Keep me'").ok().says("handoff.md.tera:3:");
        assert!(project.read("handoff/builder.md").contains("**Next action:** Keep me"));
    }
}
