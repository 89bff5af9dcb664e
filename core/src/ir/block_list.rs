//! The blocks of a region, in order.

use super::Block;
use smallvec::SmallVec;

/// An array with room at both ends. Flattening loops inserts thousands of blocks, each near the start.
#[derive(Clone, Default)]
pub(super) struct BlockList {
    slots: SmallVec<[Block; 2]>,
    /// The slots before the first block.
    room: usize,
}

impl BlockList {
    pub fn as_slice(&self) -> &[Block] {
        &self.slots[self.room..]
    }

    /// Costs as much as the distance from `at` to the nearer end.
    pub fn insert(&mut self, at: usize, blocks: &[Block]) {
        let length = self.as_slice().len();
        if at >= length - at {
            return self.slots.insert_from_slice(self.room + at, blocks);
        }
        if self.room < blocks.len() {
            let more = length + blocks.len();
            self.slots.insert_many(0, std::iter::repeat_n(blocks[0], more));
            self.room += more;
        }
        let start = self.room - blocks.len();
        self.slots.copy_within(self.room..self.room + at, start);
        self.slots[start + at..self.room + at].copy_from_slice(blocks);
        self.room = start;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_what_a_vector_would() {
        let (mut list, mut plain, mut random) = (BlockList::default(), Vec::new(), fastrand::Rng::with_seed(1));
        for _ in 0..300 {
            let at = random.usize(..=plain.len());
            let blocks: Vec<_> = (0..random.u32(..4)).map(|_| Block::from_u32(random.u32(..1000))).collect();
            list.insert(at, &blocks);
            plain.splice(at..at, blocks);
            assert_eq!(list.as_slice(), plain);
        }
    }
}
