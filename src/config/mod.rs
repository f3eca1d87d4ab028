//! The settings files, `judge.toml` and `problem.toml`, and the settings that follow from them.

mod cases_pattern;
mod edit;
mod file;
mod settings;
mod values;
mod workspace;

pub use cases_pattern::{CasesPattern, Filling};
pub use edit::set_key;
pub use file::{Scope, SettingsFile};
pub use settings::Settings;
pub use workspace::{WORKSPACE_FILE, Workspace, has_settings};
