//! Loads a problem: the workspace's settings, then the layout's, then `problem.toml`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};

use super::answers::choose_answers;
use super::definition::{Case, PassRule, Passes, Problem};
use super::folder::{Folder, PROBLEM_FILE};
use super::found::Found;
use super::layouts::competitest::InputName;
use super::layouts::{self, Package, atcoder_tools};
use super::pairing::{CaseFiles, Pairing};
use super::role::{HelperName, Role, is_named_solution};
use super::sources::program_at;
use crate::config::{Scope, SettingsFile, Workspace};
use crate::files::{expand_home, extension, normalize, stem};
use crate::language::not_set_up;
use crate::model::{Answers, Data, Mode, Source};
use crate::text::{cleaned, list, shown};

impl Found {
    /// Reads the problem.
    pub fn load(&self, workspace: &Workspace) -> Result<Problem> {
        let pairing = &*self.pairing;
        if let Some(Package::Refused(cause)) = &pairing.package {
            bail!("{cause}");
        }
        let mut problem = Problem {
            id: self.id.clone(),
            target: self.target(workspace),
            folder: self.folder.clone(),
            stem: pairing.stem.clone(),
            distant_cases: distant_cases_folder(pairing, workspace),
            settings: workspace.settings.clone(),
            descriptions: pairing.descriptions(),
            ..Problem::default()
        };
        // These are read first for their languages, and applied last to override the layout.
        let own_settings = read_own_settings(pairing, &mut problem)?;
        add_solutions(pairing, &mut problem);
        add_helpers(pairing, &mut problem);
        read_layouts(pairing, &mut problem)?;
        for file in &own_settings {
            apply_own_settings(file, &mut problem)?;
        }
        configure_languages(&mut problem);
        attach_included_files(&mut problem);
        make_interactive_if_needed(pairing, &mut problem);
        problem.order_cases();
        note_transcripts(pairing, &mut problem);

        let is_from_tool = pairing.package.is_some() || !pairing.data.is_empty();
        problem.states_streams = is_from_tool || (problem.url.is_some() && problem.title.is_some());
        let is_recognised = is_from_tool || !own_settings.is_empty() || has_competitest(pairing);
        let has_answers = problem.cases.iter().any(|case| case.answer.is_some());
        problem.is_stray = !self.is_asked_for(workspace)? && !is_recognised && !has_answers;
        Ok(problem)
    }

    /// Whether the user has shown that they mean this folder.
    fn is_asked_for(&self, workspace: &Workspace) -> Result<bool> {
        Ok(self.is_named
            || workspace.is_declared()
            || Workspace::current_folder()?.starts_with(&self.folder))
    }
}

fn has_competitest(pairing: &Pairing) -> bool {
    let mut inputs = pairing.cases.iter().map(|case| &case.input);
    inputs.any(|input| InputName::of(input).is_some())
}

fn read_own_settings(pairing: &Pairing, problem: &mut Problem) -> Result<Vec<SettingsFile>> {
    let languages = &mut problem.settings.languages;
    let mut files = Vec::new();
    for path in &pairing.settings {
        if extension(path) == "toml" {
            files.push(SettingsFile::read(path, Scope::Problem, languages)?);
        }
    }
    Ok(files)
}

fn source(pairing: &Pairing, path: &Path) -> Source {
    Source {
        neighbours: pairing.neighbours.clone(),
        ..Source::file(path.to_owned())
    }
}

fn add_solutions(pairing: &Pairing, problem: &mut Problem) {
    for path in &pairing.solutions {
        if problem.settings.languages.of(path).is_some() {
            problem.solutions.push(source(pairing, path));
        } else if problem.obstacle.is_none() {
            problem.obstacle = not_set_up(path);
        }
    }
    problem.has_default = pairing.default.is_some() || problem.solutions.len() == 1;
}

/// In a folder of several problems, `A_brute.cpp` takes the place of `brute.cpp`.
fn add_helpers(pairing: &Pairing, problem: &mut Problem) {
    let names = || pairing.helpers.iter().flat_map(|path| HelperName::of(path));
    let has_own = |role: Role| names().any(|name| name.role == role && name.owner.is_some());
    for path in &pairing.helpers {
        if let Some(name) = HelperName::of(path)
            && (name.owner.is_some() || !has_own(name.role))
        {
            problem.helpers.push((name.role, source(pairing, path)));
        }
    }
}

fn read_layouts(pairing: &Pairing, problem: &mut Problem) -> Result<()> {
    if let Some(Package::Known(layout)) = pairing.package {
        (layout.read)(&Folder::read(&pairing.folder)?, problem)?;
        // A package with several right answers has a checker.
        problem.answers = Some(Answers::One);
    }
    for path in &pairing.data {
        if let Some(layout) = layouts::of_file(path) {
            (layout.read)(path, problem)?;
        }
    }
    for path in &pairing.settings {
        if extension(path) == "json"
            && let Some(metadata) = atcoder_tools::Metadata::read(path)
        {
            metadata.apply(problem);
        }
    }
    for (files, answer) in pairing.cases.iter().zip(choose_answers(pairing, problem)) {
        add_case(files, answer, problem);
    }
    drop_answered_copies(problem);
    Ok(())
}

/// Another tool's file is never written, so `accept` saves such a case anew. That replaces it.
fn drop_answered_copies(problem: &mut Problem) {
    for index in (0..problem.cases.len()).rev() {
        let case = &problem.cases[index];
        if let (Data::Bytes(input), None) = (&case.input, &case.answer) {
            let input = cleaned(input);
            let mut saved = problem.cases.iter().filter(|it| it.files().count() == 2);
            if saved.any(|other| other.has_input(&input)) {
                problem.cases.remove(index);
            }
        }
    }
}

