//! One small reader for each way of laying out a problem.

pub mod beside;
pub mod cargo_compete;
pub mod companion;
pub mod kattis;
mod kattis_cases;
pub mod pairs;
pub mod polygon;
pub mod yaml;

/// How a problem's files are laid out.
#[derive(Clone, Debug)]
pub enum Layout {
    /// One problem, with pairs of files for cases.
    Plain,
    /// One of several sources that each have CPH's or CompetiTest's cases. Holds its stem.
    Beside(String),
    CargoCompete(String),
    Kattis,
    Polygon,
    /// Holds the reason.
    Unreadable(String),
}
