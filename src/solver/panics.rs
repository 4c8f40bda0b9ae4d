//! Turns a panic into an error, so that it ends one piece of work and not the program.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Halt;

pub(super) fn catching_panics<T>(work: impl FnOnce() -> Result<T, Halt>) -> Result<T, Halt> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result,
        Err(panic) => Err(Halt::Failed(format!("the solver crashed: {}", panic_message(&*panic)))),
    }
}

/// The text that was given to `panic!`.
pub(crate) fn panic_message(panic: &(dyn Any + Send)) -> &str {
    if let Some(formatted) = panic.downcast_ref::<String>() {
        formatted
    } else if let Some(literal) = panic.downcast_ref::<&str>() {
        literal
    } else {
        "no cause given"
    }
}
