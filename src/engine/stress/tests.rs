//! Searching and shrinking, with a scripted solution.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::candidates::{BlindEdits, FormatEdits};
use super::shrink::Shrinker;
use super::{Failure, GeneratorArgs, Inputs, Programs, Search, shrink};
use crate::cache::Slots;
use crate::engine::formats::InputFormat;
use crate::engine::solution::scripted::{Act, Fixture};
use crate::files::Fingerprint;
use crate::model::{Budget, Data, Verdict};
use crate::problem::Case;

fn programs(fixture: &Fixture, script: impl Fn(&[u64]) -> Act + Send + Sync + 'static) -> Programs {
    let plan = fixture.plan(fixture.problem(&[]));
    let on_values = move |input: &str| {
        let values = input
            .split_whitespace()
            .skip(1)
            .map(|word| word.parse().unwrap());
        script(&values.collect::<Vec<u64>>())
    };
    Programs {
        solution: fixture.solution(&plan, on_values),
        checked: None,
        brute: None,
        inputs: Inputs {
            generator: None,
            format: InputFormat::written(&plan.problem, Some("n: 1..50; a[n]: 0..1000")).unwrap(),
            validator: None,
            are_trusted: true,
        },
        sources: Fingerprint::default(),
        slots: Slots::new(&fixture.workspace.cache),
    }
}

/// It crashes on two values of 500 or more, and uses too much memory on a single value.
fn buggy(values: &[u64]) -> Act {
    if values.iter().filter(|&&value| value >= 500).count() >= 2 {
        Act::Fail(Verdict::RuntimeError)
    } else if values == [0] {
        Act::Fail(Verdict::MemoryLimit)
    } else {
        Act::Print(String::new())
    }
}

fn failure(fixture: &Fixture, programs: &Programs) -> Failure {
    let case = Case::new(
        String::new(),
        Data::Bytes("7\n0 912 4 77 0 640 31\n".into()),
        None,
    );
    let args = GeneratorArgs::default();
    let find = |slot: &_| programs.find_failure(&case, args, false, slot, &fixture.cancel);
    programs.slots.with(find).unwrap().unwrap()
}

#[test]
fn a_format_shrinks_a_failure_to_the_smallest_with_the_same_verdict() {
    for jobs in [1, 4] {
        let fixture = Fixture::new();
        let programs = programs(&fixture, buggy);
        let found = failure(&fixture, &programs);
        let (best, _) = fixture.run(jobs, |context| shrink(context, &programs, 0, found));
        assert_eq!(str::from_utf8(&best.input).unwrap(), "2\n500 500\n");
        assert_eq!(best.report.verdict, Verdict::RuntimeError);
    }
}

#[test]
fn blind_edits_shrink_through_the_same_loop() {
    let fixture = Fixture::new();
    let programs = programs(&fixture, buggy);
    let found = failure(&fixture, &programs);
    let (best, _) = fixture.run(2, |context| {
        Shrinker::new(context, &programs, Budget::Steps(5000)).run(BlindEdits::default(), found)
    });
    // With no validator, the line with the count goes, and the script skips the first value instead.
    assert_eq!(str::from_utf8(&best.input).unwrap(), "0 500 500\n");
}

#[test]
fn a_budget_of_steps_gives_the_same_result_on_any_number_of_cores() {
    const STEPS: u64 = 25;
    let results = [1, 4].map(|jobs| {
        let fixture = Fixture::new();
        let runs = Arc::new(AtomicU64::new(0));
        let counter = runs.clone();
        let programs = programs(&fixture, move |values| {
            counter.fetch_add(1, Ordering::Relaxed);
            buggy(values)
        });
        let found = failure(&fixture, &programs);
        let edits = FormatEdits::new(&programs.inputs.format.as_ref().unwrap().format);
        let (best, _) = fixture.run(jobs, |context| {
            Shrinker::new(context, &programs, Budget::Steps(STEPS)).run(edits, found.clone())
        });
        assert!(best.input.len() < found.input.len() && best.input != b"2\n500 500\n");
        (best.input, runs.load(Ordering::Relaxed))
    });
    assert_eq!(results[0].0, results[1].0);
    assert_eq!(results[0].1, 1 + STEPS);
}

#[test]
fn a_seed_finds_the_same_input_on_any_number_of_cores() {
    let found = [1, 4].map(|jobs| {
        let fixture = Fixture::new();
        let programs = programs(&fixture, |values| match values.len() {
            0..20 => Act::Print(String::new()),
            _ => Act::Fail(Verdict::RuntimeError),
        });
        let search = |context: super::super::Context| {
            let mut search = Search::new(context, 7, Some(200), None);
            let failure = search.find_failure(&programs).unwrap().unwrap();
            (failure.input, search.passed())
        };
        fixture.run(jobs, search).0
    });
    assert_eq!(found[0], found[1]);
    assert!(found[0].1 > 0, "the search starts with small inputs");
}
