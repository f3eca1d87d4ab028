//! What each key does.

use anyhow::{Context as _, Result, bail, ensure};

use super::index::{Name, name_of};
use super::job::Task;
use super::keys;
use super::message::Key;
use super::session::Session;
use crate::config::set_key;
use crate::engine::{self, Context, InputFormat};
use crate::format::allows_many_answers;
use crate::model::{Answers, Event};
use crate::problem::{Problem, Role, select};
use crate::process::interruption;
use crate::report::Redraw;
use crate::text::shown;

impl Session<'_> {
    /// Does what `key` asks for.
    pub fn press(&mut self, key: Key) {
        let outcome = self.try_press(key);
        self.show_if_error(outcome);
    }

    /// Shows why a key could not do its work.
    pub fn show_if_error(&self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.show(Event::error(&error));
        }
    }

    fn try_press(&mut self, key: Key) -> Result<()> {
        let names = self.index.names();
        let current = self.current.as_ref();
        let place = names.iter().position(|name| Some(name) == current);
        let this = place.unwrap_or(0);
        let next = place.map_or(0, |place| place + 1);
        let previous = (this + names.len()).saturating_sub(1);
        let at = |place: usize| names.iter().cycle().nth(place).cloned();
        match key {
            Key::Rerun => {
                self.focus = None;
                self.replace_tasks(Task::Judge, at(this));
            }
            Key::Stress => {
                self.forget_paste('s')?;
                self.replace_tasks(Task::Stress, at(this));
            }
            Key::Check => {
                self.forget_paste('x')?;
                self.replace_tasks(Task::Check, at(this));
            }
            Key::Bundle => self.replace_tasks(Task::Bundle, at(this)),
            Key::Next => self.replace_tasks(Task::Judge, at(next)),
            Key::Previous => self.replace_tasks(Task::Judge, at(previous)),
            Key::All => self.replace_tasks(Task::Judge, names),
            Key::Expand => {
                self.reporter.redraw(Redraw::Expand);
                self.show_footer_if_idle();
            }
            Key::Help => self.show(Event::Note(keys::help())),
            Key::Debug => self.debug()?,
            Key::TakeHint => self.take_hint()?,
            Key::ManyAnswers => self.allow_many_answers()?,
            Key::SaveFormat => self.save_format()?,
            Key::Accept => self.accept_shown()?,
            Key::Jump | Key::Paste | Key::TypeCase | Key::Quit => {}
        }
        Ok(())
    }

    /// Goes to the problem that `name` means on the command line.
    pub fn jump(&mut self, name: String) {
        match select(&self.watched.workspace, &[name]) {
            Ok(found) => self.replace_tasks(Task::Judge, found.first().map(name_of)),
            Err(error) => self.show(Event::error(&error)),
        }
    }

    /// Shows the format that `text` gives for the current problem.
    pub fn paste(&mut self, text: &str) {
        self.pasted = None;
        let outcome = self.try_paste(text);
        self.show_if_error(outcome);
    }

    fn try_paste(&mut self, text: &str) -> Result<()> {
        let (name, problem) = self.current_problem()?;
        let reading = engine::Reading::of_paste(&problem, text.as_bytes())?;
        let format = InputFormat::read_from(&problem, &reading, &interruption())?;
        self.reporter.report(Event::Guess {
            format: format.format.text.clone(),
            message: format.guess_note(&problem, "press w to save it"),
        });
        for note in &format.notes {
            self.reporter.report(Event::Note(note.clone()));
        }
        if problem.may_have_many_answers() && allows_many_answers(text) {
            let note = "the text seems to allow several answers; if so, press m";
            self.reporter.report(Event::Note(note.to_owned()));
        }
        self.pasted = Some((name, format));
        self.is_warned_of_paste = false;
        Ok(())
    }

    /// The change to the file starts the next run.
    fn save_format(&mut self) -> Result<()> {
        let (name, problem) = self.current_problem()?;
        let pasted = self.pasted.take_if(|(owner, _)| *owner == name);
        let (_, format) =
            pasted.context("there is no format to save; press l, and paste the statement first")?;
        self.reporter.report(Event::Saved(format.save(&problem)?));
        Ok(())
    }

    /// An error the first time, if a pasted format is about to be ignored by this `key`.
    fn forget_paste(&mut self, key: char) -> Result<()> {
        if let Some((owner, _)) = &self.pasted
            && self.current.as_ref() == Some(owner)
            && !self.is_warned_of_paste
        {
            self.is_warned_of_paste = true;
            bail!(
                "the pasted format is not saved; press w and then {key} to use it, or {key} to go \
                 on without it"
            );
        }
        self.pasted = None;
        Ok(())
    }

    /// The problem that the keys act on.
    pub fn current_problem(&self) -> Result<(Name, Problem)> {
        let name = self
            .current
            .clone()
            .context("no problem is chosen; save a solution, or press n to go to one")?;
        let found = self.found(&name).context("the problem is gone")?;
        Ok((name, found.load(&self.watched.workspace)?))
    }

    fn replace_tasks(&mut self, task: Task, names: impl IntoIterator<Item = Name>) {
        self.job = None;
        self.queue.clear();
        self.schedule(names.into_iter().map(|name| (task, name)).collect());
    }

    /// The job in progress continues.
    fn show(&self, event: Event) {
        self.reporter.report(event);
        self.show_footer_if_idle();
    }

    fn show_footer_if_idle(&self) {
        if self.job.is_none() {
            self.show_footer();
        }
    }

    /// The change to the file starts the next run.
    fn take_hint(&self) -> Result<()> {
        let hint = self
            .shown
            .as_ref()
            .and_then(|shown| shown.hint.as_ref())
            .context("there is no hint for this result, so no setting was added")?;
        set_key(&hint.file, hint.key, hint.value)
    }

    /// The change to the file starts the next run.
    fn allow_many_answers(&self) -> Result<()> {
        let (_, problem) = self.current_problem()?;
        let path = problem.settings_file();
        let file = shown(&path);
        ensure!(
            problem.answers != Some(Answers::Many),
            "{file} has `answers = \"many\"` already; to undo that, remove the line"
        );
        ensure!(
            !problem.has_helper(Role::Checker) && !problem.interactive,
            "the checker or the interactor of {} says what is right, so nothing was changed",
            problem.id
        );
        set_key(&path, "answers", "\"many\"")?;
        let note = format!("wrote `answers = \"many\"` to {file}");
        self.reporter.report(Event::Saved(note));
        Ok(())
    }

    fn debug(&mut self) -> Result<()> {
        let name = self
            .current
            .clone()
            .context("there is no problem to debug")?;
        let found = self.found(&name).context("the problem is gone")?;
        let shown = self.shown.as_ref().map(|shown| shown.name.as_str());
        let case = self.checked_case.as_deref().or(shown);
        self.job = None;
        let cancel = interruption();
        let context = Context {
            emit: &|event| self.reporter.report(event),
            announce: &|activity| self.reporter.announce(&activity),
            ..Context::new(&self.watched.workspace, &self.background, &cancel)
        };
        let outcome = engine::debug(context, &found, case, || self.reporter.finish());
        self.reporter.finish();
        outcome?;
        self.replace_tasks(Task::Judge, [name]);
        Ok(())
    }
}
