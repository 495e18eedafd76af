//! Verifies many files on all cores.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::mpsc;

use crate::{Rejection, Simulation, Verdict, Verifier};

/// How many files each thread may be ahead of the one that is reported next. A file that waits
/// holds only its name and its verdict.
const LEAD: usize = 256;

impl<S: Simulation> Verifier<S> {
    /// Judges `files` on `rayon`'s threads, and passes each verdict to `report` in the order of
    /// `files`. Memory does not grow with their number.
    ///
    /// No file stops the batch, even one that makes the game panic. An error from `report` does.
    pub fn verify_all<P: AsRef<Path> + Send, E>(
        &self,
        files: impl IntoIterator<Item = P>,
        mut report: impl FnMut(P, Verdict<S>) -> Result<(), E>,
    ) -> Result<(), E> {
        let window = LEAD * rayon::current_num_threads();
        let mut files = files.into_iter().fuse();
        let mut waiting = VecDeque::new();
        rayon::in_place_scope_fifo(|scope| {
            loop {
                for file in files.by_ref().take(window - waiting.len()) {
                    let (sender, receiver) = mpsc::sync_channel(1);
                    waiting.push_back(receiver);
                    scope.spawn_fifo(move |_| {
                        let verdict = self.verify_contained(file.as_ref());
                        // Nobody listens once `report` has failed.
                        sender.send((file, verdict)).ok();
                    });
                }
                let Some((file, verdict)) = waiting.pop_front().and_then(wait) else {
                    return Ok(());
                };
                report(file, verdict)?;
            }
        })
    }

    fn verify_contained(&self, path: &Path) -> Verdict<S> {
        catch_unwind(AssertUnwindSafe(|| self.verify_file(path)))
            .unwrap_or_else(|_| Err(Rejection::Corrupt { cause: "it made the game panic".into() }))
    }
}

/// Waits for a job. A caller that is itself one of the pool's threads works meanwhile, since
/// there may be no other.
fn wait<T>(job: mpsc::Receiver<T>) -> Option<T> {
    loop {
        if let Ok(result) = job.try_recv() {
            return Some(result);
        }
        if rayon::yield_now() != Some(rayon::Yield::Executed) {
            return job.recv().ok();
        }
    }
}
