//! Receives problems from the Competitive Companion browser extension.

mod http;
mod receive;
mod server;

pub use server::Listener;
