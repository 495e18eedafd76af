//! Chooses the back end at run time.

#[cfg(any(target_arch = "aarch64", target_feature = "simd128"))]
use super::packed::Packed;
#[cfg(target_arch = "x86_64")]
use super::vector::Vector;
use alloc::string::String;
use core::fmt;
use core::str::FromStr;

/// An instruction set. Each gives the same bits, so it matters only to speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SimdLevel {
    /// One constraint at a time.
    Scalar,
    /// WebAssembly's 128-bit vectors, if the build enables `simd128`.
    Simd128,
    /// Arm's 128-bit vectors.
    Neon,
    /// x86-64's 256-bit vectors.
    Avx2,
    /// x86-64's 512-bit vectors, from Ice Lake and Zen 4 on.
    Avx512,
}

impl SimdLevel {
    const NAMES: [(Self, &str); 5] = [
        (Self::Scalar, "scalar"),
        (Self::Simd128, "simd128"),
        (Self::Neon, "neon"),
        (Self::Avx2, "avx2"),
        (Self::Avx512, "avx512"),
    ];

    /// The best level that this machine has.
    pub fn detect() -> Self {
        Backend::up_to(Self::Avx512).level()
    }

    /// Every level that this machine has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let levels = Self::NAMES.into_iter().map(|(level, _)| level);
        levels.filter(|&level| Backend::up_to(level).level() == level)
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].1)
    }
}

/// The text names no [`SimdLevel`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not one of scalar, simd128, neon, avx2 and avx512")]
pub struct UnknownSimdLevel(String);

impl FromStr for SimdLevel {
    type Err = UnknownSimdLevel;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let found = Self::NAMES.into_iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        found.map(|(level, _)| level).ok_or_else(|| UnknownSimdLevel(text.into()))
    }
}

/// A level, with the proof that this machine has it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Scalar,
    #[cfg(target_feature = "simd128")]
    Simd128(Packed<fearless_simd::WasmSimd128>),
    #[cfg(target_arch = "aarch64")]
    Neon(Packed<fearless_simd::Neon>),
    #[cfg(target_arch = "x86_64")]
    Avx2(Vector<fearless_simd::Avx2>),
    #[cfg(target_arch = "x86_64")]
    Avx512(Vector<fearless_simd::Avx512>),
}

impl Backend {
    /// The best back end of this machine that is no higher than `cap`.
    pub fn up_to(cap: SimdLevel) -> Self {
        #[allow(unused_variables, reason = "some targets have no vector back end")]
        let found = fearless_simd::Level::try_detect().unwrap_or(fearless_simd::Level::baseline());
        let best_first = [
            #[cfg(target_arch = "x86_64")]
            found.as_avx512().map(Vector).map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            found.as_avx2().map(Vector).map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            found.as_neon().map(Packed).map(Self::Neon),
            #[cfg(target_feature = "simd128")]
            found.as_wasm_simd128().map(Packed).map(Self::Simd128),
            Some(Self::Scalar),
        ];
        best_first
            .into_iter()
            .flatten()
            .find(|backend| backend.level() <= cap)
            .unwrap_or(Self::Scalar)
    }

    pub fn level(self) -> SimdLevel {
        match self {
            Self::Scalar => SimdLevel::Scalar,
            #[cfg(target_feature = "simd128")]
            Self::Simd128(_) => SimdLevel::Simd128,
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => SimdLevel::Neon,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => SimdLevel::Avx2,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => SimdLevel::Avx512,
        }
    }
}

/// Compiles `$kernel` for each back end, and runs it with `$lanes` bound to the chosen one.
macro_rules! with_lanes {
    (@run $lanes:ident, $kernel:expr) => {
        $crate::lanes::Lanes::run($lanes, #[inline(always)] || $kernel)
    };
    ($backend:expr, $lanes:ident => $kernel:expr) => {
        match $backend {
            $crate::lanes::Backend::Scalar => {
                let $lanes: $crate::lanes::Scalar = $crate::lanes::Lane;
                $crate::lanes::with_lanes!(@run $lanes, $kernel)
            }
            #[cfg(target_feature = "simd128")]
            $crate::lanes::Backend::Simd128($lanes) => $crate::lanes::with_lanes!(@run $lanes, $kernel),
            #[cfg(target_arch = "aarch64")]
            $crate::lanes::Backend::Neon($lanes) => $crate::lanes::with_lanes!(@run $lanes, $kernel),
            #[cfg(target_arch = "x86_64")]
            $crate::lanes::Backend::Avx2($lanes) => $crate::lanes::with_lanes!(@run $lanes, $kernel),
            #[cfg(target_arch = "x86_64")]
            $crate::lanes::Backend::Avx512($lanes) => $crate::lanes::with_lanes!(@run $lanes, $kernel),
        }
    };
}

pub(crate) use with_lanes;
