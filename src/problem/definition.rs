//! A problem, whatever layout it came from.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

use super::folder::{Folder, PROBLEM_FILE};
use super::role::Role;
use super::scoring::Scoring;
use super::sources::program_at;
use crate::config::Settings;
use crate::files::{children, file_name, normalize, walk};
use crate::language::Language;
use crate::model::{
    Answers, ByteSize, Comparison, Data, Included, Profile, Source, Subject, Target,
};
use crate::text::{cleaned, list, natural, read_limited, shown, suggestion};

const STATEMENTS: [&str; 11] = [
    "statement.md",
    "statement.txt",
    "statement.html",
    "statement.htm",
    "statement.tex",
    "statement.pdf",
    "README.md",
    "problem.md",
    "problem.html",
    "problem.tex",
    "problem.pdf",
];

/// A problem that has been loaded.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub id: String,
    /// How a command names it.
    pub target: Target,
    pub folder: PathBuf,
    /// Set if the folder holds several problems: the stem of this one's source.
    pub stem: Option<String>,
    pub title: Option<String>,
    pub url: Option<String>,
    /// The statements of a package, the best to show first.
    pub statements: Vec<PathBuf>,
    /// The format of its input, as the user wrote it.
    pub format: Option<String>,
    pub settings: Settings,
    /// The candidates, the likeliest first.
    pub solutions: Vec<Source>,
    /// Whether the first is the one to judge when none is named.
    pub has_default: bool,
    /// Why one of its sources is not a candidate: its language is not set up.
    pub obstacle: Option<String>,
    /// Whether a package or another tool says how a solution reads and writes.
    pub states_streams: bool,
    pub helpers: Vec<(Role, Source)>,
    /// Those of a Kattis package. Only `check` uses them.
    pub input_validators: Vec<Source>,
    /// How the checker and the interactor are called.
    pub protocol: Protocol,
    /// For the cases that have none of their own.
    pub checker_arguments: Vec<String>,
    pub interactive: bool,
    /// `None` if the solution runs once on each case.
    pub passes: Option<Passes>,
    /// `None` if neither the user nor a package has said.
    pub answers: Option<Answers>,
    pub cases: Vec<Case>,
    /// The folder of its cases, if that is in another tree.
    pub distant_cases: Option<PathBuf>,
    pub scoring: Option<Scoring>,
    /// By the name of a language. `None` is for any language that has no files of its own.
    pub included: BTreeMap<Option<String>, Included>,
    /// Each `{{name}}` in a package's programs stands for its value.
    pub constants: Vec<(String, String)>,
    /// Set if the time limit is to be measured from the jury's solutions.
    pub calibration: Option<Calibration>,
    /// The files that describe the problem, other than its sources and cases.
    pub descriptions: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// What a reader of the verdict should know about where the cases come from.
    pub case_notes: Vec<String>,
    /// Nothing says that this folder is a problem, so its programs must not be run.
    pub is_stray: bool,
}

/// A way to call a checker, and to read its reply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Cph,
}

/// How a solution runs several times on one case.
#[derive(Clone, Copy, Debug)]
pub struct Passes {
    /// By Kattis's rule, it may end sooner.
    pub count: u32,
    pub rule: PassRule,
}

/// Where the input of the next pass comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassRule {
    /// The `nextpass` helper prints it.
    Helper,
    /// The validator writes `nextpass.in`.
    Kattis,
    /// It is the interactor's output file, or else what the checker prints.
    Polygon { is_interactive: [bool; 2] },
}

/// How a time limit follows from the jury's times.
#[derive(Clone, Copy, Debug)]
pub struct Calibration {
    pub multiplier: f64,
    /// The limit is rounded up to a multiple of this.
    pub step: Duration,
    /// By how much a submission that is too slow must pass the limit. `None` in the legacy format,
    /// where only accepted submissions count.
    pub margin: Option<f64>,
}

/// An input, and how to judge the output for it.
#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    /// Its other names: those of links to it, and of its group.
    pub aliases: Vec<String>,
    pub input: Data,
    pub answer: Option<Data>,
    /// Where its package keeps the answer, whether or not that exists.
    pub answer_path: Option<PathBuf>,
    pub time_limit: Option<Duration>,
    pub comparison: Option<Comparison>,
    pub checker_arguments: Option<Vec<String>>,
    pub solution_arguments: Vec<String>,
    /// A folder whose files are put in the solution's working directory.
    pub attachments: Option<PathBuf>,
}

