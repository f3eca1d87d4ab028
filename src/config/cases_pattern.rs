//! The `cases` key: a pattern for the folder that holds a program's cases.

use std::path::{Path, PathBuf};

use crate::files::{expand_home, file_name, normalize, stem};

const STEM: &str = "{stem}";
const FOLDER: &str = "{folder}";

/// A path that may hold `{stem}`, `{folder}` and `*`.
#[derive(Clone, Debug)]
pub struct CasesPattern {
    /// The folder of `judge.toml`.
    root: PathBuf,
    /// The folders before the first one with a variable or a `*`.
    pub base: PathBuf,
    rest: String,
}

/// The values of a pattern's variables, in lower case. One that it does not hold is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Filling {
    pub stem: Option<String>,
    folder: Option<String>,
}

impl CasesPattern {
    /// Whether `text` has no variables but the known ones.
    pub fn is_valid(text: &str) -> bool {
        let plain = text.replace(STEM, "").replace(FOLDER, "");
        !text.is_empty() && !plain.contains(['{', '}', '\\']) && !text.contains("**")
    }

    pub fn new(root: &Path, text: &str) -> Self {
        let path = normalize(Path::new(&expand_home(text)));
        let is_fixed = |part: &&std::ffi::OsStr| !part.to_string_lossy().contains(['{', '*']);
        let fixed: PathBuf = path.iter().take_while(is_fixed).collect();
        let rest: PathBuf = path.iter().skip_while(is_fixed).collect();
        Self {
            root: root.to_owned(),
            base: normalize(&root.join(fixed)),
            rest: rest.display().to_string(),
        }
    }

    pub fn has_variable(&self) -> bool {
        self.rest.contains('{')
    }

    /// Whether `file` is in a folder that it describes.
    pub fn covers(&self, file: &Path) -> bool {
        let mut folders = file.ancestors().skip(1);
        folders.any(|folder| !self.fillings_of(folder).is_empty())
    }

    /// The values with which it describes `folder`, the longest first.
    pub fn fillings_of(&self, folder: &Path) -> Vec<Filling> {
        let mut found = Vec::new();
        if let Ok(inside) = folder.strip_prefix(&self.base) {
            let text = inside.to_string_lossy().to_lowercase();
            fill(
                &self.rest.to_lowercase(),
                &text,
                &Filling::default(),
                &mut found,
            );
        }
        let length = |value: &Option<String>| value.as_ref().map_or(0, String::len);
        found.sort_by_key(|it| std::cmp::Reverse(length(&it.stem) + length(&it.folder)));
        found
    }

    /// The values that it may take for `source`. `{folder}` is the path of the source's folder, or
    /// any end of that path.
    pub fn fillings_for(&self, source: &Path) -> Vec<Filling> {
        let stem = if self.rest.contains(STEM) {
            Some(stem(source).to_lowercase())
        } else {
            None
        };
        if !self.rest.contains(FOLDER) {
            return vec![Filling { stem, folder: None }];
        }
        let folder = source.parent().unwrap_or(source);
        let above = self.root.parent().unwrap_or(&self.root);
        let path = folder.strip_prefix(above).unwrap_or(folder);
        let path = path.to_string_lossy().to_lowercase();
        let starts = path.match_indices('/').map(|(at, _)| at + 1).chain([0]);
        let filling = |at: usize| Filling {
            stem: stem.clone(),
            folder: Some(path[at..].to_owned()),
        };
        starts.map(filling).collect()
    }

    /// The folder that it names for `source` alone, if it does. The flags say whether the source's
    /// stem, and its folder, tell it from other problems.
    pub fn folder_for(
        &self,
        source: &Path,
        problems: &Path,
        has_own_stem: bool,
        has_own_folder: bool,
    ) -> Option<PathBuf> {
        let is_own = (self.rest.contains(STEM) && has_own_stem)
            || (self.rest.contains(FOLDER) && has_own_folder);
        if !is_own || self.rest.contains('*') {
            return None;
        }
        let folder = source.parent()?;
        let mut name = file_name(folder);
        // Other contests have an `a` or a `day1` too, so such a name needs its path.
        let is_common = name.len() <= 2 || name.contains(char::is_numeric);
        if self.rest.starts_with(FOLDER) {
            if let Ok(path) = folder.strip_prefix(&self.base) {
                name = path.display().to_string();
            } else if is_common && folder != problems {
                name = folder.strip_prefix(problems).ok()?.display().to_string();
            }
        }
        let path = self
            .rest
            .replace(FOLDER, &name)
            .replace(STEM, &stem(source));
        Some(self.base.join(path.trim_start_matches('/')))
    }
}

/// Adds each way to complete `filling` so that `pattern` is `text`.
fn fill(pattern: &str, text: &str, filling: &Filling, found: &mut Vec<Filling>) {
    let Some(start) = pattern.find(['{', '*']) else {
        if pattern == text {
            found.push(filling.clone());
        }
        return;
    };
    let Some(text) = text.strip_prefix(&pattern[..start]) else {
        return;
    };
    let pattern = &pattern[start..];
    let variable = [STEM, FOLDER]
        .into_iter()
        .find(|it| pattern.starts_with(it));
    let rest = &pattern[variable.map_or(1, str::len)..];
    for end in (0..=text.len()).filter(|&end| text.is_char_boundary(end)) {
        let (value, after) = text.split_at(end);
        if value.contains('/') && variable != Some(FOLDER) {
            break;
        }
        let mut filling = filling.clone();
        let fits = match variable {
            Some(STEM) => assign(&mut filling.stem, value),
            Some(_) => assign(&mut filling.folder, value),
            None => true,
        };
        // `{stem}*` must not take the folder `10` for the program `1`.
        let splits_number =
            value.ends_with(char::is_numeric) && after.starts_with(char::is_numeric);
        if fits && !splits_number {
            fill(rest, after, &filling, found);
        }
    }
}

/// Returns whether the variable can have this value.
fn assign(variable: &mut Option<String>, value: &str) -> bool {
    !value.is_empty() && variable.get_or_insert_with(|| value.to_owned()) == value
}
