//! Receives problems from the Competitive Companion browser extension.

mod http;
mod listener;
mod store;

pub use listener::Listener;
