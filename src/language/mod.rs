//! All that depends on a language. A language is a row of data, and names its `Family`.
//!
//! The modules below are in layers. Each layer uses only those that are listed before it.

// Text and values that need no language's row.
mod background;
mod build_kind;
mod comments;
mod depfile;
mod edits;
mod lexer;
mod placeholders;
mod sites;
mod source_file;
mod values;

// The rows, and what they tell about a text.
mod crash;
mod definition;
mod diagnostics;
mod entry;
mod java_classes;
mod languages;
mod own_flags;
mod source_facts;
mod strictness;
mod templates;

// What describes one build.
mod recipe;
mod stage;
mod standards;
mod toolchain;
mod unit;

// The traits that a family implements, and the code that families share.
mod bundle;
mod debugger;
mod family;
mod inputs;
mod native;
mod sampler;

// The families.
mod c;
mod generic;
mod go;
mod java;
mod python;
mod rust;

// Choosing a language's family, and what needs that choice.
mod rust_analyzer;
mod setup;
mod site_recipe;

pub use background::Background;
pub use build_kind::{BuildKind, BuildShortcut};
pub use bundle::{Bundle, BundleOptions};
pub use crash::{
    STACK_VARIABLES, before_crash, brief_cause, cause, frames, tells_of_assertion,
    tells_of_dead_thread, tells_of_exception,
};
pub use debugger::{DEBUGGER_INPUT, DEBUGGER_VARIABLES};
pub use definition::{Isolation, Language, Strictness};
pub use depfile::Depfile;
pub use diagnostics::{blames_source, ensure_compiler_is_complete};
pub use entry::EntryPoint;
pub use family::{Additions, LibraryCompileError, PrecompiledHeader, Shortcuts, WorkFolder};
pub use inputs::scan;
pub use languages::{Languages, has_shebang};
pub use native::{STACK_SIZE_VARIABLE, stack_flags};
pub use placeholders::{Placeholder, memory_placeholders, placeholder};
pub use recipe::{PROGRAM_FILES, Recipe};
pub use rust_analyzer::describe_to_editor;
pub use sampler::{SAMPLES_FILE, Stack};
pub use sites::{ONLINE_JUDGE, Site};
pub use source_file::{
    SOURCE_LIMIT, as_comment, is_header, is_main_module, is_plain_c, is_system, not_set_up,
    read_code, read_source,
};
pub use stage::Stage;
pub use standards::comparable_error;
pub use templates::rename_main_class;
pub use toolchain::{BuildContext, MissingTool};
pub use unit::Unit;
