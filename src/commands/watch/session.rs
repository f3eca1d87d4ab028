//! The event loop.

use std::collections::{BTreeSet, VecDeque};
use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Instant;

use anyhow::Result;

use super::debounce::Debounce;
use super::folders::Folders;
use super::index::{Changes, Index, Name, name_of};
use super::job::{Job, JobSpec, Task};
use super::keys;
use super::message::{Change, Key, Message, Update};
use super::workspace::WatchedWorkspace;
use crate::cli::Watch;
use crate::files::{Fingerprint, is_litter};
use crate::language::Background;
use crate::listener::Listener;
use crate::model::{Cancel, CaseReport, Event, Profile, Status};
use crate::problem::{CPH_FOLDER, Found, find_root, is_searched, no_problems};
use crate::process::{self, KeyMode, Priority};
use crate::report::{Redraw, Reporter, View};
use crate::text::{list, natural, shown};

/// Runs until the user quits.
pub fn watch(arguments: Watch) -> Result<Status> {
    let listener = arguments
        .listen
        .then(|| Listener::bind(arguments.port))
        .transpose()?;
    let (interruption, key_mode) = (&process::interruption(), KeyMode::enter());
    let reporter = &Reporter::new(
        View::Watch {
            has_keys: key_mode.is_some(),
        },
        arguments.output.json,
    );
    let (sender, messages) = mpsc::channel();
    let mut watched = WatchedWorkspace::find(arguments.problem)?;
    // A background job that reads its terminal is stopped.
    if key_mode.is_some() || !std::io::stdin().is_terminal() {
        keys::read_in_background(sender.clone());
    }
    let news = sender.clone();
    let server =
        listener.map(|listener| listener.serve(move |event| drop(news.send(Message::News(event)))));
    let (interrupted, alarm) = (interruption.clone(), sender.clone());
    thread::spawn(move || {
        interrupted.wait();
        let _ = alarm.send(Message::Interrupted);
    });
    let mut last_judged = None;
    loop {
        let mut session = Session {
            folders: Folders::new(
                watched.workspace.root.clone(),
                sender.clone(),
                arguments.poll,
            ),
            watched,
            background: Arc::new(Background::new(Priority::Idle, interruption)),
            sender: sender.clone(),
            reporter,
            interruption,
            visualize: !arguments.output.json,
            index: Index::default(),
            pending: Debounce::default(),
            queue: VecDeque::new(),
            job: None,
            current: None,
            undescribed: BTreeSet::new(),
            suspects: Vec::new(),
            shown: None,
            has_judged: false,
        };
        session.rescan_all();
        if session.serve(&messages).is_break() {
            break;
        }
        last_judged = session.current.take().map(|(_, id)| id).or(last_judged);
        watched = WatchedWorkspace::find(last_judged.clone())
            .or_else(|_| WatchedWorkspace::find(None))?;
    }
    server.inspect(|server| server.close());
    interruption.check()?;
    Ok(Status::Success)
}

/// All that `watch` knows.
pub struct Session<'a> {
    pub watched: WatchedWorkspace,
    pub reporter: &'a Reporter,
    interruption: &'a Cancel,
    visualize: bool,
    sender: Sender<Message>,
    folders: Folders,
    pub index: Index,
    pending: Debounce,
    pub queue: VecDeque<(Task, Name)>,
    pub job: Option<Job>,
    has_judged: bool,
    /// For the next job.
    suspects: Vec<PathBuf>,
    background: Arc<Background>,
    /// The problem last judged, which the keys act on.
    pub current: Option<Name>,
    undescribed: BTreeSet<Name>,
    /// Of the last run's failures, the one that is shown in full.
    pub shown: Option<CaseReport>,
}

