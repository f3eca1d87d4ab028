mod config;
mod files;
mod model;
mod process;
mod text;
mod check;
mod problem;
mod build;
