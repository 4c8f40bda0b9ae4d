//! Turns the first Ctrl+C into a request to stop and print what there is.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// A second Ctrl+C ends the program at once.
pub(super) fn catch() {
    // This fails only if the handler is set already.
    _ = ctrlc::set_handler(|| {
        if HAS_COME.swap(true, Relaxed) {
            std::process::exit(130);
        }
    });
}

pub(super) fn has_come() -> bool {
    HAS_COME.load(Relaxed)
}
