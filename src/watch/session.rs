//! The state of `watch`, and its queue of tasks. One job runs at a time.

use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use super::folders::Folders;
use super::hints::Hints;
use super::index::{Index, Name};
use super::job::{Job, JobSpec, Task};
use super::message::Message;
use super::searches::Searches;
use super::workspace::WatchedWorkspace;
use crate::engine::InputFormat;
use crate::language::Background;
use crate::model::{CaseReport, Event};
use crate::problem::{Found, Problem, no_problems};
use crate::process::{Priority, interruption};
use crate::report::{Redraw, Reporter};

/// How to watch.
pub struct Options {
    /// The problem to start with.
    pub problem: Option<String>,
    /// Scan the folders, instead of waiting for file events.
    pub poll: bool,
    pub json: bool,
}

/// All that `watch` knows about one workspace.
pub struct Session<'a> {
    pub watched: WatchedWorkspace,
    pub reporter: &'a Reporter,
    visualize: bool,
    sender: Sender<Message>,
    pub hints: Hints,
    pub index: Index,
    pub queue: VecDeque<(Task, Name)>,
    pub job: Option<Job>,
    has_judged: bool,
    /// The next job's `suspects`.
    pub suspects: Vec<PathBuf>,
    pub background: Arc<Background>,
    /// The problem last judged, which the keys act on.
    pub current: Option<Name>,
    /// The problems that the editor's project description does not cover yet.
    pub undescribed: BTreeSet<Name>,
    /// The case of the last run that is shown in full.
    pub shown: Option<CaseReport>,
    /// The problem that a case is being typed for.
    pub typing_for: Option<Problem>,
    /// The input of the case that was typed last. It is shown first, unless it passes.
    pub focus: Option<PathBuf>,
    /// The name of the input that the last check says to look at.
    pub checked_case: Option<String>,
    pub searches: Searches,
    /// The format that was read from the last paste, until it is saved.
    pub pasted: Option<(Name, InputFormat)>,
    pub is_warned_of_paste: bool,
}

impl<'a> Session<'a> {
    /// Knows no problems yet. Hints and the jobs' updates will go to `sender`.
    pub fn new(
        watched: WatchedWorkspace,
        options: &Options,
        reporter: &'a Reporter,
        sender: Sender<Message>,
    ) -> Self {
        let root = watched.workspace.root.clone();
        Self {
            hints: Hints::new(Folders::new(root, sender.clone(), options.poll)),
            watched,
            reporter,
            visualize: !options.json,
            sender,
            index: Index::default(),
            queue: VecDeque::new(),
            job: None,
            has_judged: false,
            suspects: Vec::new(),
            background: Arc::new(Background::new(Priority::Idle, &interruption())),
            current: None,
            undescribed: BTreeSet::new(),
            shown: None,
            typing_for: None,
            focus: None,
            checked_case: None,
            searches: Searches::default(),
            pasted: None,
            is_warned_of_paste: false,
        }
    }

    /// Starts on `tasks` at once. What they interrupt is done after them.
    pub fn schedule(&mut self, mut tasks: Vec<(Task, Name)>) {
        if let Some(job) = self.job.take()
            && job.awaits_verdict()
        {
            tasks.push((job.task, job.name.clone()));
        }
        tasks.extend(self.queue.drain(..));
        let mut seen = BTreeSet::new();
        tasks.retain(|(_, name)| seen.insert(name.clone()));
        self.queue = tasks.into();
        self.shown = None;
        self.reporter.redraw(Redraw::Restart);
        self.start_next();
    }

    /// Starts the next task, or says that there is none.
    pub fn start_next(&mut self) {
        if let Some(error) = &self.watched.error {
            // This problem will be judged when the settings are fixed.
            if self.has_judged
                && let Some((_, name)) = self.queue.pop_front()
            {
                self.current = Some(name);
            }
            self.queue.clear();
            self.reporter.report(Event::Error(error.clone()));
        } else if self.index.is_empty() {
            let warning = format!("{:#}", no_problems(&self.watched.workspace));
            self.reporter.report(Event::Warning(warning));
        }
        while let Some((task, name)) = self.queue.pop_front() {
            if let Some(job) = self.start_job(task, &name) {
                self.job = Some(job);
                self.current = Some(name);
                self.has_judged = true;
                // The result of the pass stays on the screen while it is checked.
                if task != Task::CheckUnasked {
                    self.shown = None;
                }
                self.checked_case = None;
                return;
            }
        }
        self.show_footer();
        self.reporter.report(Event::Idle);
    }

    /// `None` if the problem is gone.
    fn start_job(&mut self, task: Task, name: &Name) -> Option<Job> {
        let found = self.found(name)?;
        let mut files = self.index.get_mut(name)?.current_files();
        files.absorb(self.watched.fingerprint());
        if task == Task::Stress {
            let mut all = files.clone();
            all.absorb(&self.index.inputs_of(name));
            self.searches.begin(name.clone(), all);
        }
        self.hints.folders.prioritize(&found.folder);
        // Only the last task of a queue does the extra work, so that no verdict waits for it.
        let is_last = self.queue.is_empty();
        let mut undescribed = Vec::new();
        if is_last {
            let tracked = self.undescribed.iter().filter_map(|it| self.index.get(it));
            undescribed.extend(tracked.map(|tracked| tracked.found.clone()));
        }
        let spec = JobSpec {
            task,
            found,
            workspace: self.watched.workspace.clone(),
            background: self.background.clone(),
            visualize: self.visualize,
            explains: is_last,
            focus: self.focus.clone(),
            undescribed,
        };
        let mut job = Job::start(spec, files, interruption().child(), self.sender.clone());
        job.suspects = std::mem::take(&mut self.suspects);
        Some(job)
    }

    /// The problem, with the solution that the user is working on.
    pub fn found(&self, name: &Name) -> Option<Found> {
        Some(Found {
            solution: self.index.solution(name),
            is_named: self.watched.is_named(name),
            ..self.index.get(name)?.found.clone()
        })
    }

    /// Shows the keys, and how many problems are solved.
    pub fn show_footer(&self) {
        let progress = self.index.progress(self.current.as_ref());
        self.reporter.redraw(Redraw::Footer(progress));
    }

    /// As `show_footer`, but only on a screen where a later footer can replace it.
    pub fn show_interim_footer(&self) {
        let progress = self.index.progress(self.current.as_ref());
        self.reporter.redraw(Redraw::InterimFooter(progress));
    }
}
