//! Starts the threads that send messages, and handles each message.

use std::io::{IsTerminal, stdin};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Instant;

use anyhow::Result;

use super::keys;
use super::message::{Key, Message};
use super::session::{Options, Session};
use super::workspace::WatchedWorkspace;
use crate::listener::Listener;
use crate::process::{KeyMode, interruption};
use crate::report::{Redraw, Reporter, View};

/// A flood of hints must not delay those that are due.
const MESSAGES_AT_ONCE: usize = 1000;

/// Why a session ended.
#[derive(PartialEq)]
enum End {
    Quit,
    WorkspaceMoved,
}

/// Runs until the user quits.
pub fn run(options: &Options, listener: Option<Listener>) -> Result<()> {
    let key_mode = KeyMode::enter();
    let has_keys = key_mode.is_some();
    let reporter = Reporter::new(View::Watch { has_keys }, options.json);
    let mut watched = WatchedWorkspace::find(options.problem.clone())?;

    let (sender, messages) = mpsc::channel();
    // The system stops a background job that reads its terminal.
    if has_keys || !stdin().is_terminal() {
        keys::read_in_background(sender.clone());
    }
    forward_interruption(sender.clone());
    let server = listener.map(|listener| {
        let sender = sender.clone();
        listener.serve(move |event| _ = sender.send(Message::Report(event)))
    });

    let mut last_judged = None;
    loop {
        let mut session = Session::new(watched, options, &reporter, sender.clone());
        if serve(&mut session, &messages) == End::Quit {
            break;
        }
        if let Some(name) = session.current.take() {
            last_judged = Some(name.id);
        }
        watched = WatchedWorkspace::find(last_judged.clone())
            .or_else(|_| WatchedWorkspace::find(None))?;
    }
    if let Some(server) = server {
        server.close();
    }
    interruption().check()?;
    Ok(())
}

fn forward_interruption(sender: Sender<Message>) {
    thread::spawn(move || {
        interruption().wait();
        let _ = sender.send(Message::Interrupted);
    });
}

fn serve(session: &mut Session, messages: &Receiver<Message>) -> End {
    session.rescan_all();
    loop {
        for message in receive(messages, session.hints.pending.next_due()) {
            match message {
                Message::Interrupted | Message::Key(Key::Quit, _) => return End::Quit,
                Message::Key(key, _done) => session.press(key),
                Message::Prompt(text) => session.reporter.redraw(Redraw::Prompt(text)),
                Message::Paste(text) => session.paste(&text),
                Message::BeginCase(reply) => session.begin_case(&reply),
                Message::Case(input, answer) => session.add_typed_case(&input, &answer),
                Message::Jump(name) => session.jump(name),
                Message::Hint(path, change) => session.note_event(&path, change),
                Message::Overflow => session.note_everything(),
                Message::Report(event) => session.reporter.report(event),
                Message::Job(number, update) => session.accept_update(number, update),
            }
        }
        if session.watched.has_moved() {
            return End::WorkspaceMoved;
        }
        let due = session.hints.pending.take_due(Instant::now());
        if !due.is_empty() {
            session.rescan(&due);
        }
        session.relay_updates();
    }
}

/// Waits for a message until `deadline`, and then takes those that have arrived.
fn receive(
    messages: &Receiver<Message>,
    deadline: Option<Instant>,
) -> impl Iterator<Item = Message> {
    let first = match deadline {
        Some(deadline) => {
            let wait = deadline.saturating_duration_since(Instant::now());
            messages.recv_timeout(wait).ok()
        }
        None => messages.recv().ok(),
    };
    let rest = messages.try_iter().take(MESSAGES_AT_ONCE);
    first.into_iter().chain(rest)
}
