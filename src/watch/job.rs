//! One run, on a thread of its own, so that the event loop stays free to cancel it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use super::index::{Name, name_of};
use super::message::Message;
use crate::build::Builder;
use crate::config::Workspace;
use crate::engine::{self, Context};
use crate::files::Fingerprint;
use crate::model::{Event, Profile};
use crate::problem::Found;
use crate::process::{Cancel, Priority, is_cancelled, lock};
use crate::{editor, stress};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Judge,
    Stress,
}

/// All that a job's thread needs to own.
pub struct Order {
    pub task: Task,
    pub found: Found,
    pub workspace: Workspace,
    pub builder: Arc<Builder>,
    pub draws: bool,
    /// The problems that the editor's project description does not cover yet.
    pub undescribed: Vec<Found>,
}

pub struct Job {
    pub number: u64,
    pub task: Task,
    pub name: Name,
    /// Its messages, held back while a file that it rests on may be changing.
    pub held: VecDeque<Option<Event>>,
    pub has_verdict: bool,
    /// The problem's files and the settings, as they were at the start.
    files: Fingerprint,
    inputs: Arc<Mutex<Fingerprint>>,
    cancel: Cancel,
    thread: Option<JoinHandle<()>>,
}

impl Job {
    pub fn start(
        number: u64,
        order: Order,
        files: Fingerprint,
        cancel: Cancel,
        sender: Sender<Message>,
    ) -> Self {
        let (task, name) = (order.task, name_of(&order.found));
        let inputs = Arc::new(Mutex::default());
        let (shared_inputs, shared_cancel) = (inputs.clone(), cancel.clone());
        let thread = thread::spawn(move || {
            let send = |event| drop(sender.send(Message::Job(number, event)));
            let context = Context {
                workspace: &order.workspace,
                builder: &order.builder,
                jobs: engine::default_jobs(),
                cancel: &shared_cancel,
                emit: &|event| send(Some(event)),
                inputs: &shared_inputs,
                build_priority: Priority::Normal,
            };
            order.carry_out(context);
            send(None);
        });
        Self {
            number,
            task,
            name,
            held: VecDeque::new(),
            has_verdict: false,
            files,
            inputs,
            cancel,
            thread: Some(thread),
        }
    }

    pub fn inputs(&self) -> Fingerprint {
        lock(&self.inputs).clone()
    }

    pub fn rests_on(&self, path: &Path) -> bool {
        let covers = |files: &Fingerprint| {
            files.contains(path)
                || (!path.is_file() && files.paths().any(|file| file.starts_with(path)))
        };
        covers(&self.files) || covers(&lock(&self.inputs))
    }

    /// The files that it may have read half-written, or that are no longer what it read.
    pub fn disturbed(&self) -> Vec<PathBuf> {
        let inputs = self.inputs();
        let own = self
            .files
            .states()
            .filter(|(path, state)| !state.is_untouched(path));
        let read = inputs
            .states()
            .filter(|(path, state)| !state.is_current(path));
        own.chain(read).map(|(path, _)| path.to_owned()).collect()
    }
}

impl Drop for Job {
    /// The old job ends before a new one starts, so that the two never share the cores.
    fn drop(&mut self) {
        self.cancel.cancel();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Order {
    fn carry_out(&self, context: Context) {
        match self.task {
            Task::Judge => {
                let options = engine::Options {
                    with_draft: true,
                    draws: self.draws,
                    ..engine::Options::new(Profile::Judge)
                };
                let _ = engine::test(context, &self.found, options);
            }
            Task::Stress => {
                let outcome = stress::stress(context, &self.found, stress::Options::default());
                if let Some(error) = outcome.err().filter(|error| !is_cancelled(error)) {
                    (context.emit)(Event::error(&error));
                }
            }
        }
        if !context.cancel.is_cancelled() {
            editor::update(context, &self.undescribed);
            self.builder.trim(self.workspace.cache_limit);
        }
    }
}
