//! Which standard or edition a source is built in.

use std::cmp::Reverse;
use std::path::Path;

use super::definition::{FamilyName, Language, has_any_mark};
use super::recipe::Recipe;
use crate::cache::Cache;

impl Recipe {
    /// Whether the user has chosen the standard.
    pub(super) fn is_pinned(&self) -> bool {
        self.language.standard.is_some() || self.standard_in_flags().is_some()
    }

    /// Whether its standard is from an earlier year than that of `other`.
    pub(super) fn is_older_than(&self, other: &Self) -> bool {
        self.standard_in_use().and_then(year) < other.standard_in_use().and_then(year)
    }

    /// The standards to try if a source does not compile in this one. A pinned standard has none.
    pub fn other_standards(&self) -> Vec<&String> {
        let mut all = self.language.standards.iter();
        if self.is_pinned() || !all.any(|one| Some(one) == self.standard.as_ref()) {
            return Vec::new();
        }
        let mut others = Vec::from_iter(all);
        others.extend(
            self.older_site_standard()
                .filter(|one| !others.contains(one)),
        );
        others
    }

    /// Those of them that are older than this one, the newest first. The site's is not among them.
    pub fn older_standards(&self) -> Vec<&String> {
        let own_year = self.standard.as_deref().and_then(year);
        let mut older = self.other_standards();
        older.retain(|one| year(one) < own_year && Some(*one) != self.older_site_standard());
        older.sort_by_key(|one| Reverse(year(one)));
        older
    }

    /// The site's usual standard, if it is older than this one. Even a plain error may be none
    /// there: `linux` is a macro in `gnu89`, and a name in `c90`.
    pub fn older_site_standard(&self) -> Option<&String> {
        let usual = self.language.site_rules.standards.first()?;
        (year(usual) < year(self.standard.as_ref()?)).then_some(usual)
    }

    /// The other standard that `source` needed in its last build, if it may still be tried.
    pub fn last_fallback(&self, source: &Path, cache: &Cache) -> Option<String> {
        let standard = cache.needed_standard(source)?;
        Some(standard).filter(|standard| self.other_standards().contains(&standard))
    }

    /// Its standard, if neither `usual` nor its site would choose that. A Cargo package may.
    pub fn unusual_standard(&self, usual: &Language) -> Option<&str> {
        let standard = self.standard.as_ref()?;
        let expected = usual
            .site_rules
            .standards
            .first()
            .or(usual.standards.first());
        if usual.family == FamilyName::Rust && !self.is_pinned() && expected != Some(standard) {
            return Some(standard);
        }
        None
    }

    /// The same recipe, in another standard.
    pub fn in_standard(&self, standard: &str) -> Self {
        Self {
            standard: Some(standard.to_owned()),
            is_fallback: true,
            ..self.clone()
        }
    }

    /// Whether the compiler's first error would be an error in every standard.
    pub fn is_plain_error(&self, output: &str) -> bool {
        let mut lines = output.lines();
        let first = lines.find(|line| line.contains("error:") || line.starts_with("error["));
        let first = first.unwrap_or_default();
        let message = &first[first.find("error:").unwrap_or(0)..];
        has_any_mark(message, &self.language.plain_errors)
            && !has_any_mark(message, &self.language.standard_errors)
    }
}

/// The first error in a C or C++ compiler's `output`, if two standards that both give it show that
/// those in between do too.
pub fn comparable_error(output: &str) -> Option<&str> {
    // A struct with `= default` takes a braced list only from C++11 or 14 to 17. And a source may
    // ask for one standard.
    const MAY_PASS_BETWEEN: [&str; 4] = [
        "initializer list",
        "for initialization of",
        "__cplusplus",
        "#error",
    ];
    if MAY_PASS_BETWEEN.iter().any(|mark| output.contains(mark)) {
        return None;
    }
    output.lines().find(|line| line.contains(": error: "))
}

/// The year of a standard, from the last two digits of its name.
fn year(standard: &str) -> Option<u32> {
    let digits = standard.get(standard.len().checked_sub(2)?..)?;
    match digits.parse().ok()? {
        year @ 80.. => Some(1900 + year),
        year => Some(2000 + year),
    }
}

impl Cache {
    /// The other standard that the last build of `source` needed, if any.
    pub(super) fn needed_standard(&self, source: &Path) -> Option<String> {
        self.recall(&("standard", source.as_os_str())).flatten()
    }

    /// Remembers the standard that `source` was built in, if that was not the default.
    pub fn note_standard(&self, source: &Path, standard: Option<&str>) {
        if self.needed_standard(source).as_deref() != standard {
            self.note(&("standard", source.as_os_str()), &standard);
        }
    }
}

impl Language {
    /// The same language, with `standard` as its default if that is one of its standards.
    pub fn starting_at(&self, standard: Option<&str>) -> Self {
        let mut language = self.clone();
        if let Some(standard) = standard
            && let Some(index) = self.standards.iter().position(|own| own == standard)
        {
            language.standards.rotate_left(index);
            language.standard = None;
        }
        language
    }
}
