//! The pinned results of the levels in `fixtures/levels`.
//!
//! They detect change, and a difference between machines. They say nothing of correctness.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use fixmunk_level::{Level, Pilot, Report, World};
use fixmunk_replay::{Checksum, Digest, Recorder, Simulation, Snapshot, Verifier};
use fixmunk_tiled::Importer;

/// Any error, with the file that it is about in its text.
pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The length of each replay. Each snapshot is of the middle.
pub const TICKS: u64 = 600;
/// The seed of each replay.
pub const SEED: u64 = 1;

/// One level of the fixtures.
pub struct Golden {
    /// The stem of its files' names.
    pub name: String,
    /// The level.
    pub level: Level,
}

/// What a run of a level gives.
struct Run {
    replay: Vec<u8>,
    snapshot: Vec<u8>,
    /// The hashes of what the other two leave out: the order of events, and the bytes at the end.
    pins: String,
    end: World,
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures")
}

impl Golden {
    /// Every level and map in `fixtures/levels`, by name.
    pub fn all() -> Result<Vec<Self>> {
        let entries = fs::read_dir(fixtures().join("levels"))?;
        let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        files.retain(|file| file.extension().is_some_and(|kind| kind == "json" || kind == "tmx"));
        files.sort();
        files.iter().map(|file| Self::load(file)).collect()
    }

    fn load(file: &Path) -> Result<Self> {
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into();
        let is_map = file.extension().is_some_and(|kind| kind == "tmx");
        let level =
            if is_map { Importer::default().import(file)?.level } else { Level::load(file)? };
        Ok(Self { name, level })
    }

    fn file(&self, extension: &str) -> PathBuf {
        fixtures().join(format!("goldens/{}.{extension}", self.name))
    }

    fn run(&self) -> Result<Run> {
        let (mut world, mut bot) = (World::start(&self.level, SEED)?, Pilot::bot(SEED));
        let mut recorder = Recorder::new(Vec::new(), &self.level, SEED, &world)?;
        let (mut report, mut snapshot, mut line) = (Report::new(true), Vec::new(), Vec::new());
        while world.tick() < TICKS {
            let commands = bot.commands(&world);
            world.play(commands)?;
            recorder.record(commands, &world)?;
            report.note(&world)?;
            if world.tick() == TICKS / 2 {
                snapshot = Snapshot::write(snapshot, &world)?;
            }
        }
        report.write_line(&world, &mut line)?;
        let (hash, json) = (Checksum(world.checksum()), Digest::of(&line)?);
        let pins =
            format!("hash  {hash}\njson  {json}\nbytes {}\n", Digest::of(&world.to_bytes())?);
        Ok(Run { replay: recorder.finish()?, snapshot, pins, end: world })
    }

    /// Writes its files anew.
    pub fn write(&self) -> Result<()> {
        fs::create_dir_all(fixtures().join("goldens"))?;
        let run = self.run()?;
        run.files().into_iter().try_for_each(|(kind, bytes)| Ok(fs::write(self.file(kind), bytes)?))
    }

    /// Checks that this build verifies its replay, writes the same bytes into each of its files, and
    /// goes on from its snapshot to the same end.
    pub fn check(&self) -> Result<Checksum> {
        let read =
            |kind| fs::read(self.file(kind)).map_err(|error| format!("its .{kind}: {error}"));
        let accepted =
            Verifier::<World>::for_level(self.level.clone())?.verify(&read("replay")?)?;
        let run = self.run()?;
        for (kind, bytes) in run.files() {
            if read(kind)? != bytes {
                return Err(format!("this build writes another .{kind}").into());
            }
        }
        let mut world: World = Snapshot::open(&read("snapshot")?)?.restore()?;
        let mut bot = Pilot::bot(SEED);
        while world.tick() < TICKS {
            world.play(bot.commands(&world))?;
        }
        if world.to_bytes() != run.end.to_bytes() {
            let difference = world.first_difference(&run.end);
            return Err(format!("its snapshot goes on to another end: {difference:?}").into());
        }
        Ok(accepted.hash)
    }
}

impl Run {
    fn files(&self) -> [(&'static str, &[u8]); 3] {
        [("replay", &self.replay), ("snapshot", &self.snapshot), ("txt", self.pins.as_bytes())]
    }
}

/// Checks every golden with every instruction set that this machine has, and prints their hashes.
pub fn check_all() -> Result<()> {
    let goldens = Golden::all()?;
    for simd in fixmunk_solver::SimdLevel::available() {
        fixmunk_level::cap_simd(simd);
        print!("{} {simd:7}", std::env::consts::ARCH);
        for golden in &goldens {
            let hash = golden.check().map_err(|error| {
                format!(
                    "{}: {error}. If the change is meant, run `cargo goldens write`",
                    golden.name
                )
            })?;
            print!(" {:.6}", hash.to_string());
        }
        println!();
    }
    Ok(())
}
