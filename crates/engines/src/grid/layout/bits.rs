//! The layouts of a BFS's visited set that store each flag in one bit. A cell may have several flags, such as
//! one per key set in a maze. The layouts differ only in how they map a cell and a flag to a bit index.

use bitvec::boxed::BitBox;
use bitvec::vec::BitVec;

use super::Visited;

/// A bit array. It accesses the underlying words directly, because the single-bit accessors of `bitvec` are
/// about half as fast.
#[derive(Default)]
struct Bits(BitBox<u64>);

impl Bits {
    fn bytes(&self) -> usize {
        size_of_val(self.0.as_raw_slice())
    }

    fn reset(&mut self, bits: usize) {
        let words = bits.div_ceil(64);
        match self.0.as_raw_mut_slice().get_mut(..words) {
            Some(used) => used.fill(0),
            None => self.0 = BitVec::from_vec(vec![0; words]).into_boxed_bitslice(),
        }
    }

    #[inline(always)]
    fn get(&self, bit: usize) -> bool {
        self.0.as_raw_slice()[bit / 64] >> (bit % 64) & 1 == 1
    }

    #[inline(always)]
    fn set(&mut self, bit: usize) {
        self.0.as_raw_mut_slice()[bit / 64] |= 1 << (bit % 64);
    }
}

#[derive(Default)]
pub struct Packed(Bits);

impl<const FLAGS: usize> Visited<FLAGS> for Packed {
    fn bytes(&self) -> usize {
        self.0.bytes()
    }

    fn reset(&mut self, rows: usize, stride: usize) {
        self.0.reset(rows * stride * FLAGS);
    }

    #[inline(always)]
    fn contains(&self, cell: usize, flag: usize) -> bool {
        self.0.get(cell * FLAGS + flag)
    }

    #[inline(always)]
    fn insert(&mut self, cell: usize, flag: usize) {
        self.0.set(cell * FLAGS + flag);
    }
}

#[derive(Default)]
pub struct BitPlanes {
    bits: Bits,
    cells: usize,
}

impl<const FLAGS: usize> Visited<FLAGS> for BitPlanes {
    fn bytes(&self) -> usize {
        self.bits.bytes()
    }

    fn reset(&mut self, rows: usize, stride: usize) {
        self.cells = rows * stride;
        self.bits.reset(self.cells * FLAGS);
    }

    #[inline(always)]
    fn contains(&self, cell: usize, flag: usize) -> bool {
        self.bits.get(flag * self.cells + cell)
    }

    #[inline(always)]
    fn insert(&mut self, cell: usize, flag: usize) {
        self.bits.set(flag * self.cells + cell);
    }
}

#[derive(Default)]
pub struct Tiled {
    bits: Bits,
    stride_log: u32,
}

impl Tiled {
    #[inline(always)]
    fn bit<const FLAGS: usize>(&self, cell: usize, flag: usize) -> usize {
        let row = cell >> self.stride_log;
        let col = cell & ((1 << self.stride_log) - 1);
        let tile = (((row / 8) << self.stride_log) + col) / 8;
        (tile * FLAGS + flag) * 64 + row % 8 * 8 + col % 8
    }
}

impl<const FLAGS: usize> Visited<FLAGS> for Tiled {
    fn stride(cols: usize) -> usize {
        cols.next_power_of_two().max(8)
    }

    fn bytes(&self) -> usize {
        self.bits.bytes()
    }

    fn footprint(rows: usize, stride: usize) -> usize {
        rows.div_ceil(8) * stride * FLAGS
    }

    fn reset(&mut self, rows: usize, stride: usize) {
        self.stride_log = stride.ilog2();
        self.bits.reset(rows.next_multiple_of(8) * stride * FLAGS);
    }

    #[inline(always)]
    fn contains(&self, cell: usize, flag: usize) -> bool {
        self.bits.get(self.bit::<FLAGS>(cell, flag))
    }

    #[inline(always)]
    fn insert(&mut self, cell: usize, flag: usize) {
        self.bits.set(self.bit::<FLAGS>(cell, flag));
    }
}
