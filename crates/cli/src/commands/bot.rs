//! `fixmunk bot`.

use std::io::{self, Write};
use std::path::PathBuf;

use fixmunk::level::bot_input;
use fixmunk::lockstep::net::{Link, LinkError};
use fixmunk::lockstep::{Client, ClientError, ClientSettings, Dismissal, Mode, Notice, Role};
use fixmunk::replay::{Digest, Mark};
use fixmunk::{Simulation, Vec2, World};

use crate::failure::{Failure, InFile, Status};
use crate::input::Loader;
use crate::output;

/// Plays in a server's room, and exits 0 if it stayed in sync
#[derive(clap::Args)]
pub struct Args {
    /// The room, as ws://ADDR/ROOM
    url: String,
    /// How many confirmed ticks to play
    #[arg(long, value_name = "N", default_value_t = 600)]
    ticks: u64,
    /// Seeds its steering
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The level to expect [default: whichever the server plays]
    #[arg(long)]
    level: Option<PathBuf>,
    /// The server's token
    #[arg(long, env = "FIXMUNK_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Watches instead of taking a seat
    #[arg(long)]
    spectate: bool,
    /// Simulates confirmed ticks alone
    #[arg(long)]
    no_prediction: bool,
    /// The folder for both snapshots of the first desync
    #[arg(long, value_name = "DIR", default_value = ".")]
    desyncs: PathBuf,
    /// Rehearses a desync: halfway through, adds 1/65536 to this body's velocity, here alone
    #[arg(long, value_name = "BODY")]
    nudge: Option<String>,
    #[command(flatten)]
    loader: Loader,
}

impl Args {
    #[tokio::main(flavor = "current_thread")]
    pub async fn run(mut self) -> Result<Status, Failure> {
        if self.url.starts_with("wss:") && !cfg!(feature = "tls") {
            let remedy = "install it again with `--features tls`, which needs a C compiler";
            return Err(Failure::new(format!("this build cannot open wss://: {remedy}")));
        }
        let mut link = Link::connect(&self.url, self.settings()?)
            .await
            .map_err(|error| failure(&self.url, error))?;
        let (mut mark, mut played, mut desyncs) = (confirmed(&link.client)?, 0, 0);
        while played < self.ticks || !link.client.is_in_sync() {
            if let Some(body) = self.nudge.take_if(|_| played >= self.ticks / 2) {
                nudge(&mut link.client, &body)?;
            }
            link.client.set_input(bot_input(self.seed, link.client.state().map_or(0, World::tick)));
            link.next_tick().await.map_err(|error| {
                failure(&format!("{}, after tick {}", self.url, mark.tick), error)
            })?;
            let before = std::mem::replace(&mut mark, confirmed(&link.client)?);
            played += mark.tick.saturating_sub(before.tick);
            for notice in link.client.notices() {
                let Notice::Desync(desync) = notice else { continue };
                desyncs += 1;
                writeln!(io::stderr(), "{}", output::one_line(&desync))?;
                if desyncs == 1 {
                    let [ours, theirs] = desync.save(&self.desyncs).in_file(&self.desyncs)?;
                    writeln!(
                        io::stderr(),
                        "see: fixmunk diff {} {}",
                        ours.display(),
                        theirs.display()
                    )?;
                }
            }
        }
        let seat = link.client.seat().map_or("spectator".into(), |player| player.to_string());
        let (verdict, status) = match desyncs {
            0 => ("in sync".into(), Status::Success),
            count => (format!("desyncs: {count}"), Status::Rejected),
        };
        // The game is over whether or not the server hears the farewell.
        _ = link.leave().await;
        let mut out = output::results();
        writeln!(
            out,
            "{seat}: {played} ticks, to tick {}, hash {}, {verdict}",
            mark.tick, mark.hash
        )?;
        out.flush()?;
        Ok(status)
    }

    fn settings(&self) -> Result<ClientSettings, Failure> {
        let digest = |file: &PathBuf| Digest::of(&self.loader.level(file)?).in_file(file);
        Ok(ClientSettings {
            role: if self.spectate { Role::Spectator } else { Role::Player },
            mode: if self.no_prediction { Mode::Delay } else { Mode::default() },
            level: self.level.as_ref().map(digest).transpose()?,
            token: self.token.clone(),
        })
    }
}

fn failure(place: &str, error: LinkError) -> Failure {
    let status = match &error {
        LinkError::Client(ClientError::Dismissed(Dismissal::OtherBuild(_))) => {
            Status::OtherRevision
        }
        _ => Status::Unusable,
    };
    Failure { status, message: format!("{place}: {error}") }
}

fn confirmed(client: &Client<World>) -> Result<Mark, Failure> {
    client.confirmed().map(Mark::of).ok_or_else(|| Failure::new("the server sent no state"))
}

fn nudge(client: &mut Client<World>, name: &str) -> Result<(), Failure> {
    let nudged = client.tamper(|world| {
        let body = world.body(name)?;
        let (id, velocity) = (body.id(), body.velocity() + Vec2::from_raw(1, 0));
        Ok(world.space_mut().body_mut(id)?.set_velocity(velocity)?)
    });
    nudged.unwrap_or(Ok(()))
}
