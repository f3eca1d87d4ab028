//! `judge.toml`, `problem.toml`, and the languages.

mod file;
mod languages;
mod quantities;
mod settings;
mod table;
mod workspace;

pub use file::{Scope, SettingsFile, anchor_paths};
pub use languages::{Family, Language, Languages};
pub use quantities::{parse_duration, parse_size};
pub use settings::Settings;
pub use workspace::{WORKSPACE_FILE, Workspace};
