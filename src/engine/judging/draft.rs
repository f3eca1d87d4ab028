//! A quick, checked build raced against the real one.

use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::context::Context;
use super::incremental::judge_quickly;
use super::judging::{Judging, Outcome};
use crate::language::BuildKind;
use crate::model::{Cancel, Event, Profile, Verdict, lock};

/// When both builds are cached they end together, and the draft's findings are worth a blink.
const GRACE: Duration = Duration::from_millis(150);
/// After the verdict, a slow draft may look for faults for this much longer.
const OVERTIME: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Findings {
    /// The verdict is out, so the draft's events would be stale.
    is_overtaken: bool,
    /// Each case's verdict, and what to say about it.
    cases: Vec<(Verdict, String)>,
    refusal: Option<String>,
}

impl Findings {
    /// The first failure of the draft that the judge build did not have.
    fn fault_hidden_in(&self, outcome: &Outcome) -> Option<String> {
        if outcome.summary.verdict != Verdict::CompileError
            && !outcome.is_fallback
            && self.refusal.is_some()
        {
            return self
                .refusal
                .as_ref()
                .map(|said| format!("the draft build does not compile\n{said}"));
        }
        let is_hidden = |draft: Verdict, real: Verdict| match draft {
            Verdict::RuntimeError => real != draft,
            Verdict::JudgeError => false,
            _ => draft.is_failure() && !real.is_failure(),
        };
        let ((verdict, said), _) = self
            .cases
            .iter()
            .zip(&outcome.results)
            .find(|(draft, real)| is_hidden(draft.0, real.verdict))?;
        Some(format!("the draft build got {verdict} on {said}"))
    }
}

/// Judges as `judging` says, with a draft beside it. `deliver` gets the real outcome.
pub fn race(judging: Judging, deliver: impl FnOnce(Outcome) -> Outcome) -> Result<Outcome> {
    let context = judging.context;
    let (stop_draft, draft_ended) = (context.cancel.child(), Cancel::default());
    let findings = Mutex::new(Findings::default());
    let findings = || -> MutexGuard<Findings> { lock(&findings) };
    let relay = |event: Event| {
        let mut findings = findings();
        match &event {
            Event::Case { report, .. } => {
                findings
                    .cases
                    .push((report.verdict, report.named_message()));
            }
            Event::Result { summary, .. } if summary.verdict == Verdict::CompileError => {
                findings.refusal = summary.message.clone()
            }
            _ => {}
        }
        if !findings.is_overtaken {
            (context.emit)(event);
        }
    };
    let draft = Judging {
        context: Context {
            cancel: &stop_draft,
            emit: &relay,
            build_kind: BuildKind::Draft,
            ..context
        },
        profile: Profile::Draft,
        ..judging
    };
    let real = Judging {
        context: context.with_build_kind(BuildKind::BesideDraft),
        draft: Some(&stop_draft),
        ..judging
    };

    thread::scope(|scope| {
        scope.spawn(|| {
            // Whatever stops the draft stops the real run too, and is reported there.
            if let Ok(outcome) = draft.run() {
                relay(Event::Result {
                    subject: draft.subject(),
                    summary: outcome.summary,
                });
            }
            stop_draft.cancel();
            draft_ended.cancel();
        });
        let outcome = judge_quickly(real).map(|mut outcome| {
            let _ = draft_ended.sleep(GRACE);
            findings().is_overtaken = true;
            outcome.summary.draft_fault = findings().fault_hidden_in(&outcome);
            let outcome = deliver(outcome);
            if outcome.summary.draft_fault.is_none() {
                let _ = draft_ended.sleep(OVERTIME);
                let late = findings().fault_hidden_in(&outcome);
                late.into_iter().for_each(|fault| context.warn(fault));
            }
            outcome
        });
        stop_draft.cancel();
        outcome
    })
}
