//! What is done about a failure once its verdict is out. None of it can change the verdict.

use anyhow::Result;

use super::context::Context;
use super::diagnosis::diagnose;
use super::formats::InputFormat;
use super::judging::{Judging, Outcome};
use super::locate::locate;
use super::testing::Options;
use super::visualizer::{draw, drawing_of};
use crate::model::{Cancelled, Data, Event, Finding, Located, Verdict, is_cancelled};

/// Emits what can be found out about the failures of `outcome`.
pub fn explain(judging: Judging, outcome: &Outcome, options: Options) -> Result<(), Cancelled> {
    let Judging {
        context, problem, ..
    } = judging;
    let Some(shown) = outcome.failures.first() else {
        return Ok(());
    };
    let tell = |finding: Result<Option<Finding>>| match finding {
        Err(error) if is_cancelled(&error) => Err(Cancelled),
        finding => {
            let finding =
                finding.inspect_err(|error| log::info!("the failure was not explained: {error:#}"));
            finding.into_iter().flatten().for_each(|finding| {
                (context.emit)(Event::Finding {
                    subject: judging.subject(),
                    finding,
                })
            });
            Ok(())
        }
    };
    // These builds are no verdict's, so their events and their files are nobody's news.
    let quiet = Judging {
        context: Context {
            emit: &drop,
            on_build: &|_| (),
            ..context
        },
        ..judging
    };
    let mut located = None;
    if options.explains {
        if let Err(error) = InputFormat::written(problem, None) {
            context.warn(format!("{error:#}"));
        }
        tell(
            locate(quiet, shown)
                .map(|found| found.map(|found| Finding::Located(located.insert(found).clone()))),
        )?;
        let crash = outcome
            .failures
            .iter()
            .find(|report| report.verdict == Verdict::RuntimeError);
        tell(diagnose(quiet, crash.unwrap_or(shown), &outcome.inputs))?;
    }
    match located.filter(|_| options.visualize) {
        Some(Located {
            case,
            path,
            output,
            answer,
            ..
        }) => {
            let files = [
                &Data::File(path),
                &Data::Bytes(output.into()),
                &Data::Bytes(answer.into()),
            ];
            tell(Ok(
                draw(context, problem, &case, files)?.map(|bytes| Finding::Drawing { case, bytes })
            ))?;
        }
        None if options.visualize => tell(Ok(drawing_of(context, problem, shown)?))?,
        None => {}
    }
    Ok(())
}