fn add_case(files: &CaseFiles, answer: Option<PathBuf>, problem: &mut Problem) {
    if !files.input.is_file() {
        problem.warnings.push(format!(
            "{} is a dangling link or not a regular file, so it is not a case",
            shown(&files.input)
        ));
        return;
    }
    let mut name = files.name.clone();
    let mut stems = problem.solutions.iter().map(|source| stem(&source.path));
    if let Some(competitest) = InputName::of(&files.input)
        && stems.any(|stem| stem == competitest.owner)
    {
        name = competitest.number;
        problem.settings.compare_as(Mode::Tokens);
    }
    let input = Data::File(files.input.clone());
    let answer = answer.map(Data::File);
    problem.cases.push(Case::new(name, input, answer));
}

/// Where its cases are kept away from it, new ones go there too.
fn distant_cases_folder(pairing: &Pairing, workspace: &Workspace) -> Option<PathBuf> {
    if pairing.has_cases() || pairing.package.is_some() {
        return pairing.cases.iter().find_map(|case| case.folder.clone());
    }
    let pattern = workspace.cases.as_ref()?;
    let source = pairing.solutions.first()?;
    let has_own_stem = !is_named_solution(source);
    pattern.folder_for(
        source,
        &workspace.problems,
        has_own_stem,
        pairing.stem.is_none(),
    )
}

fn apply_own_settings(file: &SettingsFile, problem: &mut Problem) -> Result<()> {
    problem.settings.apply(file);
    problem.format = file.format.clone().or(problem.format.take());
    problem.title = file.title.clone().or(problem.title.take());
    problem.url = file.url.clone().or(problem.url.take());
    problem.interactive = file.interactive.unwrap_or(problem.interactive);
    problem.answers = file.answers.or(problem.answers);
    if let Some(count) = file.passes {
        set_passes(count, problem)?;
    }
    if file.time_limit.is_some() {
        problem.calibration = None;
        for case in &mut problem.cases {
            case.time_limit = None;
        }
    }
    for case in &mut problem.cases {
        case.comparison = case.comparison.map(|comparison| file.adjust(comparison));
    }
    match &file.solution {
        Some(name) => choose_solution(name, problem),
        None => Ok(()),
    }
}

/// Applies the `passes` key. Fewer passes than a package has could give a false pass.
fn set_passes(count: u32, problem: &mut Problem) -> Result<()> {
    match problem.passes {
        Some(own) if own.rule != PassRule::Helper => ensure!(
            own.count == count,
            "{}: the package has {} passes; remove `passes`",
            shown(&problem.settings_file()),
            own.count
        ),
        _ if count == 1 => problem.passes = None,
        _ => {
            let rule = PassRule::Helper;
            problem.passes = Some(Passes { count, rule });
        }
    }
    Ok(())
}

/// Applies the `solution` key.
fn choose_solution(name: &str, problem: &mut Problem) -> Result<()> {
    let path = normalize(&problem.folder.join(expand_home(name)));
    // In a folder of several problems, the key is about the one with that stem.
    if problem.stem.as_ref().is_some_and(|own| *own != stem(&path)) {
        return Ok(());
    }
    let setting = format!("{}: `solution`", shown(&problem.folder.join(PROBLEM_FILE)));
    ensure!(
        path.exists(),
        "{setting} names {name}, which does not exist; correct the name"
    );
    let source = program_at(&path, &problem.settings.languages, None).context(setting)?;
    problem.solutions.retain(|other| other.path != source.path);
    problem.solutions.insert(0, source);
    problem.has_default = true;
    Ok(())
}

/// Adapts the languages to the problem's site, and to the package that its solution is in.
fn configure_languages(problem: &mut Problem) {
    let languages = &mut problem.settings.languages;
    languages.use_site(problem.settings.site.as_deref(), problem.url.as_deref());
    if let Some(name) = &problem.settings.main_class {
        languages.require_class(name);
    }
    let mut solutions = problem.solutions.iter();
    if let Some(package) = solutions.find_map(|source| languages.package_of(source)) {
        let manifests = languages.use_package(&package);
        problem.descriptions.extend(manifests);
    }
}

fn attach_included_files(problem: &mut Problem) {
    for source in std::mem::take(&mut problem.solutions) {
        problem.solutions.push(problem.with_package_files(source));
    }
    for included in problem.included.values() {
        problem.descriptions.extend(included.paths().cloned());
    }
}

/// An interactor makes a problem interactive. Most create their own test, so they need no case.
fn make_interactive_if_needed(pairing: &Pairing, problem: &mut Problem) {
    if !problem.has_helper(Role::Interactor) {
        return;
    }
    problem.interactive = true;
    if problem.cases.is_empty() && pairing.package.is_none() {
        let case = Case::new("dialogue".to_owned(), Data::Bytes(Vec::new()), None);
        problem.cases.push(case);
    }
}

/// A site's sample of an interactive problem is what both sides say, and not what the interactor is
/// given. It stays a case, since the user may have corrected it.
fn note_transcripts(pairing: &Pairing, problem: &mut Problem) {
    if !problem.interactive || problem.url.is_none() || pairing.package.is_some() {
        return;
    }
    let is_sample = |case: &&Case| {
        case.answer.is_some()
            && (case.name.starts_with("sample") || matches!(case.input, Data::Bytes(_)))
    };
    let samples = problem.cases.iter().filter(is_sample);
    let names = list(samples.map(|case| &case.name));
    if !names.is_empty() {
        problem.case_notes.push(format!(
            "a site's sample is a transcript, but an interactor gets it as its input; delete \
             {names}, unless you have put a real input there"
        ));
    }
}
