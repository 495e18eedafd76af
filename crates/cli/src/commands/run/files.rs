//! The files that a run writes.

use std::path::{Path, PathBuf};

use fixmunk::level::Input;
use fixmunk::replay::{Command, Recorder, Snapshot, codec};
use fixmunk::{Level, World};

use super::Args;
use crate::failure::{Failure, InFile};
use crate::input::Start;
use crate::output::{Output, check_distinct};

pub struct Files {
    replay: Option<(PathBuf, Recorder<World, Output>)>,
    snapshot: Option<Output>,
    level: Option<Output>,
}

impl Files {
    /// Starts them all, so that a bad path fails before the simulation.
    pub fn create(args: &Args, world: &World, start: Start) -> Result<Self, Failure> {
        let [record, save, save_level] =
            [&args.record, &args.save, &args.save_level].map(Option::as_deref);
        // A snapshot may be saved over the one that it came from.
        let advances = start == Start::Snapshot && save == Some(&args.level);
        let inputs = [
            (!advances).then_some(&*args.level),
            args.inputs.as_deref(),
            args.loader.mapping.as_deref(),
        ];
        check_distinct(&given(&inputs), &given(&[record, save, save_level]))?;
        if let Some(file) = record.or(save) {
            let level = codec::encode(world.level()).in_file(file)?;
            let read_back = codec::decode::<Level>(&level);
            read_back
                .map_err(|error| format!("it could not be read again: the level {error}"))
                .in_file(file)?;
        }
        let begin = |file: &Path| {
            let out = Output::create(file)?;
            let recorder = match start {
                Start::Level => Recorder::new(out, &**world.level(), world.seed(), world),
                Start::Snapshot => Recorder::from_state(out, world),
            };
            let keyframes = args.keyframes.map_or(0, u64::from);
            Ok::<_, Failure>((file.into(), recorder.in_file(file)?.keyframe_every(keyframes)))
        };
        Ok(Self {
            replay: record.map(begin).transpose()?,
            snapshot: save.map(Output::create).transpose()?,
            level: save_level.map(Output::create).transpose()?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.replay.is_none() && self.snapshot.is_none() && self.level.is_none()
    }

    pub fn record(&mut self, commands: &[Command<Input>], after: &World) -> Result<(), Failure> {
        let Some((file, recorder)) = &mut self.replay else { return Ok(()) };
        recorder.record(commands, after).in_file(file)
    }

    pub fn finish(self, world: &World) -> Result<(), Failure> {
        if let Some((file, recorder)) = self.replay {
            recorder.finish().in_file(&file)?.commit()?;
        }
        if let Some(out) = self.snapshot {
            let bytes = Snapshot::write(Vec::new(), world).in_file(out.path())?;
            out.finish_with(&bytes)?;
        }
        if let Some(out) = self.level {
            let level = world.to_level().in_file(out.path())?;
            out.finish_with(level.to_json().as_bytes())?;
        }
        Ok(())
    }
}

fn given<'a>(files: &[Option<&'a Path>]) -> Vec<&'a Path> {
    files.iter().flatten().copied().collect()
}