impl Session<'_> {
    /// Ends with `Continue` if the workspace has moved, and must be found again.
    fn serve(&mut self, messages: &Receiver<Message>) -> ControlFlow<()> {
        /// A flood of hints must not keep the due ones waiting.
        const MESSAGES_AT_ONCE: usize = 1000;
        loop {
            let first = match self.pending.next_due() {
                Some(due) => messages
                    .recv_timeout(due.saturating_duration_since(Instant::now()))
                    .ok(),
                None => messages.recv().ok(),
            };
            for message in first
                .into_iter()
                .chain(messages.try_iter().take(MESSAGES_AT_ONCE))
            {
                match message {
                    Message::Interrupted | Message::Key(Key::Quit, _) => {
                        return ControlFlow::Break(());
                    }
                    Message::Key(key, _done) => self.press(key),
                    Message::Typing(typed) => self.reporter.redraw(Redraw::Prompt(typed)),
                    Message::Jump(name) => self.jump(name),
                    Message::Hint(path, change) => {
                        for name in self.folders.names_of(&path) {
                            self.note(name, change);
                        }
                    }
                    Message::Overflow => self.note_everything(),
                    // Saving it is a change that cancels its own job.
                    Message::News(event)
                    | Message::Job(_, Update::Event(event @ Event::Counterexample(..))) => {
                        self.reporter.report(event)
                    }
                    Message::Job(number, update) => {
                        match (self.job.as_mut().filter(|job| job.number == number), update) {
                            (Some(job), Update::Read(inputs)) => job.inputs.absorb(&inputs),
                            (Some(job), update) => job.held.push_back(update),
                            (None, _) => {}
                        }
                    }
                }
            }
            // Our current folder has moved with it.
            let root = &self.watched.workspace.root;
            if !root.exists() && find_root().is_ok_and(|found| found != *root) {
                return ControlFlow::Continue(());
            }
            let due = self.pending.take_due(Instant::now());
            if !due.is_empty() {
                self.look_at(&due);
            }
            self.release();
        }
    }

    /// At the start, and whenever `judge.toml` has changed.
    fn rescan_all(&mut self) {
        self.folders.follow_file(&self.watched.path());
        let workspace = &self.watched.workspace;
        self.folders.follow_file(&workspace.problems);
        self.folders.follow_tree(&workspace.problems);
        self.index.rebuild(workspace);
        for (name, solution) in self.watched.solutions.drain(..) {
            self.index.choose(name, solution);
        }
        let all = self.index.all();
        self.undescribed = all.iter().map(|tracked| name_of(&tracked.found)).collect();

        let preferred = self.watched.preferred();
        let last_judged = all
            .iter()
            .find(|tracked| Some(&name_of(&tracked.found)) == self.current.as_ref());
        let edited_last = all.iter().rev().max_by_key(|tracked| {
            (
                preferred.contains(&name_of(&tracked.found)),
                tracked.files.last_modified(),
            )
        });
        let first = last_judged
            .or(edited_last)
            .map(|tracked| (Task::Judge, name_of(&tracked.found)));
        self.schedule(Vec::from_iter(first));
    }

    /// For when hints were lost.
    fn note_everything(&mut self) {
        let mut paths = vec![self.watched.path(), self.watched.workspace.problems.clone()];
        paths.extend(self.index.inputs_at(Path::new("/")).map(Path::to_owned));
        for path in paths {
            self.note(path, Change::Unknown);
        }
    }

    fn note(&mut self, path: PathBuf, change: Change) {
        if self
            .job
            .as_ref()
            .is_some_and(|job| job.suspects.contains(&path))
        {
            return;
        }
        let problems = self.watched.workspace.problems.clone();
        let is_known = path == self.watched.path() || self.index.knows(&path);
        let is_visible = path.strip_prefix(&problems).is_ok_and(|inside| {
            inside
                .iter()
                .all(|part| part == CPH_FOLDER || !is_litter(&part.to_string_lossy()))
        });
        if problems.starts_with(&path) {
            self.folders.follow_file(&problems);
            self.folders.follow_tree(&problems);
        } else if is_visible
            && (self.folders.is_watched(&path) || path.is_symlink() || path.is_dir())
        {
            if is_searched(&path) || path.ends_with(CPH_FOLDER) {
                self.folders.follow_tree(&path);
            }
        } else if !is_known && !is_visible {
            return;
        }
        if !path.is_file() || path.is_symlink() {
            for input in self.index.inputs_at(&path) {
                self.folders.follow_file(input);
            }
        }
        let group = self
            .index
            .around(&path)
            .next()
            .map_or(path.clone(), |tracked| tracked.found.folder.clone());
        self.pending
            .add(&group, path, change, is_known, Instant::now());
    }

    fn look_at(&mut self, paths: &[PathBuf]) {
        let Changes {
            mut changed,
            removed,
        } = self.index.rescan(&self.watched.workspace, paths);
        let has_new_settings = paths.contains(&self.watched.path()) && self.watched.reload();
        let unfinished = self
            .job
            .as_ref()
            .filter(|job| job.task == Task::Judge && !job.has_verdict);
        let touched = unfinished.filter(|job| {
            paths.iter().any(|path| job.rests_on(path)) && !job.disturbed().is_empty()
        });
        if let Some(job) = touched
            && let Some(tracked) = self.index.get(&job.name)
            && job
                .disturbed()
                .iter()
                .all(|path| tracked.exposed.contains(path))
        {
            self.suspects = tracked.exposed.clone();
        }
        changed.extend(
            touched
                .map(|job| job.name.clone())
                .filter(|name| !changed.contains(name) && !removed.contains(name)),
        );
        for (_, id) in &changed {
            log::info!(
                "{id}: judging again, since {} changed",
                list(paths.iter().map(|path| shown(path)))
            );
        }
        self.pass_over_blanks(&mut changed);
        changed.sort_by_key(|name| Some(name) != self.current.as_ref());
        self.undescribed.extend(changed.iter().cloned());
        let tasks: Vec<(Task, Name)> = changed
            .into_iter()
            .map(|name| (Task::Judge, name))
            .collect();

        if has_new_settings {
            log::info!("judging again, since the settings changed");
            self.queue.extend(tasks);
            self.rescan_all();
        } else if !tasks.is_empty() {
            self.schedule(tasks);
        } else if let Some((_, id)) = self.current.take_if(|current| removed.contains(current)) {
            let was_running = self.job.take().is_some();
            self.reporter.redraw(Redraw::Restart);
            self.reporter.report(Event::Note(format!("{id} is gone")));
            if was_running {
                self.advance()
            } else {
                self.wait()
            }
        }
    }

    /// Of the problems of a contest that has just arrived, only the first comes into focus.
    fn pass_over_blanks(&self, changed: &mut Vec<Name>) {
        let is_blank = |name: &Name| self.index.is_blank(&self.watched.workspace, name);
        let blanks: Vec<Name> = changed
            .iter()
            .chain(&self.current)
            .filter(|name| !changed.is_empty() && is_blank(name))
            .cloned()
            .collect();
        let is_later = |name: &Name| {
            blanks.iter().any(|other| {
                other.0.parent() == name.0.parent() && natural(&other.1, &name.1).is_lt()
            })
        };
        changed.retain(|name| !(blanks.contains(name) && is_later(name)));
    }

    /// Starts on `tasks` at once. What they interrupt is done after them.
    pub(super) fn schedule(&mut self, tasks: Vec<(Task, Name)>) {
        let interrupted = self
            .job
            .take()
            .filter(|job| job.task == Task::Judge && !job.has_verdict);
        let all = tasks
            .into_iter()
            .chain(interrupted.map(|job| (job.task, job.name.clone())))
            .chain(self.queue.drain(..));
        let mut seen = BTreeSet::new();
        self.queue = all.filter(|(_, name)| seen.insert(name.clone())).collect();
        self.reporter.redraw(Redraw::Restart);
        self.advance();
    }

    /// Starts the next task, or says that there is none.
    fn advance(&mut self) {
        if let Some(error) = &self.watched.error {
            self.current = self
                .queue
                .pop_front()
                .map(|(_, name)| name)
                .filter(|_| self.has_judged)
                .or(self.current.take());
            self.queue.clear();
            self.reporter.report(Event::Error(error.clone()));
        } else if self.index.verdicts().is_empty() {
            self.reporter.report(Event::Warning(format!(
                "{:#}",
                no_problems(&self.watched.workspace)
            )));
        }
        while let Some((task, name)) = self.queue.pop_front() {
            if self.start(task, name).is_some() {
                return;
            }
        }
        self.wait();
        self.reporter.report(Event::Idle);
    }

    /// The problem, with the solution that the user is working on.
    pub(super) fn found(&mut self, name: &Name) -> Option<Found> {
        let (solution, is_named) = (self.index.solution(name), self.watched.is_named(name));
        Some(Found {
            solution,
            is_named,
            ..self.index.get(name)?.found.clone()
        })
    }

    fn start(&mut self, task: Task, name: Name) -> Option<()> {
        let found = self.found(&name)?;
        let tracked = self.index.get(&name)?;
        // Were the index brought up to date here, a change whose hint is on its way would be missed.
        let mut files = tracked.files.retake(tracked.files.paths());
        if files.same_content(&tracked.files) {
            tracked.files = files.clone();
        }

        files.absorb(&self.watched.fingerprint());
        self.folders.favour(&found.folder);
        // The last task of a queue describes for all, so that no verdict waits for it.
        let undescribed = self.undescribed.iter().filter(|_| self.queue.is_empty());
        let spec = JobSpec {
            task,
            found,
            workspace: self.watched.workspace.clone(),
            background: self.background.clone(),
            visualize: self.visualize,
            explains: self.queue.is_empty(),
            undescribed: undescribed
                .filter_map(|name| Some(self.index.get(name)?.found.clone()))
                .collect(),
        };
        let job = self.job.insert(Job::start(
            spec,
            files,
            self.interruption.child(),
            self.sender.clone(),
        ));
        job.suspects = std::mem::take(&mut self.suspects);
        (self.current, self.has_judged, self.shown) = (Some(name), true, None);
        Some(())
    }

    /// Passes on the job's events, unless they may be about files that are no longer there.
    fn release(&mut self) {
        while let Some(job) = self.job.as_mut().filter(|job| !job.held.is_empty()) {
            let must_be_fresh = job.task == Task::Judge && !job.has_verdict;
            if must_be_fresh && self.pending.paths().any(|path| job.rests_on(path)) {
                return;
            }
            if let Some(Update::Event(event @ (Event::Build { .. } | Event::Result { .. }))) =
                job.held.front().filter(|_| must_be_fresh)
            {
                // Watching comes before checking, so that no change falls between the two.
                let inputs = job.inputs.clone();
                for path in inputs.paths() {
                    let is_covered = path
                        .parent()
                        .is_some_and(|folder| self.folders.is_watched(folder));
                    if !is_covered || path.is_symlink() {
                        self.folders.follow_file(path);
                    }
                }
                self.index.set_inputs(&job.name, inputs);
                let disturbed = match event {
                    Event::Result { .. } => job.disturbed(),
                    _ => Vec::new(),
                };
                if !disturbed.is_empty() {
                    for path in disturbed {
                        self.pending
                            .add(&job.name.0, path, Change::Unknown, true, Instant::now());
                    }
                    return;
                }
            }
            match job.held.pop_front() {
                Some(Update::Activity(activity)) => self.reporter.announce(&activity),
                Some(Update::Event(event)) => {
                    if let Event::Case { subject, report } = &event
                        && subject.profile == Profile::Judge
                        && report.verdict.is_failure()
                        && self
                            .shown
                            .as_ref()
                            .is_none_or(|shown| report.reading_order() < shown.reading_order())
                    {
                        self.shown = Some(*report.clone());
                    }
                    if let Event::Result { subject, summary } = &event
                        && subject.profile == Profile::Judge
                    {
                        job.has_verdict = true;
                        if let Some(tracked) = self.index.get(&job.name) {
                            tracked.verdict = Some(summary.verdict);
                        }
                    }
                    self.reporter.report(event);
                }
                _ => {
                    if !job.suspects.is_empty()
                        && let Some(tracked) = self.index.get(&job.name)
                    {
                        let mut files = Fingerprint::take(&job.suspects);
                        files.absorb(&tracked.files);
                        tracked.files = files;
                    }
                    self.job = None;
                    if self.queue.is_empty() {
                        self.undescribed.clear();
                    }
                    self.advance();
                }
            }
        }
    }

    /// Shows the footer.
    pub(super) fn wait(&self) {
        self.reporter.redraw(Redraw::Footer(self.index.verdicts()));
    }
}
