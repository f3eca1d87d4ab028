//! A source that may be in either of two versions of a language, such as Python 2 and 3.

use super::builder::{Build, build};
use super::compile::Built;
use super::draft::build_quickly;
use crate::language::{BuildContext, Language, Languages, MissingTool};
use crate::model::{Event, Profile, Source};
use crate::text::shown;

/// Builds `source` in `language`, or else in the other version of it, with a warning.
pub fn build_in_any_version(
    source: &Source,
    language: &Language,
    languages: &Languages,
    profile: Profile,
    context: BuildContext,
) -> Build {
    let mut first = build_quickly(source, language, profile, context);
    let path = shown(&source.path);
    let (other, reason) = match &first.outcome {
        // Its package has said which version it is in.
        _ if source.language.is_some() => return first,
        Ok(Built::CompileError(errors)) => (
            languages.claiming(&source.path, language, errors),
            format!("it does not compile as {}", language.name),
        ),
        Err(error) if error.is::<MissingTool>() => {
            (languages.newer_version(language), error.to_string())
        }
        _ => return first,
    };
    let Some(other) = other else {
        return first;
    };
    let name = &other.name;
    let second = build(source, other, profile, context);
    match (&mut first.outcome, &second.outcome) {
        (_, Ok(Built::Ready(_))) => {
            (context.emit)(Event::Warning(format!("{path} runs as {name}: {reason}")));
            return second;
        }
        (Ok(Built::CompileError(errors)), Err(error)) if error.is::<MissingTool>() => {
            *errors += &format!("\nthis looks like {name}:\n{error}");
        }
        _ => {}
    }
    first
}
