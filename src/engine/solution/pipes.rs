//! The pipes between a solution and an interactor.
//!
//! We hold the pipes open too, so that neither side sees the end of its input, or a broken pipe,
//! before we have looked at how the other side ended.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::Scope;

use crate::model::{ByteSize, Cancel, Latch, Speaker, Transcript, lock};
use crate::process::Streams;

/// What the threads of one interaction share.
#[derive(Default)]
pub struct Link {
    pub stop_solution: Cancel,
    pub stop_interactor: Cancel,
    pub solution_ended: Latch,
    pub interactor_ended: Latch,
    /// Lets the interactor see the end of its input.
    pub end_input: Latch,
    output_limit: ByteSize,
    /// These three stay empty unless the interaction is relayed.
    solution_bytes: AtomicU64,
    interactor_bytes: AtomicU64,
    transcript: Mutex<Transcript>,
}

/// The standard streams of the two sides.
pub struct Ends {
    pub solution: Streams,
    pub interactor: Streams,
}

impl Link {
    /// Both sides stop when `cancel` is cancelled.
    pub fn new(cancel: &Cancel, output_limit: ByteSize) -> Self {
        Self {
            stop_solution: cancel.child(),
            stop_interactor: cancel.child(),
            output_limit,
            ..Self::default()
        }
    }

    /// Joins the two sides directly. This is fast, and records nothing.
    pub fn connect<'s>(&'s self, scope: &'s Scope<'s, '_>) -> io::Result<Ends> {
        let (from_solution, solution_out) = io::pipe()?;
        let (from_interactor, interactor_out) = io::pipe()?;
        let held_open = solution_out.try_clone()?;
        let ends = Ends {
            solution: Streams::new(from_interactor.try_clone()?, solution_out),
            interactor: Streams::new(from_solution.try_clone()?, interactor_out),
        };
        scope.spawn(|| {
            self.end_input.wait();
            drop(held_open);
        });
        scope.spawn(|| drain(from_solution, &self.interactor_ended));
        scope.spawn(|| drain(from_interactor, &self.solution_ended));
        Ok(ends)
    }

    /// Joins the two sides through threads that record a transcript, and enforce the output limit.
    pub fn connect_by_relay<'s>(&'s self, scope: &'s Scope<'s, '_>) -> io::Result<Ends> {
        let (from_solution, solution_out) = io::pipe()?;
        let (from_interactor, interactor_out) = io::pipe()?;
        let (solution_in, mut to_solution) = io::pipe()?;
        let (interactor_in, mut to_interactor) = io::pipe()?;
        scope.spawn(move || {
            self.relay(Speaker::Solution, from_solution, &mut to_interactor);
            self.end_input.wait();
        });
        scope.spawn(move || {
            self.relay(Speaker::Interactor, from_interactor, &mut to_solution);
        });
        Ok(Ends {
            solution: Streams::new(solution_in, solution_out),
            interactor: Streams::new(interactor_in, interactor_out),
        })
    }

    /// How much the solution has printed.
    pub fn printed(&self) -> ByteSize {
        ByteSize(self.solution_bytes.load(Ordering::Relaxed))
    }

    /// How many bytes both sides have sent.
    pub fn traffic(&self) -> u64 {
        self.printed().0 + self.interactor_bytes.load(Ordering::Relaxed)
    }

    /// What both sides have sent.
    pub fn transcript(&self) -> Transcript {
        lock(&self.transcript).clone()
    }

    /// Goes on reading after the other side has ended, so that the speaker sees no broken pipe.
    fn relay(&self, speaker: Speaker, mut from: PipeReader, to: &mut PipeWriter) {
        let sent = match speaker {
            Speaker::Solution => &self.solution_bytes,
            Speaker::Interactor => &self.interactor_bytes,
        };
        let mut chunk = vec![0; 64 << 10];
        while let Ok(length @ 1..) = from.read(&mut chunk) {
            lock(&self.transcript).push(speaker, &chunk[..length]);
            let _ = to.write_all(&chunk[..length]);
            sent.fetch_add(length as u64, Ordering::Relaxed);
            if self.printed() > self.output_limit {
                self.stop_solution.cancel();
            }
        }
    }
}

/// Reads a pipe once its reader has ended, so that the writer neither blocks nor sees a broken pipe.
fn drain(mut pipe: PipeReader, reader_ended: &Latch) {
    reader_ended.wait();
    let _ = io::copy(&mut pipe, &mut io::sink());
}
