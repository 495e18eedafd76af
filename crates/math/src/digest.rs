//! `Digest`: the 64-bit mix behind checksums.

/// 2⁶⁴ divided by the golden ratio.
pub(crate) const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// The output function of SplitMix64 (Steele, Lea and Flood; constants by Stafford): a bijection
/// in which each input bit flips each output bit half of the time.
#[inline]
pub(crate) const fn scramble(word: u64) -> u64 {
    let word = (word ^ (word >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ (word >> 31)
}

/// A fast, portable hash of a sequence of words.
///
/// It detects accidents, such as a desync. It is not cryptographic: a collision can be built on
/// purpose.
///
/// ```
/// use fixmunk_math::Digest;
/// assert_ne!(Digest::new(1).pair(2, 3).finish(), Digest::new(1).pair(3, 2).finish());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Digest(u64);

impl Digest {
    /// An empty digest. Each `domain` gives unrelated results for the same words.
    #[inline]
    pub const fn new(domain: u64) -> Self {
        Self(scramble(domain.wrapping_add(GOLDEN)))
    }

    /// Goes on from the hash that another digest [finished](Self::finish) with.
    #[inline]
    pub const fn resume(hash: u64) -> Self {
        Self(hash)
    }

    /// Takes in one word with no wide product, so that a loop over many digests can be vectorised.
    #[inline]
    pub const fn stir(self, word: u64) -> Self {
        let product = (self.0 ^ word).wrapping_mul(GOLDEN);
        Self(product ^ (product >> 32))
    }

    /// Takes in two words, for one multiplication.
    #[inline]
    pub const fn pair(self, first: u64, second: u64) -> Self {
        let (a, b) = (first ^ self.0, second ^ GOLDEN);
        let product = a as u128 * b as u128;
        // Adding the factors keeps each in the state when the other is zero.
        let factors = a.rotate_left(23).wrapping_add(b);
        Self((product as u64 ^ (product >> 64) as u64).wrapping_add(factors))
    }

    /// Takes in one word.
    #[inline]
    pub const fn word(self, word: u64) -> Self {
        self.pair(word, 0)
    }

    /// Takes in the bytes and their count.
    #[inline]
    pub fn bytes(self, bytes: &[u8]) -> Self {
        let (blocks, rest) = bytes.as_chunks::<16>();
        let mut last = [0; 16];
        last[..rest.len()].copy_from_slice(rest);
        blocks.iter().chain([&last]).fold(self.word(bytes.len() as u64), |digest, block| {
            let block = u128::from_le_bytes(*block);
            digest.pair(block as u64, (block >> 64) as u64)
        })
    }

    /// The hash of everything taken in.
    #[inline]
    pub const fn finish(self) -> u64 {
        scramble(self.0)
    }
}

impl Default for Digest {
    #[inline]
    fn default() -> Self {
        Self::new(0)
    }
}
