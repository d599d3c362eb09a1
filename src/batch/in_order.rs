//! A queue that accepts numbered items in any order, and returns them in the order of their numbers.

use std::collections::VecDeque;

pub struct InOrder<T> {
    waiting: VecDeque<Option<T>>,
    /// The number of the item that `take` returns next.
    pub next: u64,
}

impl<T> Default for InOrder<T> {
    fn default() -> Self {
        Self { waiting: VecDeque::new(), next: 0 }
    }
}

impl<T> InOrder<T> {
    pub fn put(&mut self, number: u64, item: T) {
        let place = (number - self.next) as usize;
        if self.waiting.len() <= place {
            self.waiting.resize_with(place + 1, || None);
        }
        self.waiting[place] = Some(item);
    }

    /// Removes and returns the next item with its number, or returns `None` if that item has not been added
    /// yet.
    pub fn take(&mut self) -> Option<(u64, T)> {
        let item = self.waiting.front_mut()?.take()?;
        self.waiting.pop_front();
        self.next += 1;
        Some((self.next - 1, item))
    }
}
