//! Puts frames that are drawn side by side back in order.

use std::collections::BTreeMap;

/// Holds each item until those before it have come. Nothing waits for a late one, so one that never comes hangs nobody.
pub struct Reorderer<T> {
    next: usize,
    early: BTreeMap<usize, T>,
}

impl<T> Reorderer<T> {
    pub fn new() -> Self {
        Self {
            next: 0,
            early: BTreeMap::new(),
        }
    }

    /// Takes the item at `index`, and gives all that are now in turn.
    pub fn add(&mut self, index: usize, item: T) -> impl Iterator<Item = T> {
        self.early.insert(index, item);
        std::iter::from_fn(|| self.early.remove(&self.next).inspect(|_| self.next += 1))
    }
}

#[test]
fn early_items_wait_for_their_turn() {
    let mut reorderer = Reorderer::new();
    let given = [2, 0, 1, 3].map(|index| reorderer.add(index, index).collect::<Vec<_>>());
    assert_eq!(given, [vec![], vec![0], vec![1, 2], vec![3]]);
}
