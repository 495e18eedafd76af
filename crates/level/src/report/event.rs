//! An event as JSON.

use fixmunk_leak::{LeakEvent, LeakEventKind};
use fixmunk_parts::text::Num;
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::{Event, World};

/// Serializes as in `fixmunk run --json`: the tick, the kind, and each thing by name.
#[derive(Clone, Copy, Debug)]
pub struct NamedEvent<'a> {
    /// The world that knows the names.
    pub world: &'a World,
    /// The tick that the event's step led to.
    pub tick: u64,
    /// The event.
    pub event: &'a Event,
}

impl Serialize for NamedEvent<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { world, tick, event } = *self;
        let mut map = serializer.serialize_map(None)?;
        macro_rules! put {
            ($($field:ident: $value:expr),*) => {{ $(map.serialize_entry(stringify!($field), &$value)?;)* }};
        }
        let body = |key| world.body_name(key);
        put!(tick: tick, kind: kind_of(event));
        match *event {
            Event::Join(player) | Event::Leave(player) => put!(player: player),
            Event::Begin { a, b, .. } | Event::Separate { a, b, .. } => {
                put!(a: body(a), b: body(b))
            }
            Event::JointBroke(key) => put!(joint: world.joint_name(key)),
            Event::RopeCut(key) => put!(rope: world.joint_name(key)),
            Event::ReachedEdge(key) => put!(body: body(key)),
            Event::Sound(ref impact) => {
                let [a, b] = impact.bodies.map(body);
                put!(a: a, b: b, materials: impact.materials, strength: Num(impact.strength));
            }
            Event::Leak(LeakEvent { leak, kind }) => {
                put!(leak: world.leak_name(leak));
                if let LeakEventKind::Enter { body: key } | LeakEventKind::Leave { body: key, .. } =
                    kind
                {
                    put!(body: body(key));
                }
            }
        }
        if let Event::Separate { removed: true, .. }
        | Event::Leak(LeakEvent { kind: LeakEventKind::Leave { removed: true, .. }, .. }) = event
        {
            put!(removed: true);
        }
        map.end()
    }
}

fn kind_of(event: &Event) -> &'static str {
    match event {
        Event::Join(_) => "join",
        Event::Leave(_) => "leave",
        Event::Begin { .. } => "begin",
        Event::Separate { .. } => "separate",
        Event::JointBroke(_) => "joint_broke",
        Event::RopeCut(_) => "rope_cut",
        Event::ReachedEdge(_) => "reached_edge",
        Event::Sound(_) => "sound",
        Event::Leak(event) => match event.kind {
            LeakEventKind::Enter { .. } => "leak_enter",
            LeakEventKind::Leave { .. } => "leak_leave",
            LeakEventKind::Start => "leak_start",
            LeakEventKind::Stop => "leak_stop",
            LeakEventKind::Empty => "leak_empty",
        },
    }
}
