//! Turns a language's row into a recipe: chooses its family, finds its tools and picks a standard.

use std::path::Path;

use anyhow::{Result, ensure};

use super::build_kind::BuildKind;
use super::definition::{FamilyName, Language};
use super::family::Family;
use super::recipe::Recipe;
use super::sampler::Sampler;
use super::toolchain::{BuildContext, MissingTool, Tool, is_native};
use super::unit::Unit;
use super::{c, generic, go, java, python, rust};
use crate::cache::digest;
use crate::files::{Stamp, expand_home, file_name};
use crate::model::Profile;
use crate::process;

impl Language {
    /// The code that handles what its row of data cannot express.
    pub fn family(&self) -> &'static dyn Family {
        match self.family {
            FamilyName::Rust => &rust::Rust,
            FamilyName::C => &c::C,
            FamilyName::Java => &java::Java,
            FamilyName::Python => &python::Python,
            // A build command of the user's own may not be Go's, and may need its usual folder.
            FamilyName::Go if self.build.get(1).is_some_and(|word| word == "build") => &go::Go,
            FamilyName::Go | FamilyName::Generic => &generic::Generic,
        }
    }

    /// The same language, with each `~` in its commands and flags expanded.
    fn with_home_expanded(&self) -> Self {
        let mut language = self.clone();
        let mut lists = vec![&mut language.build, &mut language.run, &mut language.flags];
        lists.extend(language.profiles.values_mut().map(|flags| &mut flags.0));
        for word in lists.into_iter().flatten().chain([&mut language.compiler]) {
            *word = expand_home(word);
        }
        language
    }

    /// The name of the tool that starts `command`, unless that is a built program.
    fn tool_of<'a>(&'a self, command: &'a [String]) -> Option<&'a str> {
        match command.first()?.as_str() {
            "{compiler}" => Some(&self.compiler),
            word if word.contains('{') => None,
            word => Some(word),
        }
    }
}

impl Unit<'_> {
    /// The family of its language.
    pub fn family(&self) -> &'static dyn Family {
        self.language().family()
    }

    /// The sampler that its build gets.
    pub fn sampler(&self) -> Option<&'static dyn Sampler> {
        if self.context.kind != BuildKind::Sampled {
            return None;
        }
        self.family().sampler()
    }
}

impl Recipe {
    /// Finds the tools. `folder` is the source's.
    pub fn new(
        language: &Language,
        profile: Profile,
        folder: &Path,
        context: BuildContext,
    ) -> Result<Self> {
        let language = language.with_home_expanded();
        let build_tool = language.tool_of(&language.build);
        let compiler = match build_tool {
            Some(name) => Some(context.identify(name, &language)?),
            None => None,
        };
        let runner = match (language.tool_of(&language.run), &compiler) {
            (name, Some(compiler)) if name == build_tool => Some(compiler.path.clone()),
            (Some(name), _) => Some(context.locate(name, &language)?),
            (None, _) => None,
        };
        let fill_in = |flag: &String| flag.replace("{dir}", &folder.to_string_lossy());
        let mut recipe = Self {
            profile,
            standard: None,
            is_fallback: false,
            is_strict: false,
            flags: language.flags.iter().map(fill_in).collect(),
            language,
            compiler,
            runner,
        };
        if !recipe.language.has_profile(profile) {
            recipe.profile = Profile::Judge;
        }
        recipe.language.family().adjust(&mut recipe, context)?;
        recipe.standard = recipe.default_standard(context)?;
        recipe.drop_unknown_site_flags(context)?;
        Ok(recipe)
    }

    /// A site has one compiler, and the user may have another.
    fn drop_unknown_site_flags(&mut self, context: BuildContext) -> Result<()> {
        let rules = &self.language.site_rules;
        let flags = self.known(&rules.flags.0, "", context)?;
        let strict_flags = self.known(&rules.strict_flags.0, "", context)?;
        self.language.site_rules.flags.0 = flags;
        self.language.site_rules.strict_flags.0 = strict_flags;
        Ok(())
    }

