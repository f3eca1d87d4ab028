//! Stage 2: which two files are an input and its answer.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::names::{is_case_word, names_no_problem, only_describes, plain};
use super::parts::{Part, has_word, is_bare_word, is_digits, last_word};
use super::result::CaseFiles;
use crate::files::{extension, file_name, stem};
use crate::problem::leftovers::{Cause, Leftover};

/// Whether any of the files is an input.
pub fn has_inputs<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> bool {
    let mut files = files
        .into_iter()
        .filter_map(|path| File::read(Path::new(""), path));
    files.any(|file| file.part() == Some(Part::Input))
}

/// The clear cases that these files make. The paths are relative.
pub fn cases_among(paths: Vec<&PathBuf>) -> Vec<CaseFiles> {
    let base = Path::new("");
    let (mut cases, _) = FileGroup { base, paths }.join(base, false);
    cases.retain(CaseFiles::is_certain);
    cases
}

/// A file that may be an input or an answer, and the words that say which.
struct File<'a> {
    path: &'a PathBuf,
    folders: Vec<String>,
    /// Without the extension.
    name: String,
    by_extension: Option<Part>,
    by_name: Option<(Part, String)>,
    /// The first folder with a word, by its index.
    by_folder: Option<(usize, Part, String)>,
}

/// A file's part, and a key that is the same for an input and its answer.
type Reading = Option<(Part, String)>;

impl<'a> File<'a> {
    /// `None` if files of its type are never cases.
    fn read(base: &Path, path: &'a PathBuf) -> Option<Self> {
        let extension = extension(path);
        let mut name = stem(path);
        let mut by_extension = Part::named(&extension);
        if ["a", "ok", "exp"].contains(&extension.as_str()) && names_no_problem(&plain(&name)) {
            by_extension = Some(Part::Answer);
        } else if is_digits(&extension) {
            name = file_name(path);
        } else if by_extension.is_none() && extension != "txt" && extension != "dat" {
            return None;
        }
        // These belong to build tools.
        if ["Makefile", "MANIFEST"].contains(&name.as_str()) {
            return None;
        }
        let folders = path.parent()?.strip_prefix(base).ok()?.iter();
        let folders: Vec<String> = folders.map(|name| name.to_string_lossy().into()).collect();
        let by_folder = folders
            .iter()
            .enumerate()
            .find_map(|(index, folder)| last_word(folder).map(|(part, rest)| (index, part, rest)));
        Some(Self {
            path,
            by_name: last_word(&name),
            folders,
            name,
            by_extension,
            by_folder,
        })
    }

    fn part(&self) -> Option<Part> {
        let by_name = self.by_name.as_ref().map(|word| word.0);
        let by_folder = self.by_folder.as_ref().map(|word| word.1);
        self.by_extension.or(by_name).or(by_folder)
    }

    /// Whether it is an input even with no answer. `outputs/input1` is not.
    fn is_input(&self) -> bool {
        let is_among_answers = self
            .by_folder
            .as_ref()
            .is_some_and(|word| word.1 != Part::Input);
        self.part() == Some(Part::Input) && (self.by_extension.is_some() || !is_among_answers)
    }

    /// The `1` of `input_1`. `None` if the name is more than a word and a number.
    fn number(&self) -> Option<&str> {
        let rest = self.by_name.as_ref()?.1.strip_prefix('*')?;
        let is_number = is_digits(rest.trim_start_matches(['-', '_', ' ']));
        if is_number { Some(rest) } else { None }
    }

    fn beside(&self, name: &str) -> String {
        format!("{}/{name}", self.folders.join("/"))
    }

    /// `1.in` and `1.out`.
    fn differs_by_extension(&self) -> Reading {
        let numbered = self.number().map(|number| format!("*{number}"));
        Some((
            self.by_extension?,
            self.beside(numbered.as_ref().unwrap_or(&self.name)),
        ))
    }

    /// `a_input.txt` and `a_output.txt`.
    fn differs_by_name(&self) -> Reading {
        Some((self.part()?, self.beside(&self.by_name.as_ref()?.1)))
    }

    /// `small_input/1.txt` and `small_output/1.txt`.
    fn differs_by_folder(&self) -> Reading {
        self.with_folder(&self.by_folder.as_ref()?.2)
    }

    /// `sample_input/1.txt` and `right_answers/1.txt`.
    fn differs_by_case_folder(&self) -> Reading {
        let (index, part, _) = self.by_folder.as_ref()?;
        if *part == Part::Input && !is_case_word(&plain(&self.folders[*index])) {
            return None;
        }
        self.with_folder("*")
    }

    fn with_folder(&self, replacement: &str) -> Reading {
        let (index, part, _) = self.by_folder.as_ref()?;
        let mut parts: Vec<&str> = self.folders.iter().map(String::as_str).collect();
        parts[*index] = replacement;
        let name = self.by_name.as_ref().map_or(&self.name, |word| &word.1);
        parts.push(self.number().unwrap_or(name));
        Some((self.by_extension.unwrap_or(*part), parts.join("/")))
    }

    /// `01` and `01.a`, or `1.txt` and `1_ans.txt`: only the answer has a word.
    fn differs_by_answer(&self) -> Reading {
        let name = self.by_name.as_ref().map_or(&self.name, |word| &word.1);
        let name = name.trim_matches(['*', '_', '-', '.']);
        let is_data = names_no_problem(&plain(name)) || extension(self.path) == "dat";
        match self.part() {
            None if is_data => Some((Part::Input, self.beside(name))),
            None | Some(Part::Input) => None,
            Some(part) => Some((part, self.beside(name))),
        }
    }

