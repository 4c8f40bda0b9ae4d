//! Hints that bring memory into the cache before a search reads it.

/// One hint fetches this much.
pub(crate) const CACHE_LINE_BYTES: usize = 64;

#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    hint(value);
}

/// Asks for `items[index]`. It is only a hint, so any index will do.
#[inline(always)]
pub(crate) fn prefetch_at<T>(items: &[T], index: usize) {
    hint(items.as_ptr().wrapping_add(index));
}

#[inline(always)]
fn hint<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}
