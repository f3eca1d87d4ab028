//! The programs of a stress test, built and ready to try one input at a time.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow, bail};

use crate::build::{Build, Built, Program};
use crate::cache::{Cache, Slot, Slots};
use crate::engine::{Brute, CaseRun, Context, Grader, Helper, NoAnswer, Referees, Runner};
use crate::files::Fingerprint;
use crate::model::{Cancel, Data, Event, Profile, Subject, Summary, Verdict};
use crate::problem::{Case, Problem, Role};
use crate::process::{Ending, Execution, Streams};
use crate::text::{command_line, shown};

/// The `SIZE` that stands for the problem's limits.
pub const LARGEST_SIZE: u32 = 100;

/// The generator's arguments.
#[derive(Clone, Copy)]
pub struct GeneratorArgs {
    pub seed: u32,
    pub size: u32,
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
        }
    }
}

impl fmt::Display for GeneratorArgs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "seed {} and size {}", self.seed, self.size)
    }
}

/// A problem's solution and helpers, built.
pub struct Programs {
    pub problem: Problem,
    pub subject: Subject,
    pub slots: Slots,
    pub generator: Helper,
    pub validator: Option<Helper>,
    /// The user's files that the solution was built from.
    pub inputs: Fingerprint,
    brute: Option<Brute>,
    solution: Program,
    referees: Referees,
    cache: Cache,
}

impl Programs {
    /// `None` if the solution does not compile, which has then been reported.
    pub fn build(context: Context, problem: Problem, needs_answers: bool) -> Result<Option<Self>> {
        let needs_brute = needs_answers && !problem.interactive;
        require_helpers(&problem, needs_brute)?;
        let source = problem.required_solution()?.clone();

        let subject = problem.subject(Some(&source), Profile::Judge);
        context.announce(format!("building the programs of {}", problem.id));

        let helper = |role: Role| Helper::build(context, &problem, role);
        let brute = || {
            if needs_brute {
                Brute::build(context, &problem)
            } else {
                Ok(None)
            }
        };
        let (helpers, Build { outcome, inputs }, brute) = std::thread::scope(|scope| {
            let helpers =
                scope.spawn(|| anyhow::Ok((helper(Role::Generator)?, helper(Role::Validator)?)));
            let (solution, brute) = (context.build(&problem, &source, Profile::Judge), brute());
            (helpers.join(), solution, brute)
        });
        let (generator, validator) =
            helpers.map_err(|_| anyhow!("lost the build of the generator"))??;
        let (built, brute) = (outcome?, brute?);
        let solution = match built {
            Built::Ready(program) => *program,
            Built::Refused(said) => {
                (context.emit)(Event::Result(
                    subject,
                    Summary::new(Verdict::CompileError, said),
                ));
                return Ok(None);
            }
        };
        let referees = if needs_answers || problem.interactive {
            Referees::build(context, &problem)?
        } else {
            Referees::default()
        };
        Ok(Some(Self {
            generator: generator.context("no generator")?,
            slots: Slots::new(context.cache()),
            cache: context.cache().clone(),
            problem,
            subject,
            inputs,
            validator,
            brute,
            solution,
            referees,
        }))
    }

    /// The generator's input, in clean form.
    pub fn generate(&self, args: GeneratorArgs, slot: &Slot, cancel: &Cancel) -> Result<PathBuf> {
        let arguments = [args.seed, args.size].map(|number| number.to_string().into());
        let streams = Streams::to(slot.create("generated")?);
        let run = self
            .generator
            .run(&arguments, &slot.empty_folder("helper")?, streams, cancel)?;
        if !run.succeeded() {
            return Err(self.generator.failure(&run, &format!("given {args}")));
        }
        slot.clean(&Data::File(slot.path("generated")), "cleaned")
    }

    /// As `generate`, and it is an error if the validator refuses the input.
    pub fn generate_legal(
        &self,
        args: GeneratorArgs,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<PathBuf> {
        let input = self.generate(args, slot, cancel)?;
        let Some(validator) = &self.validator else {
            return Ok(input);
        };
        let run = validate(validator, &input, slot, cancel)?;
        match run.ending {
            Ending::Exited(0) => Ok(input),
            Ending::Exited(_) => {
                let (said, generator) = (run.stderr.text(), &self.generator.title);
                let message = format!(
                    "{} refused what {generator} printed for {args}; correct one of them\n{said}",
                    validator.title
                );
                bail!("{}", message.trim_end())
            }
            _ => Err(validator.failure(&run, &format!("on the input for {args}"))),
        }
    }

    /// Writes an input of our own making. `None` unless a validator accepts it.
    pub fn propose(&self, bytes: &[u8], slot: &Slot, cancel: &Cancel) -> Result<Option<PathBuf>> {
        let (Some(validator), path) = (&self.validator, slot.path("generated")) else {
            return Ok(None);
        };
        slot.create("generated")?
            .write_all(bytes)
            .with_context(|| self.cache.cannot_write())?;
        let run = validate(validator, &path, slot, cancel)?;
        Ok(run.succeeded().then_some(path))
    }

    /// The case for `input`, with `brute`'s answer if there is a `brute`, and the time that took.
    pub fn solve(
        &self,
        input: &Path,
        args: GeneratorArgs,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Result<(Case, Duration), NoAnswer>> {
        let mut case = Case::new(
            format!("size-{}", args.size),
            Data::File(input.to_owned()),
            None,
        );
        let Some(brute) = &self.brute else {
            return Ok(Ok((case, Duration::ZERO)));
        };
        let answer = brute.solve(
            &self.problem,
            input,
            &format!("on the input for {args}"),
            slot,
            cancel,
        )?;
        Ok(answer.map(|answer| {
            case.answer = Some(Data::File(answer.path));
            (case, answer.cpu)
        }))
    }

    /// A fault of the checker or the interactor is an error, since it says nothing of the solution.
    pub fn grade(
        &self,
        case: &Case,
        args: GeneratorArgs,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<CaseRun> {
        let runner = Runner {
            problem: &self.problem,
            program: &self.solution,
            cache: &self.cache,
        };
        let grader = Grader {
            runner,
            referees: &self.referees,
        };
        let graded = grader.grade(case, slot, cancel)?;
        if graded.report.verdict == Verdict::JudgeError {
            bail!(
                "on the input for {args}, {}",
                graded.report.message.unwrap_or_default()
            );
        }
        Ok(graded)
    }
}

fn validate(validator: &Helper, input: &Path, slot: &Slot, cancel: &Cancel) -> Result<Execution> {
    let streams = Streams {
        stdin: Some(slot.open(&slot.copy(input, "stdin")?)?.into()),
        ..Streams::default()
    };
    validator.run(&[], &slot.empty_folder("helper")?, streams, cancel)
}

fn require_helpers(problem: &Problem, needs_brute: bool) -> Result<()> {
    let mut missing = Vec::new();
    for (role, is_needed) in [
        (Role::Generator, true),
        (Role::Brute, needs_brute),
        (Role::Interactor, problem.interactive),
    ] {
        if is_needed && problem.helper(role)?.is_none() {
            missing.push(role);
        }
    }
    let Some(first) = missing.first() else {
        return Ok(());
    };
    let names: Vec<&str> = missing.iter().map(|role| role.name()).collect();
    let advice = match first {
        Role::Interactor => format!(
            "write {}.rs",
            shown(&problem.folder.join(problem.helper_stem(*first)))
        ),
        _ => format!(
            "`{}` adds a template to fill in",
            command_line(&["judge", "new", &problem.id, "--stress"])
        ),
    };
    bail!("{} has no {}; {advice}", problem.id, names.join(" and no "))
}
