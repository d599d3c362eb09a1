//! Vectors that take exactly the memory that they are asked for, so that it can be told beforehand.

/// Gives `buffer` this length. What it held stays, and new items are `fill`.
#[inline]
pub fn resize<T: Clone>(buffer: &mut Vec<T>, length: usize, fill: T) {
    buffer.reserve_exact(length.saturating_sub(buffer.len()));
    buffer.resize(length, fill);
}

/// Lengthens `buffer` if it is shorter than this.
#[inline]
pub fn grow<T: Clone>(buffer: &mut Vec<T>, length: usize, fill: T) {
    if buffer.len() < length {
        resize(buffer, length, fill);
    }
}

/// The bytes that `buffer` has allocated.
pub fn bytes<T>(buffer: &Vec<T>) -> usize {
    buffer.capacity() * size_of::<T>()
}

/// The first `length` items of `buffer`. If it is shorter, it is replaced by zeros, whose pages cost nothing
/// until they are used.
#[inline]
pub fn at_least<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        *buffer = Vec::new();
        *buffer = vec![T::default(); length];
    }
    &mut buffer[..length]
}
