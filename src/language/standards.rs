//! Which standard or edition a source is built in.

use std::path::Path;

use anyhow::Result;

use super::crash::has_any;
use super::definition::Language;
use super::recipe::Recipe;
use super::toolchain::BuildContext;
use crate::cache::Cache;

impl Recipe {
    /// What the user's own flags ask for.
    fn flagged_standard(&self) -> Option<&str> {
        let flag = self.language.standard_flag.trim_end_matches('=');
        self.flag_values(flag)
            .last()
            .filter(|_| !flag.is_empty())
            .map(|value| value.trim_start_matches('='))
    }

    /// The standard that is pinned, or else the first that the compiler knows.
    pub(super) fn first_standard(&self, tools: BuildContext) -> Result<Option<String>> {
        let language = &self.language;
        if self.flagged_standard().is_some() {
            return Ok(None);
        }
        if let Some(pinned) = &language.standard {
            return Ok(Some(
                pinned
                    .strip_prefix(&language.standard_flag)
                    .unwrap_or(pinned)
                    .to_owned(),
            ));
        }
        for standard in &language.standards {
            if let Some(compiler) = &self.compiler
                && self.family().knows_standard(
                    compiler,
                    &format!("{}{standard}", language.standard_flag),
                    tools,
                )?
            {
                return Ok(Some(standard.clone()));
            }
        }
        Ok(None)
    }

    /// The standard that it builds in, however that was chosen.
    pub fn standard_in_use(&self) -> Option<&str> {
        self.standard.as_deref().or(self.flagged_standard())
    }

    /// The word that tells the compiler of `standard`.
    pub(super) fn standard_word(&self) -> Option<String> {
        self.standard
            .as_ref()
            .map(|standard| format!("{}{standard}", self.language.standard_flag))
    }

    /// The standards to try if this one refuses a source. There is none if one is pinned.
    pub fn other_standards(&self) -> impl Iterator<Item = &String> {
        let all = self
            .language
            .standards
            .iter()
            .filter(|_| self.language.standard.is_none());
        all.skip_while(|standard| Some(*standard) != self.standard.as_ref())
            .skip(1)
    }

    /// The same recipe, in another standard.
    pub fn in_standard(&self, standard: &str) -> Self {
        Self {
            standard: Some(standard.to_owned()),
            is_fallback: true,
            ..self.clone()
        }
    }

    /// Whether the compiler's first error is one in every standard.
    pub fn is_plain_error(&self, said: &str) -> bool {
        let first = said
            .lines()
            .find(|line| line.contains("error:") || line.starts_with("error["))
            .unwrap_or_default();
        let complaint = &first[first.find("error:").unwrap_or(0)..];
        has_any(complaint, &self.language.plain_errors)
            && !has_any(complaint, &self.language.standard_errors)
    }
}

impl Cache {
    /// The standard that a source last needed, if that was not the default.
    pub fn needed_standard(&self, source: &Path) -> Option<String> {
        self.recall(&("standard", source.as_os_str())).flatten()
    }

    /// Sets what `needed_standard` gives.
    pub fn note_standard(&self, source: &Path, standard: Option<&str>) {
        if self.needed_standard(source).as_deref() != standard {
            self.note(&("standard", source.as_os_str()), &standard);
        }
    }
}

impl Language {
    /// The same language, with `standard` as its default if it has such a one.
    pub fn starting_at(&self, standard: Option<&str>) -> Self {
        let mut language = self.clone();
        if let Some(place) = self
            .standards
            .iter()
            .position(|own| Some(own.as_str()) == standard)
        {
            language.standards.rotate_left(place);
            language.standard = None;
        }
        language
    }
}