    /// Those of `words` that the compiler knows as a flag, after `prefix`.
    fn known(&self, words: &[String], prefix: &str, context: BuildContext) -> Result<Vec<String>> {
        let mut known = Vec::new();
        for word in words {
            if self.knows_flag(&format!("{prefix}{word}"), context)? {
                known.push(word.clone());
            }
        }
        Ok(known)
    }

    pub(super) fn knows_flag(&self, flag: &str, context: BuildContext) -> Result<bool> {
        let Some(compiler) = &self.compiler else {
            return Ok(true);
        };
        let language = &self.language;
        language
            .family()
            .knows_flag(compiler, language, flag, context)
    }

    /// Fails if a known compiler cannot even tell its version. macOS has such stubs for the tools
    /// that are not installed, and so does pyenv.
    pub fn ensure_compiler_works(&self, context: BuildContext) -> Result<()> {
        let language = &self.language;
        let Some(compiler) = self.compiler_path() else {
            return Ok(());
        };
        if language.install.is_empty() || language.build[0] != "{compiler}" {
            return Ok(());
        }
        ensure!(
            context.version(compiler, language)?.is_some(),
            MissingTool::new(&language.compiler, language)
        );
        Ok(())
    }

    /// The standard that the settings pin, or else the first that the compiler knows.
    fn default_standard(&self, context: BuildContext) -> Result<Option<String>> {
        let language = &self.language;
        if self.standard_in_flags().is_some() {
            return Ok(None);
        }
        if let Some(pinned) = &language.standard {
            let name = pinned.strip_prefix(&language.standard_flag);
            return Ok(Some(name.unwrap_or(pinned).to_owned()));
        }
        if self.compiler.is_none() {
            return Ok(None);
        }
        for standard in &language.standards {
            let flag = format!("{}{standard}", language.standard_flag);
            if self.knows_flag(&flag, context)? {
                return Ok(Some(standard.clone()));
            }
        }
        Ok(None)
    }
}

impl BuildContext<'_> {
    /// Finds a compiler, and what distinguishes it from any other.
    fn identify(&self, name: &str, language: &Language) -> Result<Tool> {
        let on_path = self.locate(name, language)?;
        let path = language.family().real_tool(on_path, language, *self)?;
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        // `clang++` is a link to `clang`.
        let own_name = file_name(Path::new(name)).replace("clang++", "clang");
        // A script, ccache or one of Apple's shims may start any compiler at all.
        let is_launcher =
            process::HAS_SHIMS || !is_native(&real) || !file_name(&real).contains(&own_name);
        // A language has a `version` key if asking is too slow for every build.
        let mut version = None;
        if is_launcher && language.version.is_none() {
            version = Some(self.ask(&path, &["--version"])?.stderr.text());
        }
        let identity = digest(&(real.as_os_str(), Stamp::of(&real), version));
        Ok(Tool { path, identity })
    }

    /// The version of a language's first tool, and the standard that it is asked for.
    pub fn describe(&self, language: &Language) -> Result<String> {
        let recipe = Recipe::new(language, Profile::Judge, self.root, *self)?;
        let tool = recipe.compiler_path().or(recipe.runner.as_deref());
        let tool = tool.unwrap_or(Path::new(""));
        let version = self.version(tool, language)?;
        if version.is_none() {
            recipe.ensure_compiler_works(*self)?;
        }
        let version = version.unwrap_or_else(|| tool.display().to_string());
        Ok(match recipe.standard_flag() {
            Some(standard) => format!("{version}, {standard}"),
            None => version,
        })
    }

    fn version(&self, tool: &Path, language: &Language) -> Result<Option<String>> {
        let mut answer = match &language.version {
            Some(arguments) => self.ask(tool, &arguments.0)?,
            None => self.ask(tool, &["--version"])?,
        };
        // Java 8 knows only this spelling.
        if !answer.succeeded() && language.family == FamilyName::Java {
            answer = self.ask(tool, &["-version"])?;
        }
        if !answer.succeeded() {
            return Ok(None);
        }
        let has_digit = |line: &&str| line.contains(|next: char| next.is_ascii_digit());
        let output = answer.stderr.text();
        Ok(output.lines().find(has_digit).map(str::to_owned))
    }
}
