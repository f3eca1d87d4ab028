//! Passes a job's updates to the reporter, unless the files that they are about have changed.

use std::time::Instant;

use super::job::{Job, Task};
use super::message::{Change, Update};
use super::session::Session;
use crate::files::Fingerprint;
use crate::model::{Event, Finding, Profile, Verdict};
use crate::report::Redraw;

impl Session<'_> {
    /// Holds an update from the job with this `number`. Those of a cancelled job are dropped.
    pub fn accept_update(&mut self, number: u64, update: Update) {
        // Saving a counterexample is a change, which cancels the job that found it.
        if let Update::Event(Event::Counterexample(found)) = update {
            let is_running = self.job.as_ref().is_some_and(|job| job.number == number);
            // A new case is about to be judged and shown as any other.
            let is_shown_now = is_running && !found.is_new_case;
            if is_running {
                self.relay_updates();
            }
            self.searches.add(&found);
            self.reporter.report(Event::Counterexample(found));
            if is_shown_now {
                self.show_counterexample();
            }
        } else if let Some(job) = &mut self.job
            && job.number == number
        {
            match update {
                Update::Read(inputs) => job.inputs.absorb(&inputs),
                update => job.held.push_back(update),
            }
        }
    }

    /// Reports the held updates, as far as they are current.
    pub fn relay_updates(&mut self) {
        while let Some(update) = self.next_current_update() {
            match update {
                Update::Activity(activity) => self.reporter.announce(&activity),
                Update::Event(event) => {
                    let has_no_failure = matches!(&event, Event::Result { subject, summary }
                        if subject.profile == Profile::Judge && !summary.verdict.is_failure());
                    self.record(&event);
                    self.reporter.report(event);
                    if has_no_failure {
                        self.show_counterexample();
                    }
                }
                Update::Read(_) => {}
                Update::Ended => self.finish_job(),
            }
        }
    }

    /// `None` if there is none, or if a file that it depends on may be changing.
    fn next_current_update(&mut self) -> Option<Update> {
        let job = self.job.as_mut()?;
        let next = job.held.front()?;
        if !job.may_go_stale() {
            return job.held.pop_front();
        }
        if self.hints.pending.paths().any(|path| job.depends_on(path)) {
            return None;
        }
        if !job.awaits_verdict() {
            return job.held.pop_front();
        }
        // Watch the inputs before checking them, so that no change falls between the two.
        if let Update::Event(Event::Build { .. } | Event::Result { .. }) = next {
            self.hints.follow_inputs(&job.inputs);
            self.index.set_inputs(&job.name, job.inputs.clone());
        }
        if let Update::Event(Event::Result { .. }) = next {
            let disturbed = job.disturbed();
            if !disturbed.is_empty() {
                let pending = &mut self.hints.pending;
                let now = Instant::now();
                for path in disturbed {
                    pending.add(&job.name.folder, path, Change::Unknown, true, now);
                }
                return None;
            }
        }
        job.held.pop_front()
    }

    /// Remembers the case that is shown, for the keys, and the verdict, for the footer.
    fn record(&mut self, event: &Event) {
        if let Event::Case { subject, report } = event
            && subject.profile == Profile::Judge
            && report.verdict != Verdict::Accepted
        {
            let shown = self.shown.as_ref();
            if shown.is_none_or(|shown| report.reading_order() < shown.reading_order()) {
                self.shown = Some(*report.clone());
            }
        }
        if let Event::Finding {
            finding: Finding::Checked(checked),
            ..
        } = event
        {
            self.checked_case.clone_from(&checked.case);
        }
        if let Event::Result { subject, summary } = event
            && subject.profile == Profile::Judge
            && let Some(job) = &mut self.job
        {
            job.has_verdict = true;
            if let Some(tracked) = self.index.get_mut(&job.name) {
                tracked.verdict = Some(summary.verdict);
            }
        }
    }

    /// If the current problem has a counterexample, that becomes its result and its last verdict.
    fn show_counterexample(&mut self) {
        let Some(name) = &self.current else {
            return;
        };
        let solution = self.index.solution(name);
        let (Some(found), Some(tracked)) = (self.searches.current(name), self.index.get_mut(name))
        else {
            return;
        };
        let verdict = found.case.verdict;
        tracked.verdict = Some(verdict);
        if solution.is_none_or(|path| tracked.found.pairing.stands_for_problem(&path)) {
            let cache = &self.watched.workspace.cache;
            cache.record_verdict(&tracked.found.key(), verdict, &tracked.files);
        }
        self.shown = Some(found.case.clone());
        self.reporter
            .redraw(Redraw::Counterexample(found.clone().into()));
    }

    /// Whether `job` has judged its problem, and found it solved.
    fn has_passed(&self, job: &Job) -> bool {
        let verdict = self
            .index
            .get(&job.name)
            .and_then(|tracked| tracked.verdict);
        job.task == Task::Judge && job.has_verdict && verdict == Some(Verdict::Accepted)
    }

    fn finish_job(&mut self) {
        // What the program wrote in its own files is not a change to judge again for.
        if let Some(job) = &self.job
            && !job.suspects.is_empty()
            && let Some(tracked) = self.index.get_mut(&job.name)
        {
            let mut files = Fingerprint::take(&job.suspects);
            files.absorb(&tracked.files);
            tracked.files = files;
        }
        let job = self.job.take();
        if self.queue.is_empty() {
            self.undescribed.clear();
            if let Some(job) = &job
                && self.has_passed(job)
            {
                self.queue.push_back((Task::CheckUnasked, job.name.clone()));
                self.suspects.clone_from(&job.suspects);
                self.show_interim_footer();
            }
        }
        drop(job);
        self.start_next();
    }
}
