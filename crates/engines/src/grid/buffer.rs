//! Helpers that grow a `Vec` to exactly the requested size, with no spare capacity, so that memory use can be
//! predicted.

/// Resizes `buffer` to `length` without over-allocating. Existing items are kept, and new items are set to
/// `fill`.
#[inline]
pub fn resize<T: Clone>(buffer: &mut Vec<T>, length: usize, fill: T) {
    buffer.reserve_exact(length.saturating_sub(buffer.len()));
    buffer.resize(length, fill);
}

/// Extends `buffer` to `length` with copies of `fill`. Does nothing if it is already long enough.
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

/// Returns the first `length` items of `buffer`, which may hold stale data. A buffer that is too short is
/// replaced by a new zeroed allocation, whose pages use no memory until they are touched.
#[inline]
pub fn at_least<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        *buffer = Vec::new();
        *buffer = vec![T::default(); length];
    }
    &mut buffer[..length]
}
