//! All that depends on a language. A language is a row of data, and names its `Family`.

mod background;
mod bundle;
mod c;
mod crash;
mod debugger;
mod definition;
mod entry;
mod family;
mod frames;
mod generic;
mod inputs;
mod java;
mod others;
mod python;
mod recipe;
mod rust;
mod stage;
mod standards;
mod toolchain;
mod values;
mod warnings;

pub use background::Background;
pub use bundle::{Bundle, BundleOptions, is_system};
pub use crash::{cause, tells_of_exception};
pub use debugger::DEBUGGER_INPUT;
pub use definition::{Language, Languages};
pub use entry::EntryPoint;
pub use family::{Additions, Refusal, Unit};
pub use frames::{STACK_VARIABLES, before_crash, frames, has_local_prints};
pub use inputs::{SOURCE_LIMIT, read_depfile, read_source, scan};
pub use others::not_set_up;
pub use recipe::{Recipe, Value, value};
pub use rust::describe_to_editor;
pub use stage::Stage;
pub use toolchain::{Aim, MissingTool, Tools};
