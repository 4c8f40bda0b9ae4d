//! Turns Ctrl+C, or a request to terminate, into a request to stop and print what there is.
//!
//! A hang-up (`SIGHUP`) is left as the program inherited it. Under `nohup` it is ignored. Otherwise
//! it ends the program as a kill does, which loses no record and cancels no Slurm job.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// The exit status that shells give a program ended by Ctrl+C.
const INTERRUPTED: i32 = 130;

static CAUGHT: OnceLock<CaughtSignals> = OnceLock::new();

#[derive(Default)]
struct CaughtSignals {
    any: Arc<AtomicBool>,
    ctrl_c: Arc<AtomicBool>,
}

/// From here on, the first signal asks the program to stop, and a second ends it at once.
pub(super) fn catch() {
    CAUGHT.get_or_init(|| {
        let caught = CaughtSignals::default();

        // Handlers run in the order of their registration. One that cannot be registered leaves
        // its signal to end the program.
        _ = flag::register(SIGINT, caught.ctrl_c.clone());
        for signal in [SIGINT, SIGTERM] {
            _ = flag::register_conditional_shutdown(signal, INTERRUPTED, caught.any.clone());
            _ = flag::register(signal, caught.any.clone());
        }
        caught
    });
}

/// Whether the user or the system has asked the program to stop.
pub(super) fn has_come() -> bool {
    CAUGHT.get().is_some_and(|caught| caught.any.load(SeqCst))
}

/// Whether it was the user who asked, and not a logout or a shutdown.
pub(super) fn is_ctrl_c() -> bool {
    CAUGHT.get().is_some_and(|caught| caught.ctrl_c.load(SeqCst))
}
