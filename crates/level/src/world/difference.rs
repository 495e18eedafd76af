//! The first field in which two worlds differ, with things by name.

use fixmunk_parts::Motion;
use fixmunk_replay::{Difference, codec, first_difference};
use serde::Serialize;

use crate::World;

/// What can be seen comes first, since it says the most. Then comes hidden state.
pub(super) fn first(a: &World, b: &World) -> Option<Difference> {
    fn field<T: Serialize>(name: &str, a: &T, b: &T) -> Option<Difference> {
        unequal(a, b).map(|difference| difference.under(name))
    }
    field("tick", &a.space.tick(), &b.space.tick())
        .or_else(|| motion(a, b))
        .or_else(|| field("seats", &a.seats, &b.seats))
        .or_else(|| leaks(a, b))
        .or_else(|| field("ropes", &a.ropes, &b.ropes))
        .or_else(|| field("parts", &a.parts, &b.parts))
        .or_else(|| hidden(a, b))
        .or_else(|| field("seed", &a.seed, &b.seed))
        .or_else(|| field("level", &a.level, &b.level))
}

/// [`first_difference`], which is slow, only for large values that do differ.
fn unequal<T: Serialize>(a: &T, b: &T) -> Option<Difference> {
    if codec::encode(a) == codec::encode(b) { None } else { first_difference(a, b) }
}

/// The first body that moves otherwise in the two, or that only one has.
fn motion(a: &World, b: &World) -> Option<Difference> {
    let against = |world: &World, other: &World, swap: bool| {
        world.bodies().find_map(|(name, body)| {
            let same_key = other.space.body_with_key(body.key());
            let twin = same_key.filter(|_| other.body_name(body.key()) == name);
            let twin = twin.or_else(|| other.body(&name.to_string()).ok());
            let difference = match twin.map(Motion::of) {
                Some(twin) if twin == Motion::of(body) => return None,
                Some(twin) => first_difference(&Motion::of(body), &twin)?,
                None if swap => first_difference("absent", "present")?,
                None => first_difference("present", "absent")?,
            };
            Some(difference.under(&format!("bodies.{name}")))
        })
    };
    against(a, b, false).or_else(|| against(b, a, true))
}

fn hidden(a: &World, b: &World) -> Option<Difference> {
    let images = [a, b].map(|world| world.space.image());
    let difference = unequal(&images[0], &images[1])?;
    let body = |index| Some(a.body_name(a.space.bodies().nth(index)?.key()).to_string());
    let joint = |index| Some(a.joint_name(a.space.joints().nth(index)?.key()).to_string());
    let contact = |index| {
        let parties = a.space.arbiters().nth(index)?.parties();
        let [first, second] = parties.map(|party| a.body_name(party.body_key));
        Some(format!("({first}, {second})"))
    };
    Some(named(named(named(difference, "bodies", body), "joints", joint), "contacts", contact))
}

fn leaks(a: &World, b: &World) -> Option<Difference> {
    let leak = |index| Some(a.leak_name(a.leaks.iter().nth(index)?.key()).to_string());
    let difference = named(unequal(&a.leaks, &b.leaks)?, "leaks", leak);
    Some(if difference.path.starts_with("leaks") { difference } else { difference.under("leaks") })
}

/// Turns a path that starts `list[3]` into one that starts `list.name`.
fn named(
    difference: Difference,
    list: &str,
    name_at: impl Fn(usize) -> Option<String>,
) -> Difference {
    let renamed = || {
        let (index, rest) =
            difference.path.strip_prefix(list)?.strip_prefix('[')?.split_once(']')?;
        Some(format!("{list}.{}{rest}", name_at(index.parse().ok()?)?))
    };
    match renamed() {
        Some(path) => Difference { path, ..difference },
        None => difference,
    }
}
