//! The one way to choose between vector code and its portable twin.
//!
//! A search is written once, generic over an [`InstructionSet`]. It asks [`Avx2::detect`] once a
//! run, and is then compiled twice, so the choice costs nothing at a node:
//!
//! ```text
//! match Avx2::detect() {
//!     Some(avx2) => search(avx2),
//!     None => search(Portable),
//! }
//! ```
//!
//! Inside, [`InstructionSet::run`] wraps the hot loop, and [`InstructionSet::avx2`] guards each
//! use of an intrinsic. Both paths must give the same answers.

/// The instructions that a piece of code may use.
pub(crate) trait InstructionSet: Copy + Send + Sync {
    /// The proof that AVX2 intrinsics are safe to call, if they are. The compiler knows the
    /// answer, so a test of it leaves no branch.
    fn avx2(self) -> Option<Avx2>;

    /// Runs `work`, compiled for these instructions. Only what is inlined into it is compiled so:
    /// mark the closure, and the functions of its hot loop, `#[inline(always)]`.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;
}

/// The instructions that every processor of the build's target has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Portable;

/// A proof that this processor has AVX2, and the bit instructions BMI1, BMI2 and POPCNT.
/// Only [`Avx2::detect`] makes one, and only on x86-64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx2(());

impl Avx2 {
    /// Asks the processor. The standard library remembers the answer, so this is cheap.
    #[inline]
    pub fn detect() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
        {
            return Some(Self(()));
        }
        None
    }

    /// [`Avx2::detect`], for a solver with a setting that turns vector code off.
    pub fn detect_if(is_wanted: bool) -> Option<Self> {
        if is_wanted { Self::detect() } else { None }
    }
}

impl InstructionSet for Portable {
    #[inline(always)]
    fn avx2(self) -> Option<Avx2> {
        None
    }

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

impl InstructionSet for Avx2 {
    #[inline(always)]
    fn avx2(self) -> Option<Avx2> {
        Some(self)
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn run_with_features<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        // SAFETY: `self` proves that the processor has these features.
        unsafe { run_with_features(work) }
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn run<T>(self, _work: impl FnOnce() -> T) -> T {
        unreachable!("AVX2 is detected only on x86-64")
    }
}