    /// The case of this input. Its name leaves out a folder such as `in`.
    fn case(&self, answers: Vec<PathBuf>) -> CaseFiles {
        let mut parts = self.folders.clone();
        parts.push(self.name.clone());
        if let Some((index, ..)) = self.by_folder
            && only_describes(&plain(&parts[index]))
        {
            parts.remove(index);
        }
        let extension = extension(self.path);
        let after_word = self
            .by_name
            .as_ref()
            .and_then(|word| word.1.rsplit_once('*'));
        let is_numbered = self.number().is_some()
            || after_word.is_some_and(|(_, rest)| !rest.is_empty() && is_digits(rest));
        CaseFiles {
            name: parts.join("/"),
            input: self.path.clone(),
            answers,
            is_plain: self.by_folder.is_some()
                || extension == "in"
                || (extension == "txt" && is_numbered),
            evidence: None,
            folder: None,
        }
    }
}

/// Files that may pair with each other.
pub struct FileGroup<'a> {
    /// The folder that its cases are named from.
    pub base: &'a Path,
    pub paths: Vec<&'a PathBuf>,
}

impl FileGroup<'_> {
    /// Its cases, and its other files that look like parts of one. They belong to `folder`.
    pub fn join(&self, folder: &Path, is_package: bool) -> (Vec<CaseFiles>, Vec<Leftover>) {
        let mut files: Vec<File> = self
            .paths
            .iter()
            .filter_map(|it| File::read(self.base, it))
            .collect();
        if is_package {
            // Files such as `01` and `01.a` are the package's own.
            files.retain(|file| file.part().is_some() && extension(file.path) != "a");
        }
        let mut cases = Vec::new();
        // The nearest answer comes first.
        for read in [
            File::differs_by_extension,
            File::differs_by_name,
            File::differs_by_folder,
            File::differs_by_case_folder,
            File::differs_by_answer,
        ] {
            cases.extend(take_pairs(&mut files, read));
        }
        let (inputs, rest): (Vec<File>, Vec<File>) = files.into_iter().partition(File::is_input);
        cases.extend(inputs.iter().map(|input| input.case(Vec::new())));
        make_names_differ(self.base, &mut cases);
        let leftovers = rest.iter().filter_map(|file| {
            // Beside working cases, a file such as `test.txt` is more likely a note.
            leftover(file, cases.is_empty() || file.path.parent() != Some(folder))
        });
        let leftovers = leftovers.collect();
        (cases, leftovers)
    }
}

fn leftover(file: &File, may_be_case: bool) -> Option<Leftover> {
    let cause = match file.part() {
        Some(_) if !is_bare_word(file.path) => Cause::NoInput,
        None if may_be_case && is_named_like_case(&plain(&file.name)) => Cause::Unread,
        _ => return None,
    };
    Some(Leftover::new(file.path, cause))
}

/// Whether it is like `3`, `sample`, `inA` or `o1`.
fn is_named_like_case(name: &str) -> bool {
    let is_numbered = name.contains(char::is_numeric);
    let without_last = name.strip_suffix(|last| ('a'..='h').contains(&last));
    without_last.is_some_and(|word| Part::named(word).is_some())
        || (is_numbered && name.strip_prefix(['i', 'o']).is_some_and(is_digits))
        || (names_no_problem(name) && (is_numbered || is_case_word(name)))
}

/// Removes the inputs that have an answer when they are read in this way, and those answers.
fn take_pairs<'a>(files: &mut Vec<File<'a>>, read: fn(&File<'a>) -> Reading) -> Vec<CaseFiles> {
    let mut inputs = Vec::new();
    let mut answers: HashMap<String, Vec<(Part, String, &File)>> = HashMap::new();
    for file in files.iter() {
        match read(file) {
            Some((Part::Input, key)) => inputs.push((key, file)),
            Some((part, key)) => answers
                .entry(key.to_lowercase())
                .or_default()
                .push((part, key, file)),
            None => {}
        }
    }
    let mut input_folders: HashMap<&String, HashSet<&Vec<String>>> = HashMap::new();
    for (key, input) in &inputs {
        input_folders.entry(key).or_default().insert(&input.folders);
    }
    let mut cases = Vec::new();
    // An answer that would fit the inputs of two folders is neither's.
    for (input_key, input) in inputs
        .iter()
        .filter(|(key, _)| input_folders[key].len() == 1)
    {
        let mut own: Vec<_> = answers
            .get(&input_key.to_lowercase())
            .into_iter()
            .flatten()
            .collect();
        // `A.out` is the answer of `a.in` only if there is no `A.in`.
        own.retain(|(_, key, _)| key == input_key || !input_folders.contains_key(key));
        own.sort_by_key(|(part, key, file)| {
            (
                key != input_key,
                file.name != input.name,
                *part,
                Reverse(file.name.len()),
            )
        });
        if !own.is_empty() {
            cases.push(input.case(own.iter().map(|(.., file)| file.path.clone()).collect()));
        }
    }
    let used: HashSet<&PathBuf> = cases.iter().flat_map(CaseFiles::paths).collect();
    files.retain(|file| !used.contains(file.path));
    cases
}

/// If two cases have one name, or one has a folder such as `no-answer` in it, all are named by
/// their whole paths, as in `large-input/1`.
fn make_names_differ(base: &Path, cases: &mut [CaseFiles]) {
    let names: HashSet<&String> = cases.iter().map(|case| &case.name).collect();
    let keeps_word = |name: &&String| Path::new(name).parent().is_some_and(has_word);
    if names.len() == cases.len() && !names.iter().any(keeps_word) {
        return;
    }
    for case in cases {
        let path = case.path_as_named();
        case.name = path
            .strip_prefix(base)
            .unwrap_or(&path)
            .display()
            .to_string();
    }
}