impl Case {
    /// A case that uses the problem's settings.
    pub fn new(name: String, input: Data, answer: Option<Data>) -> Self {
        Self {
            name,
            input,
            answer,
            answer_path: None,
            aliases: Vec::new(),
            time_limit: None,
            comparison: None,
            checker_arguments: None,
            solution_arguments: Vec::new(),
            attachments: None,
        }
    }

    /// Its name and its aliases.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.aliases.iter().chain([&self.name])
    }

    /// Whether its input, once cleaned, is `wanted`.
    pub fn has_input(&self, wanted: &[u8]) -> bool {
        match &self.input {
            Data::Bytes(bytes) => cleaned(bytes) == wanted,
            Data::File(path) => read_limited(path, ByteSize(wanted.len() as u64 * 4 + 4))
                .is_ok_and(|bytes| cleaned(&bytes) == wanted),
        }
    }

    /// Its input and its answer, where those are files.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [Some(&self.input), self.answer.as_ref()]
            .into_iter()
            .filter_map(|data| match data {
                Some(Data::File(path)) => Some(path.as_path()),
                _ => None,
            })
    }
}

impl Problem {
    /// The source to judge, if there is one.
    pub fn solution(&self) -> Result<Option<&Source>> {
        if !self.has_default
            && let [first, _, ..] = self.solutions.as_slice()
        {
            bail!(
                "{} has several possible solutions: {}; choose one with `solution = \"{}\"` in \
                 its problem.toml, or with --solution",
                shown(&self.folder),
                list(self.solutions.iter().map(|source| self.name_of(source))),
                self.name_of(first)
            );
        }
        Ok(self.solutions.first())
    }

    /// The message for a problem that has no solution.
    pub fn no_solution(&self) -> String {
        if let Some(obstacle) = &self.obstacle {
            return format!("no solution that can be run: {obstacle}");
        }
        let name = self.stem.as_deref().unwrap_or("solution");
        format!(
            "no solution; write one as {}, or with the extension of another language",
            shown(&self.folder.join(format!("{name}.rs")))
        )
    }

    /// The message for a problem that has no cases.
    pub fn no_cases(&self) -> String {
        let [input, answer] = ["1.in", "1.out"].map(|name| shown(&self.cases_folder().join(name)));
        let add = self.target.command("add");
        format!("no cases; write {input} and {answer}, or run `{add}`")
    }

    /// The program at `path`, which is looked up in the problem's folder, then the current one.
    pub fn source_at(&self, path: &Path) -> Result<Source> {
        let places = [self.folder.join(path), std::path::absolute(path)?];
        let Some(found) = places.iter().find(|place| place.exists()) else {
            bail!(
                "there is no {} in {} or in the current folder; check the path",
                path.display(),
                shown(&self.folder)
            );
        };
        let found = normalize(found);
        if let Some(known) = self.solutions.iter().find(|source| source.path == found) {
            return Ok(known.clone());
        }
        Ok(self.with_package_files(program_at(&found, &self.settings.languages, None)?))
    }

    /// `source`, with the package's files for its language. One of the jury's submissions also
    /// gets the constants, and the other files of its folder.
    pub fn with_package_files(&self, mut source: Source) -> Source {
        let language = self.language_of(&source);
        let own = self
            .included
            .iter()
            .find_map(|(name, included)| language?.goes_by(name.as_ref()?).then_some(included));
        if let Some(included) = own.or(self.included.get(&None)) {
            source.included = included.clone();
        }
        let submissions = self.folder.join("submissions");
        if let Ok(inside) = source.path.strip_prefix(&submissions) {
            let submission = submissions.join(PathBuf::from_iter(inside.iter().take(2)));
            source.constants = self.constants.clone();
            source.submitted = files_of(&submission);
        }
        source
    }

    /// Whether it has a program in `role`.
    pub fn has_helper(&self, role: Role) -> bool {
        self.helpers.iter().any(|(own, _)| *own == role)
    }

