//! Runs a check on many generated matches, shrinks the first that fails, and saves it.

use std::fmt::{self, Debug, Display};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::{fs, io};

use fixmunk_math::Digest;
use fixmunk_replay::{Recorder, Simulation};
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};

use crate::{Run, Violation};

/// A seeded search for a match that fails a check. A panic counts as a failure.
#[derive(Clone, Debug)]
pub struct Search {
    /// How many matches to try.
    pub cases: u32,
    /// Decides which.
    pub seed: u64,
    /// Where a failure is saved. By default, `target/fixmunk-failures`.
    pub folder: PathBuf,
}

/// The smallest match found that fails.
pub struct Failure<S: Simulation> {
    /// The match.
    pub run: Run<S>,
    /// What the check, or the panic, said of it.
    pub cause: String,
    /// Its replay, or why that could not be saved.
    pub saved: io::Result<PathBuf>,
}

impl Search {
    /// A search of this many matches, with seed 0.
    pub fn new(cases: u32) -> Self {
        Self { cases, seed: 0, folder: "target/fixmunk-failures".into() }
    }

    /// The first failure, shrunk and saved, if there is one.
    ///
    /// # Panics
    /// If a filter in `runs` rejects nearly everything.
    pub fn find<S: Simulation<Level: Debug>>(
        &self,
        runs: impl Strategy<Value = Run<S>>,
        check: impl Fn(&Run<S>) -> Result<(), Violation>,
    ) -> Option<Failure<S>> {
        let mut runner = TestRunner::new(Config {
            cases: self.cases,
            rng_seed: RngSeed::Fixed(self.seed),
            max_shrink_iters: 20_000,
            failure_persistence: None,
            ..Config::default()
        });
        match runner.run(&runs, |run| check(&run).map_err(TestCaseError::from)).err()? {
            TestError::Fail(cause, mut run) => {
                // A simpler level may fail sooner.
                let sooner = (0..=run.ticks).find_map(|ticks| {
                    run.ticks = ticks;
                    let verdict = catch_unwind(AssertUnwindSafe(|| check(&run)));
                    verdict.map_or(Some(cause.to_string()), |verdict| {
                        verdict.err().map(|found| found.to_string())
                    })
                });
                Some(Failure {
                    saved: self.save(&run),
                    cause: sooner.unwrap_or(cause.to_string()),
                    run,
                })
            }
            TestError::Abort(cause) => panic!("no matches could be generated: {cause}"),
        }
    }

    /// For tests: panics with the first failure, shrunk and saved.
    #[track_caller]
    pub fn assert<S: Simulation<Level: Debug>>(
        &self,
        runs: impl Strategy<Value = Run<S>>,
        check: impl Fn(&Run<S>) -> Result<(), Violation>,
    ) {
        if let Some(failure) = self.find(runs, check) {
            panic!("{failure}");
        }
    }

    /// Names the file by its contents, so that no failure replaces another.
    fn save<S: Simulation>(&self, run: &Run<S>) -> io::Result<PathBuf> {
        let replay = run.to_replay().map_err(io::Error::other)?;
        let path =
            self.folder.join(format!("{:016x}.replay", Digest::default().bytes(&replay).finish()));
        fs::create_dir_all(&self.folder)?;
        fs::write(&path, replay)?;
        Ok(path)
    }
}

impl<S: Simulation> Run<S> {
    /// The bytes of its replay. If the game panics or refuses a tick, the replay ends just before.
    pub fn to_replay(&self) -> Result<Vec<u8>, Violation> {
        let start = catch_unwind(AssertUnwindSafe(|| self.start()));
        let mut state = start.map_err(|_| Violation::at(0)("the game panics as it starts"))??;
        let mut recorder =
            Recorder::new(Vec::new(), &self.level, self.seed, &state).map_err(Violation::at(0))?;
        for tick in 0..self.ticks {
            let Ok(Ok(commands)) =
                catch_unwind(AssertUnwindSafe(|| self.advance(&mut state, tick)))
            else {
                break;
            };
            recorder.record(&commands, &state).map_err(Violation::at(tick))?;
        }
        recorder.finish().map_err(Violation::at(self.ticks))
    }
}

impl<S: Simulation<Level: Debug>> Display for Failure<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.cause)?;
        match &self.saved {
            Ok(path) => writeln!(f, "saved as {}", path.display())?,
            Err(error) => writeln!(f, "not saved: {error}")?,
        }
        write!(f, "{:?}", self.run)
    }
}
