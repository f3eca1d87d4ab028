//! Turns changed files into problems to judge.

use std::path::{Path, PathBuf};

use super::index::{Changes, Name, name_of};
use super::job::Task;
use super::message::Change;
use super::session::Session;
use crate::model::Event;
use crate::report::Redraw;
use crate::text::{list, natural, shown};

impl Session<'_> {
    /// Takes a file event, which names a real path.
    pub fn note_event(&mut self, real_path: &Path, change: Change) {
        for path in self.hints.folders.names_of(real_path) {
            self.note(path, change);
        }
    }

    /// For when events were lost.
    pub fn note_everything(&mut self) {
        let mut paths = vec![self.watched.path()];
        paths.extend(self.watched.workspace.searched_folders().cloned());
        paths.extend(self.index.inputs_at(Path::new("/")).map(Path::to_owned));
        for path in paths {
            self.note(path, Change::Unknown);
        }
    }

    fn note(&mut self, path: PathBuf, change: Change) {
        if let Some(job) = &self.job
            && job.suspects.contains(&path)
        {
            return;
        }
        self.hints.add(path, change, &self.watched, &self.index);
    }

    /// Reads all the problems, and judges one: at the start, and when `judge.toml` has changed.
    pub fn rescan_all(&mut self) {
        self.hints.folders.follow_file(&self.watched.path());
        self.hints.follow_problems(&self.watched.workspace);
        self.index.rebuild(&self.watched.workspace);
        for (name, solution) in self.watched.solutions.drain(..) {
            self.index.choose(name, solution);
        }
        self.undescribed = self.index.names().into_iter().collect();
        let first = self.first_problem().map(|name| (Task::Judge, name));
        self.schedule(Vec::from_iter(first));
    }

    /// The problem last judged; else the one edited last, among those that the user asked for.
    fn first_problem(&self) -> Option<Name> {
        if let Some(current) = &self.current
            && self.index.get(current).is_some()
        {
            return Some(current.clone());
        }
        let preferred = self.watched.preferred();
        // In reverse, so that the first problem wins a tie.
        let newest = self.index.all().into_iter().rev().max_by_key(|tracked| {
            let is_preferred = preferred.contains(&name_of(&tracked.found));
            (is_preferred, tracked.files.last_modified())
        })?;
        Some(name_of(&newest.found))
    }

    /// Judges the problems that have changed at `paths`.
    pub fn rescan(&mut self, paths: &[PathBuf]) {
        let Changes {
            mut changed,
            removed,
        } = self.index.rescan(&self.watched.workspace, paths);
        let has_new_settings = paths.contains(&self.watched.path()) && self.watched.reload();
        if let Some(name) = self.disturbed_problem(paths)
            && !changed.contains(&name)
            && !removed.contains(&name)
        {
            changed.push(name);
        }
        for Name { id, .. } in &changed {
            let names = paths.iter().map(|path| shown(path));
            log::info!("{id}: judging again, since {} changed", list(names));
        }
        let has_changes = !changed.is_empty() || !removed.is_empty();
        self.skip_later_blanks(&mut changed);
        changed.sort_by_key(|name| Some(name) != self.current.as_ref());
        self.undescribed.extend(changed.iter().cloned());
        let tasks: Vec<_> = changed.into_iter().map(|it| (Task::Judge, it)).collect();

        if has_new_settings {
            log::info!("judging again, since the settings changed");
            self.queue.extend(tasks);
            self.rescan_all();
        } else if !tasks.is_empty() {
            self.schedule(tasks);
        } else if let Some(name) = self.current.take_if(|current| removed.contains(current)) {
            self.report_removal(&name);
        } else if has_changes && self.job.is_none() {
            self.show_interim_footer();
        }
    }

    /// The problem being judged, if a file that its job uses has changed since the job started.
    fn disturbed_problem(&mut self, paths: &[PathBuf]) -> Option<Name> {
        let job = self.job.as_ref()?;
        if !job.awaits_verdict() || !paths.iter().any(|path| job.depends_on(path)) {
            return None;
        }
        let disturbed = job.disturbed();
        if disturbed.is_empty() {
            return None;
        }
        // If the program itself writes these files, restarting for them would never end.
        if let Some(tracked) = self.index.get(&job.name)
            && disturbed.iter().all(|path| tracked.exposed.contains(path))
        {
            self.suspects = tracked.exposed.clone();
        }
        Some(job.name.clone())
    }

    /// A contest arrives as several problems that hold only a template. Only the first is judged.
    fn skip_later_blanks(&self, changed: &mut Vec<Name>) {
        if changed.is_empty() {
            return;
        }
        let mut blanks: Vec<Name> = changed.iter().chain(&self.current).cloned().collect();
        blanks.retain(|name| {
            let tracked = self.index.get(name);
            tracked.is_some_and(|tracked| tracked.is_blank(&self.watched.workspace))
        });
        let follows_a_blank = |name: &Name| {
            blanks.iter().any(|other| {
                let is_sibling = other.folder.parent() == name.folder.parent();
                is_sibling && natural(&other.id, &name.id).is_lt()
            })
        };
        changed.retain(|name| !(blanks.contains(name) && follows_a_blank(name)));
    }

    fn report_removal(&mut self, name: &Name) {
        let was_running = self.job.take().is_some();
        self.reporter.redraw(Redraw::Restart);
        self.reporter
            .report(Event::Note(format!("{} is gone", name.id)));
        if was_running {
            self.start_next();
        } else {
            self.show_footer();
        }
    }
}
