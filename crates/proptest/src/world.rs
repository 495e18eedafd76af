//! [`World`], as the checks need it.

use fixmunk_leak::{LeakDef, Leaks};
use fixmunk_level::{Level, World};
use fixmunk_math::{Rng, Vec2};
use fixmunk_parts::{JointSpec, LeakSpec, Placement, Ranked, RopeSpec};
use fixmunk_solver::Space;

use crate::physical::{COPY, rebuilt};
use crate::scene::shift_joint;
use crate::{Arranged, Physical};

impl Physical for World {
    fn space(&self) -> &Space {
        self.space()
    }

    fn space_mut(&mut self) -> &mut Space {
        self.space_mut()
    }

    fn body_name(&self, key: u64) -> String {
        self.body_name(key).to_string()
    }
}

impl Arranged for World {
    fn shifted(level: &Level, offset: Vec2) -> Level {
        copied(level, offset, "")
    }

    fn pasted(level: &Level, offset: Vec2) -> Level {
        let copy = copied(level, offset, COPY);
        Level {
            bodies: merged(&level.bodies, &copy.bodies),
            joints: merged(&level.joints, &copy.joints),
            leaks: merged(&level.leaks, &copy.leaks),
            parts: merged(&level.parts, &copy.parts),
            players: merged(&level.players, &copy.players),
            ropes: merged(&level.ropes, &copy.ropes),
            ..copy
        }
    }

    fn rebuild(&mut self, rng: &mut Rng) {
        *self.space_mut() = rebuilt(self.space(), rng);
        let mut leaks: Vec<_> = self
            .leaks()
            .iter()
            .map(|leak| (leak.key(), leak.def().clone(), leak.is_on()))
            .collect();
        rng.shuffle(&mut leaks);
        let shuffled = self.leaks_mut();
        *shuffled = Leaks::new();
        for (key, def, on) in leaks {
            shuffled
                .add(key, def)
                .and_then(|()| shuffled.switch(key, on))
                .expect("it was accepted before");
        }
    }
}

/// The level moved by `offset`, with `prefix` before every name.
fn copied(level: &Level, offset: Vec2, prefix: &str) -> Level {
    let renamed = |name: &String| format!("{prefix}{name}");
    let placement = |copy: &Placement| {
        let mut copy = copy.clone().at(copy.position + offset);
        copy.links = each(&copy.links, "", renamed);
        copy
    };
    Level {
        bodies: each(&level.bodies, prefix, |body| {
            let mut body = body.clone();
            body.def.position += offset;
            body
        }),
        joints: each(&level.joints, prefix, |joint| {
            let mut joint = JointSpec { a: renamed(&joint.a), b: renamed(&joint.b), ..*joint };
            shift_joint(&mut joint.properties, offset);
            joint
        }),
        leaks: each(&level.leaks, prefix, |leak| {
            let origin = leak.def.origin + if leak.body.is_none() { offset } else { Vec2::ZERO };
            LeakSpec {
                body: leak.body.as_ref().map(renamed),
                def: LeakDef { origin, ..leak.def.clone() },
                ..*leak
            }
        }),
        parts: each(&level.parts, prefix, placement),
        players: each(&level.players, prefix, placement),
        ropes: each(&level.ropes, prefix, |rope| RopeSpec {
            from: renamed(&rope.from),
            to: renamed(&rope.to),
            over: rope.over.iter().map(renamed).collect(),
            ..*rope
        }),
        ..level.clone()
    }
}

fn each<T>(things: &Ranked<T>, prefix: &str, change: impl Fn(&T) -> T) -> Ranked<T> {
    things.iter().map(|(_, name, thing)| (format!("{prefix}{name}"), change(thing))).collect()
}

fn merged<T: Clone>(a: &Ranked<T>, b: &Ranked<T>) -> Ranked<T> {
    a.iter().chain(b.iter()).map(|(_, name, thing)| (name.to_owned(), thing.clone())).collect()
}
