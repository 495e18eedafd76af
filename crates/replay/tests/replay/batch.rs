use std::assert_matches;
use std::cell::Cell;
use std::fs;

use fixmunk_replay::Rejection;
use rayon::ThreadPoolBuilder;

use crate::forge::forge;
use crate::take::{TAKE, Take, verifier};
use crate::toy::FATAL_PUSH;

#[test]
fn verdicts_keep_their_order_and_no_file_stops_the_batch() {
    let folder = tempfile::tempdir().unwrap();
    let path = |index: u64| folder.path().join(index.to_string());
    for index in 3..40 {
        fs::write(path(index), Take { ticks: 2000 / index, ..TAKE }.replay()).unwrap();
    }
    let fatal = forge(&Take { ticks: 2, ..TAKE }.replay(), |chunks| {
        chunks[3].1.extend([1, 0, 2, FATAL_PUSH as u8])
    });
    fs::write(path(1), fatal).unwrap();
    fs::write(path(2), "not a replay").unwrap();

    let mut seen = Vec::new();
    let Ok(()) = verifier().verify_all::<_, !>((0..40).map(path), |file, verdict| {
        assert_eq!(file, path(seen.len() as u64));
        seen.push(verdict.map(|accepted| accepted.ticks));
        Ok(())
    });
    assert_matches!(
        seen[..3],
        [
            Err(Rejection::Unreadable { .. }),
            Err(Rejection::Corrupt { .. }),
            Err(Rejection::Corrupt { .. })
        ]
    );
    assert_eq!(seen[3..], (3..40).map(|index| Ok(2000 / index)).collect::<Vec<_>>());
}

#[test]
fn an_endless_batch_is_taken_a_little_at_a_time_even_on_a_pool_of_one() {
    ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let (taken, mut reported) = (Cell::new(0), 0);
        let files = std::iter::repeat("").inspect(|_| taken.set(taken.get() + 1));
        let stopped = verifier().verify_all(files, |_, _| {
            assert!(taken.get() - reported <= 256);
            reported += 1;
            if reported == 2000 { Err("enough") } else { Ok(()) }
        });
        assert_eq!(stopped, Err("enough"));
    });
}
