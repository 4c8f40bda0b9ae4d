//! A state of any puzzle behind one type.

use std::any::Any;
use std::sync::Arc;

/// A state of the puzzle that made it, and of no other. Cheap to clone.
#[derive(Clone)]
pub(crate) struct AnyState(Arc<dyn Any + Send + Sync>);

impl AnyState {
    pub fn new(state: impl Any + Send + Sync) -> Self {
        Self(Arc::new(state))
    }

    /// The state as its own puzzle knows it.
    pub fn downcast<State: Any>(&self) -> &State {
        self.0.downcast_ref().expect("a state goes back only to the puzzle that made it")
    }
}
