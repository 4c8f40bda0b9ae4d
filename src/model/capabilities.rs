//! What only some puzzles offer. A panel or command asks by trait, and gets an `Option`.

use std::any::Any;
use std::sync::Arc;

/// A set of trait objects, looked up by their trait. Capabilities speak plain data: states
/// cross as the puzzle's own text.
#[derive(Default)]
pub(crate) struct Capabilities(Vec<Box<dyn Any + Send + Sync>>);

impl Capabilities {
    pub fn with<T: ?Sized + Send + Sync + 'static>(mut self, capability: Arc<T>) -> Self {
        self.0.push(Box::new(capability));
        self
    }

    pub fn get<T: ?Sized + 'static>(&self) -> Option<Arc<T>> {
        self.0.iter().find_map(|held| held.downcast_ref::<Arc<T>>()).cloned()
    }
}
