//! The documents that the user has collected across steps.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::marks::toggle;

/// The ids of the collected documents. A clone is cheap, and does not see later changes.
#[derive(Clone, Default)]
pub struct Basket(Arc<BTreeSet<String>>);

/// How many documents a toggle moved, and which way.
pub enum BasketChange {
    Added(usize),
    Removed(usize),
}

impl Basket {
    pub fn ids(&self) -> &Arc<BTreeSet<String>> {
        &self.0
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, id: &str) -> bool {
        self.0.contains(id)
    }

    pub fn add(&mut self, ids: Vec<String>) {
        Arc::make_mut(&mut self.0).extend(ids);
    }

    pub fn remove(&mut self, ids: &[String]) -> BasketChange {
        let before = self.len();
        let basket = Arc::make_mut(&mut self.0);
        for id in ids {
            basket.remove(id);
        }
        BasketChange::Removed(before - self.len())
    }

    /// Adds the documents, or removes them if they are all in the basket.
    pub fn toggle(&mut self, ids: Vec<String>) -> BasketChange {
        let before = self.len();
        if toggle(Arc::make_mut(&mut self.0), ids) {
            BasketChange::Added(self.len() - before)
        } else {
            BasketChange::Removed(before - self.len())
        }
    }
}
