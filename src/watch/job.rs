//! One run, on a thread of its own, so that the event loop stays free to cancel it.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::Sender;
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use super::index::{Name, name_of};
use super::message::{Message, Update};
use crate::config::Workspace;
use crate::engine::{
    self, BundleOptions, CheckOptions, Context, Explaining, StressOptions, TestOptions,
};
use crate::files::{Fingerprint, Stamp};
use crate::language::Background;
use crate::model::{Cancel, Event, is_cancelled};
use crate::problem::Found;

/// What a job does to its problem.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Judge,
    Stress,
    Check,
    /// The check that follows a pass.
    CheckUnasked,
    Bundle,
}

/// All that a job's thread needs to own.
pub struct JobSpec {
    pub task: Task,
    pub found: Found,
    pub workspace: Workspace,
    pub background: Arc<Background>,
    pub visualize: bool,
    /// Whether to search for the cause of a failure, which would keep the next problem waiting.
    pub explains: bool,
    /// The input of the case to show first.
    pub focus: Option<PathBuf>,
    /// The problems that the editor's project description does not cover yet.
    pub undescribed: Vec<Found>,
}

/// A run in progress. Dropping it cancels it.
pub struct Job {
    pub number: u64,
    pub task: Task,
    pub name: Name,
    /// Its updates, held back while a file that it depends on may be changing.
    pub held: VecDeque<Update>,
    pub has_verdict: bool,
    /// Files that changed during the last run. The program itself may write them, so a change to
    /// them does not restart this run.
    pub suspects: Vec<PathBuf>,
    started: SystemTime,
    /// The problem's files and the settings, as they were at the start.
    files: Fingerprint,
    /// What its builds have read.
    pub inputs: Fingerprint,
    cancel: Cancel,
    thread: Option<JoinHandle<()>>,
}

impl Job {
    /// `files` are the problem's, as they are now.
    pub fn start(
        spec: JobSpec,
        files: Fingerprint,
        cancel: Cancel,
        sender: Sender<Message>,
    ) -> Self {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        let number = STARTED.fetch_add(1, Ordering::Relaxed);
        let task = spec.task;
        let name = name_of(&spec.found);
        let shared_cancel = cancel.clone();
        let thread = thread::spawn(move || {
            let send = |update| drop(sender.send(Message::Job(number, update)));
            let context = Context {
                emit: &|event| send(Update::Event(event)),
                announce: &|activity| send(Update::Activity(activity)),
                on_build: &|inputs| send(Update::Read(inputs.clone())),
                ..Context::new(&spec.workspace, &spec.background, &shared_cancel)
            };
            spec.run(context);
            send(Update::Ended);
        });
        Self {
            number,
            task,
            name,
            held: VecDeque::new(),
            has_verdict: false,
            suspects: Vec::new(),
            started: SystemTime::now(),
            files,
            inputs: Fingerprint::default(),
            cancel,
            thread: Some(thread),
        }
    }

    /// Whether it is judging, and has no verdict yet.
    pub fn awaits_verdict(&self) -> bool {
        self.task == Task::Judge && !self.has_verdict
    }

    /// Whether what it will report is about the files as they were when it started.
    pub fn may_go_stale(&self) -> bool {
        self.awaits_verdict() || matches!(self.task, Task::Check | Task::CheckUnasked)
    }

    /// Whether its verdict depends on what is at `path`.
    pub fn depends_on(&self, path: &Path) -> bool {
        let covers = |files: &Fingerprint| {
            files.contains(path)
                || (!path.is_file() && files.paths().any(|file| file.starts_with(path)))
        };
        covers(&self.files) || covers(&self.inputs)
    }

    /// The files that it may have read half-written, or that are no longer what it read.
    pub fn disturbed(&self) -> Vec<PathBuf> {
        let mut disturbed = Vec::new();
        for (path, state) in self.files.states() {
            if !state.is_untouched(path) {
                disturbed.push(path.to_owned());
            }
        }
        for (path, state) in self.inputs.states() {
            if !state.is_current(path) {
                disturbed.push(path.to_owned());
            }
        }
        // Moving a folder away and back does not change its files, so check the folders too.
        let files = self.files.paths().chain(self.inputs.paths());
        let folders: BTreeSet<&Path> = files.flat_map(|path| path.ancestors().skip(1)).collect();
        for folder in folders {
            if Stamp::of(folder).is_some_and(|stamp| stamp.was_moved_after(self.started)) {
                disturbed.push(folder.to_owned());
            }
        }
        disturbed.retain(|path| !self.suspects.contains(path));
        disturbed
    }
}

impl Drop for Job {
    /// The old job ends before a new one starts, so that the two never share the cores. But no
    /// verdict waits for a check that the user did not ask for.
    fn drop(&mut self) {
        self.cancel.cancel();
        if self.task != Task::CheckUnasked
            && let Some(thread) = self.thread.take()
        {
            let _ = thread.join();
        }
    }
}

impl JobSpec {
    fn run(&self, context: Context) {
        let outcome = match self.task {
            Task::Judge => {
                let options = TestOptions {
                    with_draft: true,
                    focus: self.focus.as_deref(),
                    explaining: Explaining {
                        finds_cause: self.explains,
                        draws: self.visualize,
                    },
                    ..TestOptions::default()
                };
                engine::test(context, &self.found, options).map_err(Into::into)
            }
            Task::Stress => {
                let options = StressOptions {
                    explains: self.visualize,
                    ..StressOptions::default()
                };
                engine::stress(context, &self.found, options)
            }
            Task::Check => engine::check(context, &self.found, CheckOptions::default()),
            Task::CheckUnasked => engine::check_unasked(context, &self.found),
            Task::Bundle => {
                let options = BundleOptions {
                    copy: true,
                    ..BundleOptions::default()
                };
                engine::bundle(context, &self.found, options).map(|(_, status)| status)
            }
        };
        if let Err(error) = outcome
            && !is_cancelled(&error)
        {
            context.emit(Event::error(&error));
        }
        if !context.cancel.is_cancelled() {
            engine::describe_problems(context, &self.undescribed);
            context.cache().trim();
        }
    }
}
