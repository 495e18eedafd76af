use std::assert_matches;

use fixmunk_replay::{Limits, MigrateError, Rejection, Simulation, Snapshot, migrate};

use crate::take::{TAKE, Take};
use crate::toy::Toy;

fn to_revision_2(old: &[u8]) -> Result<Vec<u8>, MigrateError> {
    migrate::<Toy<2>, _>(old, Vec::new(), Limits::default())
}

#[test]
fn a_migrated_replay_is_what_the_new_physics_would_have_recorded() {
    let take = Take { keyframe_every: 70, ..TAKE };
    assert_eq!(to_revision_2(&take.replay()).unwrap(), take.play::<2>().0);
}

#[test]
fn migrating_does_not_launder_a_teleport_or_an_illegal_input() {
    let teleport = Take { teleport_at: Some(70), keyframe_every: 70, ..TAKE };
    let honest = Take { teleport_at: None, ..teleport.clone() };
    assert_eq!(to_revision_2(&teleport.replay()).unwrap(), honest.play::<2>().0);
    let illegal = Take { push_at: Some((9, 120)), ..TAKE }.replay();
    assert_matches!(
        to_revision_2(&illegal),
        Err(MigrateError::Rejected(Rejection::IllegalInput(_)))
    );
}

#[test]
fn a_migrated_snapshot_keeps_its_state_and_takes_the_new_revision() {
    let new = to_revision_2(&Snapshot::write(Vec::new(), &TAKE.end()).unwrap()).unwrap();
    let snapshot = Snapshot::open(&new).unwrap();
    assert_eq!(snapshot.stamp.physics_revision, 2);
    assert_eq!(snapshot.restore::<Toy<2>>().unwrap().to_bytes(), TAKE.end().to_bytes());
}
