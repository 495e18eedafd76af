//! Mends the seals of changed files, as a forger would, so that the parsers behind them are reached.

use fixmunk_math::Digest;

const MAGIC: usize = 8;
/// A chunk's tag and two lengths.
const HEAD: usize = 9;
const SEAL: usize = 8;

/// A replay or snapshot, with the inverted length and the seal of each whole chunk made right.
pub fn on_chunks(bytes: &[u8]) -> Vec<u8> {
    let (mut bytes, mut start) = (bytes.to_vec(), MAGIC);
    while let Some(end) = chunk_end(&bytes, start) {
        (1..5).for_each(|place| bytes[start + place + 4] = !bytes[start + place]);
        let hash = blake3::hash(&bytes[start - SEAL..end - SEAL]);
        bytes[end - SEAL..end].copy_from_slice(&hash.as_bytes()[..SEAL]);
        start = end;
    }
    bytes
}

/// The state of a snapshot, whatever its length says, and where the space starts in it.
pub fn state_in(snapshot: &[u8]) -> Option<(Vec<u8>, usize)> {
    let start = chunk_end(snapshot, chunk_end(snapshot, MAGIC)?)? + HEAD;
    let mut state = snapshot.get(start..snapshot.len().checked_sub(HEAD + 3 * SEAL)?)?.to_vec();
    let space = state.windows(4).position(|magic| magic == b"FXSP")?;
    state.extend(Digest::default().bytes(&state[space..]).finish().to_le_bytes());
    Some((state, space))
}

fn chunk_end(bytes: &[u8], start: usize) -> Option<usize> {
    let length = u32::from_le_bytes(*bytes.get(start + 1..)?.first_chunk()?);
    Some(start + HEAD + length as usize + SEAL).filter(|&end| end <= bytes.len())
}
