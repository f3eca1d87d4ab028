//! What each key does.

use anyhow::{Context as _, Result};

use super::index::{Name, name_of};
use super::job::Task;
use super::keys;
use super::message::Key;
use super::session::Session;
use crate::commands::driver::with_context;
use crate::config::set_key;
use crate::engine;
use crate::model::Event;
use crate::problem::select;
use crate::report::{Redraw, Reporter};

impl Session<'_> {
    /// Does what `key` asks for.
    pub(super) fn press(&mut self, key: Key) {
        let names: Vec<Name> = self
            .index
            .all()
            .iter()
            .map(|tracked| name_of(&tracked.found))
            .collect();
        let place = names
            .iter()
            .position(|name| Some(name) == self.current.as_ref());
        let one = |place: usize| Vec::from_iter(names.iter().cycle().nth(place).cloned());
        let outcome = match key {
            Key::Rerun => return self.go(Task::Judge, one(place.unwrap_or(0))),
            Key::Stress => return self.go(Task::Stress, one(place.unwrap_or(0))),
            Key::Bundle => return self.go(Task::Bundle, one(place.unwrap_or(0))),
            Key::Next => return self.go(Task::Judge, one(place.map_or(0, |place| place + 1))),
            Key::Previous => {
                return self.go(
                    Task::Judge,
                    one((place.unwrap_or(0) + names.len()).saturating_sub(1)),
                );
            }
            Key::All => return self.go(Task::Judge, names),
            Key::Expand => return self.show(|reporter| reporter.redraw(Redraw::Expand)),
            Key::Help => return self.show(|reporter| reporter.report(Event::Note(keys::help()))),
            Key::Debug => self.debug(),
            Key::TakeHint => self.take_hint(),
            Key::Jump | Key::Quit => Ok(()),
        };
        self.complain(outcome);
    }

    /// Goes to the problem that `name` means on the command line.
    pub(super) fn jump(&mut self, name: String) {
        let found = select(&self.watched.workspace, &[name]);
        let outcome =
            found.map(|found| self.go(Task::Judge, found.iter().take(1).map(name_of).collect()));
        self.complain(outcome);
    }

    fn go(&mut self, task: Task, names: Vec<Name>) {
        self.job = None;
        self.queue.clear();
        self.schedule(names.into_iter().map(|name| (task, name)).collect());
    }

    /// Shows something without disturbing the job in progress.
    fn show(&self, show: impl FnOnce(&Reporter)) {
        show(self.reporter);
        if self.job.is_none() {
            self.wait();
        }
    }

    fn complain(&self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.show(|reporter| reporter.report(Event::Error(format!("{error:#}"))));
        }
    }

    /// The change to the file starts the next run.
    fn take_hint(&self) -> Result<()> {
        let hint = self
            .shown
            .as_ref()
            .and_then(|shown| shown.hint.as_ref())
            .context("no setting would make the failure shown pass")?;
        set_key(&hint.file, hint.key, hint.value)
    }

    fn debug(&mut self) -> Result<()> {
        let name = self
            .current
            .clone()
            .context("there is no problem to debug")?;
        let (found, case) = (
            self.found(&name).context("the problem is gone")?,
            self.shown.as_ref().map(|shown| shown.name.clone()),
        );
        self.job = None;
        with_context(&self.watched.workspace, self.reporter, None, |context| {
            engine::debug(context, &found, case.as_deref(), || self.reporter.finish())
        })?;
        self.go(Task::Judge, vec![name]);
        Ok(())
    }
}
