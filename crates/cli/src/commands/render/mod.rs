//! `fixmunk render`.

mod images;

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use fixmunk::level::Pilot;
use fixmunk::replay::{FileKind, Playback, Rejection, Replay};
use fixmunk::view::{Film, Format, Options};
use fixmunk::{Aabb, Fx, Simulation, World, vec2};

use crate::budget::BudgetArgs;
use crate::failure::{Failure, InFile, Status};
use crate::input::{self, Loader};
use crate::output::{self, Output, check_distinct, one_line};

/// The ticks that are simulated of a level or a snapshot, as by `run`.
const DEFAULT_TICKS: u64 = 600;

/// Draws a level, a snapshot or a replay
#[derive(clap::Args)]
pub struct Args {
    /// A level, a .snapshot or a .replay
    file: PathBuf,
    /// A .gif or an .html player of the run, or a .png or an .svg of its last tick
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// How many ticks to play [default: all of a replay, or else 600]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Seeds a level and the bot, as for `run`
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The pixels along the longer side
    #[arg(long, value_name = "PIXELS", default_value_t = Options::default().size)]
    size: u16,
    /// The part of the world to show [default: where things happen]
    #[arg(long, value_name = "LEFT,BOTTOM,RIGHT,TOP", value_parser = view, allow_hyphen_values = true)]
    view: Option<Aabb>,
    /// Marks contact points
    #[arg(long)]
    contacts: bool,
    /// A sprite sheet, as the JSON of TexturePacker or Aseprite
    #[arg(long = "sheet", value_name = "FILE")]
    sheets: Vec<PathBuf>,
    #[command(flatten)]
    loader: Loader,
    #[command(flatten)]
    budget: BudgetArgs,
}

impl Args {
    pub fn run(self) -> Result<Status, Failure> {
        let format = Format::of(&self.output)
            .ok_or("its name must end in .gif, .png, .svg or .html")
            .in_file(&self.output)?;
        check_distinct(&[&self.file], &[&self.output])?;
        let mut picture = Output::create(&self.output)?;
        let bytes = input::read(&self.file)?;
        let is_replay = FileKind::of(&bytes) == Some(FileKind::Replay)
            || self.file.extension().is_some_and(|extension| extension == "replay");
        let (film, world) = match is_replay {
            true => self.film_replay(format, &Replay::open(&bytes).in_file(&self.file)?)?,
            false => self.film_run(format, &bytes)?,
        };
        let artwork = images::gather(&self, world.level(), film.images())?;
        let mut buffered = BufWriter::new(&mut picture);
        film.write(&artwork, &mut buffered).in_file(&self.output)?;
        buffered.flush().in_file(&self.output)?;
        drop(buffered);
        picture.commit()?;

        let ticks: Vec<_> = film.ticks().collect();
        let (first, last) = (ticks[0], ticks[ticks.len() - 1]);
        let shown = match format {
            Format::Png | Format::Svg => format!("tick {last}"),
            Format::Gif | Format::Html => {
                format!("ticks {first} to {last} in {} frames", ticks.len())
            }
        };
        output::print(format_args!("wrote {}: {shown}\n", self.output.display()))?;
        Ok(Status::Success)
    }

    fn start_film(&self, format: Format, world: &World) -> Result<Film, Failure> {
        let title = self.file.file_name().unwrap_or_default().to_string_lossy().into();
        let options = Options { size: self.size, view: self.view, contacts: self.contacts, title };
        Ok(Film::new(format, options, world)?)
    }

    fn film_run(&self, format: Format, bytes: &[u8]) -> Result<(Film, World), Failure> {
        let (mut world, _) = self.loader.world_in(&self.file, bytes, self.seed.unwrap_or(0))?;
        let mut pilot = Pilot::bot(self.seed.unwrap_or(world.seed()));
        let mut film = self.start_film(format, &world)?;
        for _ in 0..self.ticks.unwrap_or(DEFAULT_TICKS) {
            world.play(pilot.commands(&world))?;
            film.observe(&world);
        }
        film.end(&world);
        Ok((film, world))
    }

    fn film_replay(&self, format: Format, replay: &Replay<'_>) -> Result<(Film, World), Failure> {
        if self.seed.is_some() {
            return Err("a replay has its own seed: leave out `--seed`").in_file(&self.file);
        }
        let rejected = |rejection: Rejection| Failure {
            status: Status::from(&rejection),
            message: format!("{}: {}", self.file.display(), one_line(rejection)),
        };
        let mut playback = Playback::new(replay, self.budget.limits()).map_err(rejected)?;
        let mut film = self.start_film(format, playback.state())?;
        for _ in 0..self.ticks.unwrap_or(u64::MAX) {
            if playback.step().map_err(rejected)?.is_none() {
                break;
            }
            film.observe(playback.state());
        }
        film.end(playback.state());
        Ok((film, playback.into_state()))
    }
}

fn view(text: &str) -> Result<Aabb, String> {
    let edges: Result<Vec<Fx>, _> = text.split(',').map(|edge| edge.trim().parse()).collect();
    match edges.map_err(|error| error.to_string())?[..] {
        [left, bottom, right, top] => Ok(Aabb { min: vec2(left, bottom), max: vec2(right, top) }),
        _ => Err("expected four numbers, with commas between them".into()),
    }
}
