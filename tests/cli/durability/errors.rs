//! A failed step, a full disk and a read-only disk, from every step of every command and of recovery.

use handoff::ops;

use super::bench::{Bench, differences};
use super::disk::{Fault, Moment};
use super::scenarios::{self, INIT, NEXT, Trial, ok, said};

fn sweep(fault: Fault) {
    let mut points = 0;
    for mut trial in scenarios::all().into_iter().map(Trial::of) {
        let start = Moment::at_rest(trial.old.clone());
        for step in 0..trial.steps {
            let disk = trial.disk_at(&start).failing(step, fault);
            if trial.old.is_empty() {
                std::fs::remove_dir_all(trial.bench.root.join(".handoff")).unwrap_or_default();
            }
            let is_acknowledged = (trial.scenario.command)(&trial.bench.context(&disk));
            let case = format!("{fault:?} at step {step}");
            let mut images = disk.now().power_cuts();
            images.truncate(3);
            images.dedup();
            for image in images {
                let is_new = trial.recovers(&image, is_acknowledged, &case);
                assert!(
                    is_new || !is_acknowledged,
                    "{}, {case}: acknowledged, and lost",
                    trial.scenario.name
                );
            }
        }
        points += trial.steps;
    }
    println!("{points} error points");
}

#[test]
fn one_failed_step_leaves_the_old_state_or_the_new() {
    sweep(Fault::Once);
}

#[test]
fn a_full_disk_leaves_the_old_state_or_the_new() {
    sweep(Fault::Full);
}

#[test]
fn a_read_only_disk_leaves_the_old_state_or_the_new() {
    sweep(Fault::ReadOnly);
}

#[test]
fn a_recovery_that_fails_can_be_run_again() {
    let mut points = 0;
    for mut trial in ["freeze with a mirror", "role remove"].map(Trial::named) {
        for moment in trial.journalled_moments().iter().filter(|moment| moment.step.starts_with("rename")) {
            let sound = trial.disk_at(moment);
            trial.bench.recover(&sound).unwrap();
            for (step, fault) in
                (0..sound.steps()).flat_map(|step| [(step, Fault::Once), (step, Fault::ReadOnly)])
            {
                let disk = trial.disk_at(moment).failing(step, fault);
                assert!(trial.bench.recover(&disk).is_err());
                let case = format!("killed after {}, {fault:?} at step {step}", moment.step);
                assert!(trial.recovers(&disk.now().killed(), true, &case), "{case}");
                points += 1;
            }
        }
    }
    println!("{points} recovery error points");
}

#[test]
fn an_error_says_whether_the_change_will_still_be_made() {
    let mut trial = Trial::named("note");
    for step in 0..trial.steps {
        let disk = trial.disk_at(&Moment::at_rest(trial.old.clone())).failing(step, Fault::Once);
        let error = ops::note::note(&trial.bench.context(&disk), "Batching was faster").unwrap_err();
        let is_new = trial.recovers(&disk.now().killed(), false, "one failed step");
        assert_eq!(error.with_hint().contains("try again"), !is_new, "step {step}: {}", error.with_hint());
    }
}

#[test]
fn a_freeze_that_cannot_have_a_record_of_its_own_is_still_filed() {
    let bench = Bench::new();
    assert!(bench.run(INIT));
    bench.write(".handoff/local/pending", "a file where the folder should be");
    assert!(bench.run(|context| ok(ops::freeze::freeze(context, said(NEXT, |_| {})))));
    assert!(bench.read("handoff/builder.md").contains(NEXT));
}

#[test]
fn a_freeze_that_is_nowhere_says_so() {
    let trial = Trial::named("freeze");
    let disk = trial.disk_at(&Moment::at_rest(trial.old.clone())).failing(0, Fault::Full);
    let error = ops::freeze::freeze(&trial.bench.context(&disk), said(NEXT, |_| {})).unwrap_err();
    assert!(error.message.contains("NOT saved"), "{error}");
    assert!(differences(&trial.bench.image(), &trial.old).is_empty());
}
