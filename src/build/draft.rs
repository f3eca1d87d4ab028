//! A draft that another compiler builds, since that one is quicker.

use super::builder::{Build, build};
use super::compile::Built;
use crate::language::{BuildContext, BuildKind, Language};
use crate::model::{Profile, Source};
use crate::process::Priority;
use crate::text::shown;

/// As `build`, but the draft of `watch` tries the language's `draft_compiler` first. That one's
/// errors are never shown: the source must only suit the compiler that gives the verdict.
pub fn build_quickly(
    source: &Source,
    language: &Language,
    profile: Profile,
    context: BuildContext,
) -> Build {
    let usual = || build(source, language, profile, context);
    if context.kind != BuildKind::Draft || profile != Profile::Draft {
        return usual();
    }
    let key = ("needs its own compiler", source.path.as_os_str());
    let quick = match language.with_draft_compiler() {
        Some(other) if context.cache.recall(&key) != Some(true) => {
            build(source, &other, profile, context)
        }
        _ => return usual(),
    };
    match quick.outcome {
        Ok(Built::Ready(_)) => return quick,
        Ok(Built::CompileError(_)) => {}
        Err(_) if context.cancel.is_cancelled() => return quick,
        Err(_) => return usual(),
    }
    // The source's own compiler has a precompiled header only for the judge build, so that finds
    // an error soonest.
    let lowered = BuildContext {
        priority: Priority::Lowered,
        ..context
    };
    let judged = build(source, language, Profile::Judge, lowered);
    if !matches!(judged.outcome, Ok(Built::Ready(_))) {
        return judged;
    }
    let path = shown(&source.path);
    log::info!("{path}: the `draft_compiler` refuses it, so its drafts skip that from now on");
    context.cache.note(&key, &true);
    usual()
}
