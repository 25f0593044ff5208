//! The bytes that the C library's allocator has handed out, which is how a plug-in counts its own.

/// By how much they grow while something is made. `None` without glibc. It is right below 2 GiB.
pub(super) fn growth<T>(make: impl FnOnce() -> T) -> (T, Option<u64>) {
    let before = in_use();
    let made = make();
    let grown =
        in_use().zip(before).map(|(after, before)| after.wrapping_sub(before).max(0) as u64);
    (made, grown)
}

/// `mallinfo2` would not wrap around, but the glibc of many clusters lacks it.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the call takes no argument, and only reads")]
fn in_use() -> Option<i32> {
    // SAFETY: it has no precondition, and locks each arena that it reads.
    let heap = unsafe { libc::mallinfo() };
    Some(heap.uordblks.wrapping_add(heap.hblkhd))
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn in_use() -> Option<i32> {
    None
}
