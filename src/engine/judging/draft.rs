//! Judges a draft, which builds quickly and has checks, at the same time as the judge build.

use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;

use super::cases::Judging;
use super::incremental::judge_quickly;
use super::outcome::Outcome;
use crate::engine::context::Context;
use crate::engine::parallel::both;
use crate::language::BuildKind;
use crate::model::{Cancel, Event, Latch, Profile, Target, Verdict, lock};

/// The verdict waits briefly for a draft that should be ahead of it, or about level with it.
const WAIT_BEFORE_VERDICT: Duration = Duration::from_millis(150);
/// After the verdict and its own build, a slow draft may look for faults for this much longer.
const WAIT_AFTER_VERDICT: Duration = Duration::from_secs(2);

/// Runs `judging` with a draft beside it. `deliver` gets the outcome as soon as it is known.
pub fn judge_with_draft(judging: Judging, deliver: impl FnOnce(&Outcome)) -> Result<Outcome> {
    let draft = Draft {
        stop: judging.context.cancel.child(),
        built: Latch::default(),
        ended: Latch::default(),
        results: Mutex::default(),
    };
    let judge = || {
        let outcome = draft.run_judge_build(judging, deliver);
        draft.stop.cancel();
        outcome
    };
    both(judge, || draft.run(judging)).0
}

/// A draft that is being judged.
struct Draft {
    stop: Cancel,
    built: Latch,
    ended: Latch,
    results: Mutex<DraftResults>,
}

impl Draft {
    fn run(&self, judging: Judging) {
        let relay = |event| self.relay(judging.context, event);
        let draft = Judging {
            context: Context {
                cancel: &self.stop,
                emit: &relay,
                build_kind: BuildKind::Draft,
                ..judging.context
            },
            plan: &judging.plan.with_profile(Profile::Draft),
            ..judging
        };
        // An error that stops the draft stops the judge build too, and is reported there.
        if let Ok(outcome) = draft.run() {
            relay(Event::Result {
                subject: draft.plan.subject(),
                summary: outcome.summary,
            });
        }
        self.stop.cancel();
        self.built.set();
        self.ended.set();
    }

    /// Records an event of the draft, and passes it on unless the verdict is already out.
    fn relay(&self, context: Context, event: Event) {
        if matches!(event, Event::Build(_)) {
            self.built.set();
        }
        let mut results = lock(&self.results);
        results.record(&event);
        if !results.is_too_late {
            context.emit(event);
        }
    }

    fn run_judge_build(&self, judging: Judging, deliver: impl FnOnce(&Outcome)) -> Result<Outcome> {
        let mut outcome = judge_quickly(Judging {
            context: judging.context.with_build_kind(BuildKind::BesideDraft),
            draft: Some(&self.stop),
            ..judging
        })?;
        let was_cached = outcome
            .program
            .as_ref()
            .is_some_and(|program| program.was_cached);
        let language = judging.plan.language.as_ref();
        if was_cached || language.is_some_and(|language| language.draft_leads()) {
            self.ended.wait_timeout(WAIT_BEFORE_VERDICT);
        }
        lock(&self.results).is_too_late = true;
        let target = judging.plan.subject().target;
        outcome.summary.draft_fault = lock(&self.results).fault_hidden_in(&outcome, &target);
        deliver(&outcome);
        if outcome.summary.draft_fault.is_none() {
            // Its compiler has given way to the verdict's, so it may have barely started.
            self.built.wait();
            self.ended.wait_timeout(WAIT_AFTER_VERDICT);
            if let Some(fault) = lock(&self.results).fault_hidden_in(&outcome, &target) {
                judging.context.warn(fault);
            }
        }
        Ok(outcome)
    }
}

/// What the draft has found so far.
#[derive(Default)]
struct DraftResults {
    /// The verdict is out, so the draft's events would be stale.
    is_too_late: bool,
    /// Each case's verdict and message.
    cases: Vec<(Verdict, String)>,
    compile_error: Option<String>,
    /// The compiler that built it, if that is not the usual one.
    compiler: Option<String>,
}

impl DraftResults {
    fn record(&mut self, event: &Event) {
        match event {
            Event::Build(build) => self.compiler.clone_from(&build.draft_compiler),
            Event::Case { report, .. } => self.cases.push((report.verdict, report.named_message())),
            Event::Result { summary, .. } if summary.verdict == Verdict::CompileError => {
                self.compile_error = summary.message.clone();
            }
            _ => {}
        }
    }

    /// The first failure of the draft that the judge build did not have.
    fn fault_hidden_in(&self, outcome: &Outcome, target: &Target) -> Option<String> {
        if let Some(errors) = &self.compile_error
            && outcome.summary.verdict != Verdict::CompileError
            && !outcome.has_other_standard()
        {
            return Some(format!("the draft build does not compile\n{errors}"));
        }
        for ((verdict, message), judged) in self.cases.iter().zip(&outcome.cases) {
            let is_hidden = match verdict {
                Verdict::RuntimeError => judged.verdict != Verdict::RuntimeError,
                Verdict::JudgeError => false,
                _ => verdict.is_failure() && !judged.verdict.is_failure(),
            };
            if is_hidden {
                let command = target.command("test").option("--profile", "sanitize");
                let mut fault = format!(
                    "the draft build got {verdict} on {message}; `{command}` may name the line"
                );
                if let Some(compiler) = &self.compiler
                    && verdict.is_wrong_output()
                {
                    fault += &format!(
                        "\n{compiler} built the draft, and may evaluate the arguments of \
                         `f(read(), read())` in another order; to build drafts as usual, set \
                         `draft_compiler = []` for the language in judge.toml"
                    );
                }
                return Some(fault);
            }
        }
        None
    }
}
