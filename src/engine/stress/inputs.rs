//! Where the inputs of a stress test come from: a generator or a format, checked by a validator.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};

use crate::cache::Slot;
use crate::engine::context::Context;
use crate::engine::formats::{InputFormat, Origin, saved_by, size_of, text_of};
use crate::engine::solution::{Helper, build_validator, validate};
use crate::files::children;
use crate::format::{Order, Shape, Strictness};
use crate::model::{Cancel, Data, Event};
use crate::problem::{Problem, Role, is_misnamed_generator, is_untouched};
use crate::process::{ExitReason, Streams};
use crate::text::shown;

/// The name of a generated input's file in a slot.
const GENERATED: &str = "generated";
/// Checking a larger case against the format would delay the search. `judge format` checks all.
const LARGEST_TO_CHECK: u64 = 2_000_000;

/// What is asked of a generator or a format.
#[derive(Clone, Copy, Default)]
pub struct GeneratorArgs {
    pub seed: u32,
    pub size: u32,
    /// How many tests a format puts in one input, if not its usual number.
    pub tests: Option<u64>,
    /// The shape that a format gives its input.
    pub shape: Option<Shape>,
}

impl GeneratorArgs {
    /// With `seed` itself, cut to the 31 bits that a generator's `int` can hold.
    pub fn exact(seed: u64, size: u32) -> Self {
        Self {
            seed: seed as u32 & 0x7fff_ffff,
            size,
            ..Self::default()
        }
    }

    /// What a format is asked for.
    pub fn order(self) -> Order {
        Order {
            size: self.size,
            tests: self.tests,
            shape: self.shape,
        }
    }

    /// One run repeats no seed, and runs with close seeds share no inputs.
    pub fn for_round(run_seed: u64, round: usize, size: u32) -> Self {
        let [a, b, c, d, ..] = *blake3::hash(&run_seed.to_le_bytes()).as_bytes();
        // An odd step visits every seed, and a large one suits weak generators.
        let step = (round as u32).wrapping_mul(0x9e37_79b1);
        let seed = u32::from_le_bytes([a, b, c, d]).wrapping_add(step);
        Self::exact(seed.into(), size)
    }
}

impl fmt::Display for GeneratorArgs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "seed {} and size {}", self.seed, self.size)
    }
}

/// Which inputs and programs a stress test uses.
#[derive(Clone, Copy, Default)]
pub struct Setup<'a> {
    /// The text after `--format`. It replaces the generator.
    pub format: Option<&'a str>,
    /// The case to shrink. No generator is used, and a guessed format must fit it.
    pub case: Option<&'a str>,
    /// Replaces the problem's `brute`.
    pub brute: Option<&'a Path>,
    /// Whether the solution is also built with checks.
    pub with_checks: bool,
}

/// A problem's ways to make an input and to check one. For a search, it has a generator, a format,
/// or both.
pub struct Inputs {
    pub generator: Option<Helper>,
    pub format: Option<InputFormat>,
    pub validator: Option<Helper>,
    /// Whether an input is surely legal for this problem, so that it may become a case.
    pub are_trusted: bool,
}

/// One input, in clean form.
pub struct Input {
    pub path: PathBuf,
    pub tests: u64,
}

impl Inputs {
    /// Builds the helpers, and reads the format. With no generator and no format, it guesses one.
    pub fn find(
        context: Context,
        problem: &Problem,
        setup: Setup,
        solution_folder: Option<&Path>,
    ) -> Result<Self> {
        let mut generator = None;
        if setup.format.is_none() && setup.case.is_none() {
            generator = build_generator(context, problem, solution_folder)?;
        }
        let mut inputs = Self {
            generator,
            format: InputFormat::written(problem, setup.format)?,
            validator: build_validator(context, problem, solution_folder)?,
            are_trusted: true,
        };
        if let Some(format) = &inputs.format {
            inputs.are_trusted = check_against_cases(context, problem, format)?;
        } else if inputs.generator.is_none() {
            let guess = match InputFormat::guessed(problem, setup.case, context.cancel) {
                // A validator is enough to shrink a case.
                Err(_) if setup.case.is_some() && inputs.validator.is_some() => return Ok(inputs),
                guess => guess?,
            };
            context.emit(Event::Guess {
                format: guess.format.text.clone(),
                message: guess.guess_note(
                    problem,
                    &saved_by(problem.target.command("format").flag("--save")),
                ),
            });
            for note in &guess.notes {
                context.note(note.clone());
            }
            inputs.format = Some(guess);
            inputs.are_trusted = false;
        }
        inputs.are_trusted |= inputs.validator.is_some();
        Ok(inputs)
    }

    /// Whether the inputs come from a guess.
    pub fn are_guessed(&self) -> bool {
        let format = self.format.as_ref();
        format.is_some_and(|format| format.origin == Origin::Guessed)
    }