    /// Whether the solution runs alone and once, from an input to an output.
    pub fn is_batch(&self) -> bool {
        !self.interactive && self.passes.is_none()
    }

    /// `None` if it has only one pass.
    pub fn pass_rule(&self) -> Option<PassRule> {
        self.passes.map(|passes| passes.rule)
    }

    /// Whether its own programs judge a new input, so that it has no use for a `brute`.
    pub fn judges_itself(&self) -> bool {
        self.interactive
            || self
                .pass_rule()
                .is_some_and(|rule| rule != PassRule::Helper)
    }

    /// The helper that the solution cannot run without, if that is missing.
    pub fn missing_helper(&self) -> Option<Role> {
        if self.interactive && !self.has_helper(Role::Interactor) {
            Some(Role::Interactor)
        } else if self.pass_rule() == Some(PassRule::Helper) && !self.has_helper(Role::Nextpass) {
            Some(Role::Nextpass)
        } else {
            None
        }
    }

    /// Whether no setting and no checker says if several answers are right.
    pub fn may_have_many_answers(&self) -> bool {
        self.answers.is_none() && !self.has_helper(Role::Checker)
    }

    /// Whether it has several right answers, and no program that can tell a wrong output from them.
    pub fn lacks_checker(&self) -> bool {
        self.answers == Some(Answers::Many) && !self.has_helper(Role::Checker) && !self.interactive
    }

    /// The source in `role`, if there is one.
    pub fn helper(&self, role: Role) -> Result<Option<&Source>> {
        let helpers = self.helpers.iter().filter(|(own, _)| *own == role);
        let sources: Vec<&Source> = helpers.map(|(_, source)| source).collect();
        if sources.len() > 1 {
            bail!(
                "{} has more than one {}: {}; keep one, and rename the rest",
                shown(&self.folder),
                role.name(),
                list(sources.iter().map(|source| self.name_of(source)))
            );
        }
        Ok(sources.first().copied())
    }

    /// The file stem that gives a source `role` for this problem.
    pub fn helper_stem(&self, role: Role) -> String {
        match &self.stem {
            Some(stem) => format!("{stem}_{}", role.name()),
            None => role.name().to_owned(),
        }
    }

    /// The file that takes settings for this problem alone.
    pub fn settings_file(&self) -> PathBuf {
        let name = match &self.stem {
            Some(stem) => format!("{stem}.{PROBLEM_FILE}"),
            None => PROBLEM_FILE.to_owned(),
        };
        let mut files = self.descriptions.iter();
        let existing = files.find(|path| file_name(path).eq_ignore_ascii_case(&name));
        existing.cloned().unwrap_or(self.folder.join(name))
    }

    /// The file that says how to solve it, if it has one.
    pub fn find_editorial(&self) -> Option<PathBuf> {
        let folder = Folder::read(&self.folder).ok()?;
        folder.file("editorial.md").cloned()
    }

    /// The files of its statement, the best to show first.
    pub fn find_statements(&self) -> Vec<PathBuf> {
        let Ok(folder) = Folder::read(&self.folder) else {
            return Vec::new();
        };
        if !self.statements.is_empty() {
            return self.statements.clone();
        }
        let mut names = Vec::new();
        if let Some(stem) = &self.stem {
            names.extend(
                ["md", "pdf", "html", "tex"].map(|extension| format!("{stem}.{extension}")),
            );
        }
        names.extend(STATEMENTS.map(str::to_owned));
        let paths = names.iter().filter_map(|name| folder.file(name));
        paths.filter(|path| path.is_file()).cloned().collect()
    }

    /// Where new cases go, in any layout.
    pub fn cases_folder(&self) -> PathBuf {
        if let Some(folder) = &self.distant_cases {
            return folder.clone();
        }
        let existing = children(&self.folder)
            .filter(|path| file_name(path).eq_ignore_ascii_case("tests"))
            .max();
        let mut folder = existing.unwrap_or_else(|| self.folder.join("tests"));
        folder.extend(&self.stem);
        folder
    }

