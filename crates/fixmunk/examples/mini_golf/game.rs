//! The game: one ball, one hole, and as few strokes as possible.

use fixmunk::math::Digest;
use fixmunk::replay::{Action, Command, Difference, Player, codec, first_difference};
use fixmunk::{Angle, BodyDef, Fx, Rot, Settings, ShapeDef, Simulation, Space, Vec2, fx};
use serde::{Deserialize, Serialize};

const BALL: u64 = 0;
const GOLFER: Player = Player(0);
const MAX_POWER: u8 = 100;
const HOLE_RADIUS: Fx = fx!(0.3);
/// A faster ball rolls over the hole.
const HOLING_SPEED: Fx = fx!(2);
/// A slower ball is at rest.
const RESTING_SPEED: Fx = fx!(0.05);

#[derive(Clone, Serialize, Deserialize)]
pub struct Course {
    pub tee: Vec2,
    pub hole: Vec2,
    /// The corners of the wall around the green.
    pub outline: Vec<Vec2>,
}

/// A stroke is played when the input changes to one with some power.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stroke {
    pub degrees: i16,
    /// In tenths of a metre a second.
    pub power: u8,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Holed;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub strokes: u32,
    pub holed: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum Foul {
    #[error("there is only one golfer")]
    Intruder,
    #[error("a stroke's power is {MAX_POWER} at most")]
    TooHard,
    #[error("the ball is still rolling")]
    Rolling,
    #[error("the ball is in the hole")]
    Finished,
    #[error("there is no ball")]
    NoBall,
    #[error(transparent)]
    Physics(#[from] fixmunk::Error),
    #[error(transparent)]
    Space(#[from] fixmunk::LoadError),
    #[error("the state {0}")]
    State(#[from] codec::CodecError),
}

#[derive(Clone)]
pub struct Golf {
    space: Space,
    hole: Vec2,
    score: Score,
    /// Of the last tick, as is `work`.
    event: Option<Holed>,
    work: u64,
}

impl Golf {
    fn ball(&self) -> Result<fixmunk::Body<'_>, Foul> {
        self.space.body_with_key(BALL).ok_or(Foul::NoBall)
    }

    fn roll(&mut self, velocity: Vec2) -> Result<(), Foul> {
        let ball = self.ball()?.id();
        Ok(self.space.body_mut(ball)?.set_velocity(velocity)?)
    }
}

impl Simulation for Golf {
    const GAME: &'static str = "mini-golf";
    // Add one of your own whenever the rules change.
    const PHYSICS_REVISION: u32 = fixmunk::PHYSICS_REVISION;

    type Level = Course;
    type Input = Stroke;
    type Event = Holed;
    type Outcome = Score;
    type Error = Foul;

    fn start(course: &Course, _seed: u64) -> Result<Self, Foul> {
        let mut space = Space::new(Settings { damping: fx!(0.4), ..Settings::default() })?;
        let ball = space.add_body(BodyDef::dynamic().key(BALL).at(course.tee))?;
        space.add_shape(ball, ShapeDef::circle(fx!(0.1)).elasticity(fx!(0.8)))?;
        let wall = space.add_body(BodyDef::fixed().key(BALL + 1))?;
        for (&from, &to) in course.outline.iter().zip(course.outline.iter().cycle().skip(1)) {
            space.add_shape(wall, ShapeDef::segment(from, to).elasticity(1))?;
        }
        Ok(Self { space, hole: course.hole, score: Score::default(), event: None, work: 0 })
    }

    fn check(&self, command: &Command<Stroke>) -> Result<(), Foul> {
        match command.action {
            _ if command.player != GOLFER => Err(Foul::Intruder),
            Action::Join | Action::Leave | Action::Input(Stroke { power: 0, .. }) => Ok(()),
            Action::Input(stroke) if stroke.power > MAX_POWER => Err(Foul::TooHard),
            Action::Input(_) if self.score.holed => Err(Foul::Finished),
            Action::Input(_) if self.ball()?.velocity().length() > RESTING_SPEED => {
                Err(Foul::Rolling)
            }
            Action::Input(_) => Ok(()),
        }
    }

    fn advance(&mut self, commands: &[Command<Stroke>]) -> Result<(), Foul> {
        for command in commands {
            if let Action::Input(Stroke { degrees, power: power @ 1.. }) = command.action {
                let aim = Rot::from_angle(Angle::from_degrees(i32::from(degrees).into()));
                self.roll(aim.scale(Fx::from_ratio(power.into(), 10)))?;
                self.score.strokes = self.score.strokes.saturating_add(1);
            }
        }
        let work_before = self.space.work();
        self.space.step();
        self.work = self.space.work() - work_before;

        let ball = self.ball()?;
        let drops = ball.position().distance(self.hole) < HOLE_RADIUS
            && ball.velocity().length() < HOLING_SPEED;
        self.event = (drops && !self.score.holed).then_some(Holed);
        if self.event.is_some() {
            self.score.holed = true;
            self.roll(Vec2::ZERO)?;
        }
        Ok(())
    }

    fn tick(&self) -> u64 {
        self.space.tick()
    }

    fn tick_rate(&self) -> u32 {
        self.space.settings().tick_rate
    }

    fn events(&self) -> &[Holed] {
        self.event.as_slice()
    }

    fn outcome(&self) -> Score {
        self.score
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn body_count(&self) -> u64 {
        self.space.body_count() as u64
    }

    fn checksum(&self) -> u64 {
        Digest::new(self.space.checksum())
            .pair(self.score.strokes.into(), self.score.holed.into())
            .finish()
    }

    fn to_bytes(&self) -> Vec<u8> {
        let rules = codec::encode(&(self.hole, self.score)).expect("plain data can be encoded");
        [rules, self.space.to_bytes()].concat()
    }

    fn from_bytes(mut bytes: &[u8]) -> Result<Self, Foul> {
        let (hole, score) = codec::take(&mut bytes)?;
        Ok(Self { space: Space::from_bytes(bytes)?, hole, score, event: None, work: 0 })
    }

    fn first_difference(&self, other: &Self) -> Option<Difference> {
        first_difference(&self.score, &other.score)
            .or_else(|| first_difference(&self.space.image(), &other.space.image()))
    }
}
