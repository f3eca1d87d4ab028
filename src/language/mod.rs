//! All that depends on a language. A language is a row of data, and names its `Family`.

mod background;
mod build_kind;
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
mod java_classes;
mod lexer;
mod others;
mod python;
mod recipe;
mod rust;
mod source_facts;
mod source_file;
mod stage;
mod standards;
mod templates;
mod toolchain;
mod values;
mod warnings;

pub use background::Background;
pub use build_kind::{BuildKind, BuildShortcut};
pub use bundle::{Bundle, BundleOptions, is_system};
pub use crash::{cause, tells_of_exception};
pub use debugger::DEBUGGER_INPUT;
pub use definition::{Language, Languages};
pub use entry::EntryPoint;
pub use family::{Additions, Refusal, Unit};
pub use frames::{STACK_VARIABLES, before_crash, frames};
pub use inputs::{read_depfile, scan};
pub use others::not_set_up;
pub use recipe::{Recipe, Value, value};
pub use rust::describe_to_editor;
pub use source_file::{
    SOURCE_LIMIT, as_comment, is_header, is_main_module, is_plain_c, read_source,
};
pub use stage::Stage;
pub use templates::rename_main_class;
pub use toolchain::{BuildContext, MissingTool};