    /// Why a run on a guessed format proves little, if nothing failed.
    pub fn doubt(&self) -> Option<&'static str> {
        let format = self
            .format
            .as_ref()
            .filter(|it| it.origin == Origin::Guessed)?;
        Some(match format.limits_from {
            Some(_) => "its limits may be misread: check the format, and save it",
            None => "real inputs may be far larger: the limits are unknown",
        })
    }

    /// The conditions of the statement that an input may break.
    pub fn unchecked(&self) -> Vec<String> {
        match &self.format {
            Some(it) if self.generator.is_none() && self.validator.is_none() => {
                it.format.unchecked()
            }
            _ => Vec::new(),
        }
    }

    /// What makes the inputs, for a message.
    pub fn title(&self) -> &str {
        match &self.generator {
            Some(generator) => &generator.title,
            None => "the format",
        }
    }

    /// One input, which no validator has checked.
    pub fn generate(&self, args: GeneratorArgs, slot: &Slot, cancel: &Cancel) -> Result<Input> {
        let Some(generator) = &self.generator else {
            let format = self.format.as_ref().context("no format")?;
            let generated = format.generate(args.seed.into(), args.order(), cancel)?;
            return Ok(Input {
                path: slot.write(GENERATED, generated.text.as_bytes())?,
                tests: generated.tests,
            });
        };
        let arguments = [args.seed, args.size].map(|number| number.to_string().into());
        let streams = Streams::to(slot.create(GENERATED)?);
        let run = generator.run(&arguments, &slot.empty_folder("helper")?, streams, cancel)?;
        if !run.succeeded() {
            return Err(generator.failure(&run, &format!("given {args}")));
        }
        let path = slot.clean(&Data::File(slot.path(GENERATED)), "cleaned")?;
        let tests = self.count_tests(&path)?;
        Ok(Input { path, tests })
    }

    /// It is 1, unless a format can split the input.
    fn count_tests(&self, input: &Path) -> Result<u64> {
        if let Some(InputFormat { format, .. }) = &self.format
            && format.has_tests()
            && let Ok(split) = format.read(&text_of(&Data::File(input.into()))?, Strictness::Layout)
        {
            return Ok(split.tests.len() as u64);
        }
        Ok(1)
    }

    /// As `generate`. If the validator refuses a format's input, this gives `None`. If it refuses
    /// a generator's, that is an error.
    pub fn generate_legal(
        &self,
        args: GeneratorArgs,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Option<Input>> {
        let input = self.generate(args, slot, cancel)?;
        let Some(validator) = &self.validator else {
            return Ok(Some(input));
        };
        let run = validate(validator, &input.path, slot, cancel)?;
        match run.exit {
            ExitReason::Exited(0) => Ok(Some(input)),
            ExitReason::Exited(_) | ExitReason::Signalled(_) if self.generator.is_none() => {
                Ok(None)
            }
            ExitReason::Exited(_) => bail!(
                "{} refused what {} printed for {args}; correct one of them\n{}",
                validator.title,
                self.title(),
                run.stderr.text().trim_end()
            ),
            _ => Err(validator.failure(&run, &format!("on the input for {args}"))),
        }
    }

    /// Writes an input that we have made. `None` if the validator refuses it.
    pub fn write_legal(
        &self,
        bytes: &[u8],
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Option<PathBuf>> {
        let path = slot.write(GENERATED, bytes)?;
        if let Some(validator) = &self.validator
            && !validate(validator, &path, slot, cancel)?.succeeded()
        {
            return Ok(None);
        }
        Ok(Some(path))
    }
}

/// Whether the cases have the layout of `format`. For a stated format, it is an error if not.
fn check_against_cases(context: Context, problem: &Problem, format: &InputFormat) -> Result<bool> {
    let is_stated = format.origin == Origin::Stated;
    let first_mismatch = |strictness| {
        let small = problem
            .cases
            .iter()
            .filter(|case| size_of(case) <= LARGEST_TO_CHECK);
        format.first_mismatch(small, strictness, context.cancel)
    };
    if let Some(mismatch) = first_mismatch(Strictness::Layout)? {
        if is_stated {
            bail!(mismatch);
        }
        context.warn(mismatch);
        return Ok(false);
    }
    if is_stated && let Some(mismatch) = first_mismatch(Strictness::Legal)? {
        context.warn(mismatch);
    }
    Ok(true)
}

/// `None` if the problem has no generator that someone has written.
fn build_generator(
    context: Context,
    problem: &Problem,
    solution_folder: Option<&Path>,
) -> Result<Option<Helper>> {
    let Some(source) = problem.helper(Role::Generator)? else {
        warn_of_misnamed_generator(context, problem);
        return Ok(None);
    };
    if is_untouched(context.workspace, problem, source) {
        let path = shown(&source.path);
        context.note(format!("{path} is still the template, so it is not used"));
        return Ok(None);
    }
    Helper::build_from(context, problem, Role::Generator, source, solution_folder).map(Some)
}

fn warn_of_misnamed_generator(context: Context, problem: &Problem) {
    let is_misnamed = |path: &PathBuf| {
        is_misnamed_generator(path) && problem.settings.languages.of(path).is_some()
    };
    if let Some(path) = children(&problem.folder).find(is_misnamed) {
        context.warn(format!(
            "{} is not used; name it `{}`, and it is called with a seed and a size",
            shown(&path),
            problem.helper_stem(Role::Generator)
        ));
    }
}