    /// The case with this name, or with this last part of one.
    pub fn case(&self, name: &str) -> Result<&Case> {
        if self.cases.is_empty() {
            bail!("{} has {}", self.id, self.no_cases());
        }
        let has_name = |case: &&Case| case.names().any(|own| own == name);
        if let Some(case) = self.cases.iter().find(has_name) {
            return Ok(case);
        }
        let suffix = format!("/{name}");
        let mut by_suffix = self
            .cases
            .iter()
            .filter(|case| case.name.ends_with(&suffix));
        if let Some(case) = by_suffix.next()
            && by_suffix.next().is_none()
        {
            return Ok(case);
        }
        let names = self.cases.iter().map(|case| case.name.as_str());
        bail!(
            "{} has no case `{name}`; {}its cases are {}",
            self.id,
            suggestion(name, names.clone()),
            list(names)
        )
    }

    /// The language that `source` is built in.
    pub fn language_of(&self, source: &Source) -> Option<&Language> {
        self.settings.languages.of_source(source)
    }

    /// What it lacks to get a verdict, if anything.
    pub fn lack(&self) -> Option<&'static str> {
        let has_interactor = self.has_helper(Role::Interactor);
        if self.solutions.is_empty() {
            Some("no solution")
        } else if self.missing_helper() == Some(Role::Interactor) {
            Some("no interactor")
        } else if self.missing_helper() == Some(Role::Nextpass) {
            Some("no nextpass")
        } else if self.cases.is_empty() {
            Some("no cases")
        } else if !has_interactor && self.cases.iter().all(|case| case.answer.is_none()) {
            Some("no answers")
        } else {
            None
        }
    }

    /// The solutions and the helpers.
    pub fn programs(&self) -> impl Iterator<Item = &Source> {
        let helpers = self.helpers.iter().map(|(_, source)| source);
        self.solutions.iter().chain(helpers)
    }

    /// A source's path, from the problem's folder.
    pub fn name_of(&self, source: &Source) -> String {
        self.relative_name(&source.path)
    }

    /// `path`, from the problem's folder if it is in there.
    pub fn relative_name(&self, path: &Path) -> String {
        match path.strip_prefix(&self.folder) {
            Ok(inside) => inside.display().to_string(),
            Err(_) => shown(path),
        }
    }

    /// What the events of a run are about.
    pub fn subject(&self, source: &Source, profile: Profile) -> Subject {
        Subject {
            problem: self.id.clone(),
            solution: Some(self.name_of(source)),
            profile,
            has_alternatives: self.solutions.iter().any(|other| other.path != source.path),
            target: Target {
                solution: self.solution_argument(source),
                ..self.target.clone()
            },
            is_interactive: self.interactive,
            has_passes: self.passes.is_some(),
        }
    }

    /// The value of `--solution` that chooses `source`. `None` if no flag is needed.
    fn solution_argument(&self, source: &Source) -> Option<String> {
        if matches!(self.solution(), Ok(Some(default)) if default.path == source.path) {
            return None;
        }
        let name = self.name_of(source);
        // The flag looks in the problem's folder first, which may have another file of that name.
        if !source.path.starts_with(&self.folder) && self.folder.join(&name).exists() {
            return Some(source.path.display().to_string());
        }
        Some(name)
    }

    /// Every file whose change can change the verdict, as far as is known without building.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = self.descriptions.clone();
        for source in self.programs() {
            files.extend(source.files());
        }
        files.extend(self.cases.iter().flat_map(Case::files).map(Path::to_owned));
        files
    }

    /// Sorts the cases, and renames any that two layouts gave the same name.
    pub(super) fn order_cases(&mut self) {
        let mut taken = HashSet::new();
        for case in &mut self.cases {
            let plain = case.name.clone();
            for copy in 2.. {
                if taken.insert(case.name.clone()) {
                    break;
                }
                case.name = format!("{plain}~{copy}");
            }
        }
        self.cases
            .sort_by(|left, right| natural(&left.name, &right.name));
    }
}

/// The files of a submission, which is a file or a folder, each with its path in the working folder.
fn files_of(submission: &Path) -> Vec<(PathBuf, PathBuf)> {
    if submission.is_file() {
        return vec![(submission.to_owned(), file_name(submission).into())];
    }
    let mut files = Vec::new();
    for path in walk(submission).unwrap_or_default() {
        if path.is_file()
            && let Ok(name) = path.strip_prefix(submission)
        {
            files.push((path.clone(), name.to_owned()));
        }
    }
    files
}
