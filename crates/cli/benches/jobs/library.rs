//! Jobs of the library, on the world of `a.snapshot`.

use std::path::Path;
use std::time::Duration;

use fixmunk::parts::text::{BodyText, Source};
use fixmunk::parts::{Catalogue, Placement};
use fixmunk::replay::Snapshot;
use fixmunk::{Aabb, Query, Simulation, Vec2, World, vec2};

use crate::{Job, Result, time};

/// How many times the jobs on one thing are done.
const MANY: usize = 1000;

fn on_world(name: &str, job: impl Fn(World) -> Result<Duration> + 'static) -> (String, Job) {
    let restored = |folder: &Path| -> Result<World> {
        Ok(Snapshot::open(&std::fs::read(folder.join("a.snapshot"))?)?.restore()?)
    };
    (name.into(), Box::new(move |folder| job(restored(folder)?)))
}

/// Asks about places all over the world.
fn query<T>(name: &str, ask: impl Fn(&World, Vec2) -> T + 'static) -> (String, Job) {
    on_world(name, move |world| {
        let bodies = world.space().bodies().map(|body| body.position() + vec2(1, 1));
        let places = spread(&Vec::from_iter(bodies), MANY);
        time(|| Ok(Vec::from_iter(places.iter().map(|&place| ask(&world, place)))))
    })
}

fn spread<T: Clone>(all: &[T], count: usize) -> Vec<T> {
    (0..count).map(|index| all[index * all.len() / count].clone()).collect()
}

fn copies(world: &World, count: usize) -> Vec<String> {
    spread(&Vec::from_iter(world.parts().iter().map(|copy| copy.name().to_owned())), count)
}

pub fn jobs() -> Vec<(String, Job)> {
    let load = |folder: &Path| time(|| Ok(World::load(folder.join("level.json"), 0)?));
    let all = Query::default();
    vec![
        ("Load the level".into(), Box::new(load)),
        on_world("Step", |mut world| {
            world.step();
            time(|| Ok(world.play(&[])?))
        }),
        on_world("Copy for rollback", |mut world| {
            let mut copy = world.clone();
            world.step();
            time(|| {
                copy.clone_from(&world);
                Ok(())
            })
        }),
        on_world("To bytes", |world| time(|| Ok(world.to_bytes()))),
        on_world("From bytes", |world| {
            let bytes = world.to_bytes();
            time(|| Ok(World::from_bytes(&bytes)?))
        }),
        query("1,000 point queries", move |world, at| world.space().point_query(at, 1, all)),
        query("1,000 box queries, 6 m wide", move |world, at| {
            world.space().box_query(Aabb::around(at).grown(3.into()), all)
        }),
        query("1,000 rays of 20 m, every hit", move |world, at| {
            world.space().segment_query(at, at + vec2(16, 12), 0, all)
        }),
        on_world("Add 1,000 bodies, and remove them", add_bodies),
        on_world("Place 1,000 coolers", |mut world| {
            let part = Catalogue::new().part("aidans-cooler")?;
            time(|| {
                for index in 0..MANY as i32 {
                    let position = vec2(3 * index, -20);
                    let placement = Placement { position, ..Placement::of("aidans-cooler") };
                    world.place_part(&format!("new-{index}"), &part, &placement)?;
                }
                Ok(())
            })
        }),
        on_world("Remove 200 copies of parts", |mut world| {
            let names = copies(&world, 200);
            time(|| Ok(names.iter().try_for_each(|name| world.remove_part(name))?))
        }),
        on_world("Remove one, just after a copy for rollback", |mut world| {
            let (name, _copy) = (copies(&world, 1).remove(0), world.clone());
            time(|| Ok(world.remove_part(&name)?))
        }),
        on_world("Flip one", |mut world| {
            let name = copies(&world, 1).remove(0);
            time(|| Ok(world.rearrange_part(&name, Placement::flipped)?))
        }),
    ]
}

fn add_bodies(mut world: World) -> Result<Duration> {
    let ball: BodyText = Source::new(r#"{"shapes": [{"circle": 0.5}]}"#).parse()?;
    let mut ball = ball.resolve(Catalogue::built_in_tables(), 0)?;
    time(|| {
        let names = (0..MANY as i32).map(|index| {
            ball.def.position = vec2(2 * index, -20);
            world.add_body(&ball)
        });
        let names = names.collect::<std::result::Result<Vec<_>, _>>()?;
        Ok(names.iter().try_for_each(|name| world.remove_body(name))?)
    })
}
