//! Undo and redo.

use serde_json::Value;

/// The states of a scene between gestures. All that one drag changes is one step.
#[derive(Default)]
pub struct History {
    past: Vec<Value>,
    present: Value,
    future: Vec<Value>,
}

impl History {
    pub fn new(tree: &Value) -> Self {
        Self {
            present: tree.clone(),
            ..Self::default()
        }
    }

    /// Ends a step, if `tree` has changed since the last.
    pub fn mark(&mut self, tree: &Value) {
        if *tree != self.present {
            self.past.push(std::mem::replace(&mut self.present, tree.clone()));
            self.future.clear();
        }
    }

    pub fn can_undo(&self, tree: &Value) -> bool {
        !self.past.is_empty() || *tree != self.present
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// The state before `tree`.
    pub fn undo(&mut self, tree: &Value) -> Value {
        self.mark(tree);
        self.future.extend(
            self.past
                .pop()
                .map(|earlier| std::mem::replace(&mut self.present, earlier)),
        );
        self.present.clone()
    }

    /// The state that was undone to reach `tree`.
    pub fn redo(&mut self, tree: &Value) -> Value {
        self.mark(tree);
        self.past.extend(
            self.future
                .pop()
                .map(|later| std::mem::replace(&mut self.present, later)),
        );
        self.present.clone()
    }
}
