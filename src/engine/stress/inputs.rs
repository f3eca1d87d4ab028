//! Where the inputs of a stress test come from: a generator or a format, under a validator.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};

use crate::cache::{Slot, Slots};
use crate::engine::{Context, Helper, InputFormat, Origin, text_of};
use crate::files::{children, stem};
use crate::format::Strictness;
use crate::model::{Cancel, Data, Event};
use crate::problem::{Problem, Role, is_untouched};
use crate::process::{Execution, ExitReason, Streams};
use crate::text::shown;

/// What is asked of a generator or a format.
#[derive(Clone, Copy, Default)]
pub struct GeneratorArgs {
    pub seed: u32,
    pub size: u32,
    /// How many tests a format is to put in one input, if not its usual number.
    pub tests: Option<u64>,
}

impl GeneratorArgs {
    /// Runs with neighbouring seeds share no inputs, and one run repeats no seed.
    pub fn new(run_seed: u64, round: usize, size: u32) -> Self {
        let start = blake3::hash(&run_seed.to_le_bytes());
        let start =
            u32::from_le_bytes(*start.as_bytes().first_chunk().expect("a hash has 32 bytes"));
        // An odd stride visits every seed, and spares weak generators a run of neighbouring ones.
        Self {
            seed: start.wrapping_add((round as u32).wrapping_mul(0x9e37_79b1)) & 0x7fff_ffff,
            size,
            tests: None,
        }
    }
}

impl fmt::Display for GeneratorArgs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "seed {} and size {}", self.seed, self.size)
    }
}

/// A problem's ways to make an input, and to tell a legal one. It has a generator or a format, or both.
pub struct Inputs {
    pub generator: Option<Helper>,
    pub format: Option<InputFormat>,
    pub validator: Option<Helper>,
    /// Whether an input is surely of this problem, so that it may become a case.
    pub are_trusted: bool,
}

/// One input, in clean form.
pub struct Input {
    pub path: PathBuf,
    pub tests: u64,
}

impl Inputs {
    /// `flag` is the text after `--format`. A guess takes in the case called `case`.
    pub fn find(
        context: Context,
        problem: &Problem,
        flag: Option<&str>,
        case: Option<&str>,
    ) -> Result<Self> {
        let generator = if flag.is_some() {
            None
        } else {
            Helper::build(context, problem, Role::Generator)?
        };
        let mut inputs = Self {
            generator,
            format: InputFormat::written(problem, flag)?,
            validator: Helper::build(context, problem, Role::Validator)?,
            are_trusted: true,
        };
        if inputs.has_unfit_template(context, problem)?
            || (case.is_some() && inputs.validator.is_none())
        {
            inputs.generator = None;
        }
        if let Some(format) = &inputs.format {
            match (format.origin, format.misfit(problem, Strictness::Layout)?) {
                (Origin::Stated, Some(misfit)) => bail!(misfit),
                (Origin::Stated, None) => format
                    .misfit(problem, Strictness::Legal)?
                    .into_iter()
                    .for_each(|misfit| context.warn(misfit)),
                (_, misfit) => {
                    inputs.are_trusted = misfit.is_none();
                    misfit.into_iter().for_each(|misfit| context.warn(misfit));
                }
            }
        } else if inputs.generator.is_none() {
            let is_misnamed = |path: &PathBuf| {
                stem(path).eq_ignore_ascii_case("gen")
                    && problem.settings.languages.of(path).is_some()
            };
            if let Some(path) = children(&problem.folder).find(is_misnamed) {
                context.warn(format!(
                    "{} is not used; name it `{}`, and it is called with a seed and a size",
                    shown(&path),
                    problem.helper_stem(Role::Generator)
                ));
            }
            let guess = inputs
                .format
                .insert(InputFormat::guessed(problem, case, context.cancel)?);
            (context.emit)(Event::Guess {
                format: guess.format.text.clone(),
                message: guess.guess_note(problem),
            });
            inputs.are_trusted = false;
        }
        inputs.are_trusted |= inputs.validator.is_some();
        Ok(inputs)
    }

    /// Whether the generator is still its template, and prints something else than this problem reads.
    fn has_unfit_template(&self, context: Context, problem: &Problem) -> Result<bool> {
        let is_template = self.generator.is_some()
            && problem
                .helper(Role::Generator)?
                .is_some_and(|source| is_untouched(context.workspace, problem, source));
        let Some(format) = is_template
            .then(|| InputFormat::of(problem, None, context.cancel).ok())
            .flatten()
        else {
            return Ok(false);
        };
        let args = GeneratorArgs::new(0, 0, 20);
        let printed = Slots::new(context.cache())
            .with(|slot| text_of(&Data::File(self.generate(args, slot, context.cancel)?.path)))?;
        Ok(format.origin == Origin::Stated
            || format.format.read(&printed, Strictness::Layout).is_err())
    }

    /// Whether the inputs come from a guess.
    pub fn are_guessed(&self) -> bool {
        self.format
            .as_ref()
            .is_some_and(|format| format.origin == Origin::Guessed)
    }

    /// What makes the inputs, for a message.
    pub fn title(&self) -> &str {
        self.generator
            .as_ref()
            .map_or("the format", |generator| &generator.title)
    }

    /// One input, which no validator has seen.
    pub fn generate(&self, args: GeneratorArgs, slot: &Slot, cancel: &Cancel) -> Result<Input> {
        let Some(generator) = &self.generator else {
            let made = self.format.as_ref().context("no format")?.generate(
                args.seed.into(),
                args.size,
                args.tests,
            )?;
            return Ok(Input {
                path: write(made.text.as_bytes(), slot)?,
                tests: made.tests,
            });
        };
        let arguments = [args.seed, args.size].map(|number| number.to_string().into());
        let run = generator.run(
            &arguments,
            &slot.empty_folder("helper")?,
            Streams::to(slot.create("generated")?),
            cancel,
        )?;
        if !run.succeeded() {
            return Err(generator.failure(&run, &format!("given {args}")));
        }
        let path = slot.clean(&Data::File(slot.path("generated")), "cleaned")?;
        let tests = match self
            .format
            .as_ref()
            .filter(|format| format.format.has_tests())
        {
            Some(format) => format
                .format
                .read(&text_of(&Data::File(path.clone()))?, Strictness::Layout)
                .map_or(1, |split| split.tests.len()),
            None => 1,
        };
        Ok(Input {
            path,
            tests: tests as u64,
        })
    }

    /// As `generate`. A validator may refuse a format's input, which gives `None`; but not a generator's.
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

    /// Writes an input of our own making. `None` if a validator refuses it.
    pub fn propose(&self, bytes: &[u8], slot: &Slot, cancel: &Cancel) -> Result<Option<PathBuf>> {
        let path = write(bytes, slot)?;
        let run = self
            .validator
            .as_ref()
            .map(|validator| validate(validator, &path, slot, cancel))
            .transpose()?;
        Ok(run.is_none_or(|run| run.succeeded()).then_some(path))
    }
}

fn write(bytes: &[u8], slot: &Slot) -> Result<PathBuf> {
    slot.create("generated")?
        .write_all(bytes)
        .context("cannot write an input in .judge; check the free space")?;
    Ok(slot.path("generated"))
}

fn validate(validator: &Helper, input: &Path, slot: &Slot, cancel: &Cancel) -> Result<Execution> {
    let streams = Streams {
        stdin: Some(slot.open(&slot.copy(input, "stdin")?)?.into()),
        ..Streams::default()
    };
    validator.run(&[], &slot.empty_folder("helper")?, streams, cancel)
}
