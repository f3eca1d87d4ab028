//! Asking a problem's validator whether an input is valid.

use std::path::Path;

use anyhow::Result;

use super::helper::Helper;
use crate::cache::Slot;
use crate::model::Cancel;
use crate::process::{Execution, Streams};

/// Runs `validator` on `input`. The input is valid if the run succeeds.
pub fn validate(
    validator: &Helper,
    input: &Path,
    slot: &Slot,
    cancel: &Cancel,
) -> Result<Execution> {
    let streams = Streams {
        stdin: Some(slot.open(&slot.copy(input, "stdin")?)?.into()),
        ..Streams::default()
    };
    validator.run(&[], &slot.empty_folder("helper")?, streams, cancel)
}
