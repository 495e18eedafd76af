use std::collections::BTreeSet;

use fixmunk_math::{Digest, Fx, Rng, fx};

/// Checks that each input bit flips each output bit half of the time, within five deviations.
fn assert_avalanche<const N: usize>(mask: u64, hash: impl Fn([u64; N]) -> u64) {
    const TRIALS: u32 = 1024;
    let mut rng = Rng::new(1, 2, 3);
    for (word, bit) in (0..N).flat_map(|word| (0..64).map(move |bit| (word, bit))) {
        let mut flips = [0_u32; 64];
        for _ in 0..TRIALS {
            let input: [u64; N] = std::array::from_fn(|_| rng.next_u64() & mask);
            let mut changed = input;
            changed[word] ^= 1 << bit;
            let difference = hash(input) ^ hash(changed);
            for (output_bit, count) in flips.iter_mut().enumerate() {
                *count += (difference >> output_bit) as u32 & 1;
            }
        }
        assert!(
            flips.iter().all(|count| count.abs_diff(TRIALS / 2) < 80),
            "{word}, {bit}: {flips:?}"
        );
    }
}

#[test]
fn every_input_bit_avalanches_through_a_digest() {
    for mask in [u64::MAX, 0xFFFF] {
        assert_avalanche(mask, |[domain, a, b, c]| Digest::new(domain).pair(a, b).word(c).finish());
    }
}

#[test]
fn neighbouring_seeds_streams_and_ticks_are_unrelated() {
    assert_avalanche(0xFFFF, |[seed, stream, tick]| Rng::new(seed, stream, tick).next_u64());
}

#[test]
fn no_word_wipes_out_what_came_before() {
    // The last two make the second factor of the product 0 and all ones.
    for word in [0, u64::MAX, 0x9E37_79B9_7F4A_7C15, !0x9E37_79B9_7F4A_7C15] {
        let hashes = (0..1000).map(|before| Digest::new(0).word(before).pair(word, word).finish());
        assert_eq!(hashes.collect::<BTreeSet<_>>().len(), 1000);
    }
}

#[test]
fn small_states_do_not_collide() {
    let states = (0..400).flat_map(|x| (0..400).map(move |y| Digest::new(0).pair(x, y).finish()));
    assert_eq!(states.collect::<BTreeSet<_>>().len(), 400 * 400);
}

#[test]
fn every_byte_and_the_length_count() {
    let mut hashes = BTreeSet::new();
    for length in 0..50 {
        for marked in 0..=length {
            let bytes: Vec<u8> = (0..length).map(|i| u8::from(i == marked)).collect();
            assert!(hashes.insert(Digest::new(0).bytes(&bytes).finish()));
        }
    }
}

#[test]
fn the_generator_is_splitmix64() {
    let mut from_zero = Rng::default();
    assert_eq!(from_zero.next_u64(), 0xE220_A839_7B1D_CDAF);
    assert_eq!(from_zero.next_u64(), 0x6E78_9E6A_A1B9_65F4);
}

#[test]
fn ranges_are_covered_evenly_to_their_ends() {
    let mut rng = Rng::new(4, 5, 6);
    let mut counts = [0_u32; 5];
    for _ in 0..10_000 {
        counts[(rng.fx_in(Fx::from_raw(-2)..=Fx::from_raw(2)).raw() + 2) as usize] += 1;
    }
    assert!(counts.iter().all(|count| count.abs_diff(2000) < 160), "{counts:?}");
    assert!((0..10_000).filter(|_| rng.chance(fx!(0.2))).count().abs_diff(2000) < 160);
    assert_eq!((rng.below(0), rng.int_in(7..8), rng.fx_in(fx!(3)..fx!(1))), (0, 7, fx!(3)));
}

#[test]
fn a_shuffle_reaches_every_order() {
    let orders = (0..500).map(|tick| {
        let mut items = [0, 1, 2, 3];
        Rng::new(0, 0, tick).shuffle(&mut items);
        items
    });
    assert_eq!(orders.collect::<BTreeSet<_>>().len(), 24);
}
