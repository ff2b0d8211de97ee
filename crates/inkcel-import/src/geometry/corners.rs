//! Turns the corners of faces into shared vertices.

use std::hash::Hash;

use foldhash::HashMap;

/// The distinct corners seen so far. Each is the index of a position, and other values `K`.
#[derive(Default)]
pub struct Corners<K> {
    pub list: Vec<(u32, K)>,
    /// The first vertex at each position. Most positions have no other, which spares them the hash table.
    firsts: Vec<u32>,
    others: HashMap<(u32, K), u32>,
}

impl<K: Copy + Eq + Hash> Corners<K> {
    /// The vertex for a corner, which is new if no such corner came before.
    pub fn vertex(&mut self, position: u32, values: K) -> u32 {
        if self.firsts.len() <= position as usize {
            self.firsts.resize(position as usize + 1, u32::MAX);
        }
        let fresh = self.list.len() as u32;
        let first = &mut self.firsts[position as usize];
        let vertex = match self.list.get(*first as usize) {
            Some((_, known)) if *known == values => *first,
            Some(_) => *self.others.entry((position, values)).or_insert(fresh),
            None => fresh,
        };
        if vertex == fresh {
            *first = fresh.min(*first);
            self.list.push((position, values));
        }
        vertex
    }
}
