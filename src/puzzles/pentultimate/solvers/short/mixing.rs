//! The one-multiplication hash that the solver's tables use.

/// Multiplies by 2^64 over the golden ratio, after which the top bits depend on all of `value`.
#[inline(always)]
pub(super) fn fibonacci_hash(value: u64) -> u64 {
    value.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
