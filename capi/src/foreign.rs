//! Reads what C passes: pointers that may be null, and enums that may hold any number.

use bytemuck::CheckedBitPattern;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

/// # Safety
///
/// `start` is null, or points to `length` bytes that stay as they are for `'a`.
pub unsafe fn bytes<'a>(start: *const c_char, length: usize) -> &'a [u8] {
    if start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start.cast(), length) } }
}

/// # Safety
///
/// `start` is null, or points to a terminated string that stays as it is for `'a`.
pub unsafe fn string<'a>(start: *const c_char) -> Option<&'a CStr> {
    (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) })
}

/// # Safety
///
/// As for [`string`].
pub unsafe fn text(start: *const c_char) -> Option<String> {
    unsafe { string(start) }.map(|string| string.to_string_lossy().into_owned())
}

/// The number in an enum parameter. Those are declared as `MaybeUninit`, since a Rust enum must
/// never hold a number that is none of its values.
///
/// # Safety
///
/// `given` holds some number, as an argument from C does.
pub unsafe fn number<T: CheckedBitPattern<Bits = u32>>(given: MaybeUninit<T>) -> u32 {
    unsafe { given.as_ptr().cast::<u32>().read() }
}

/// # Safety
///
/// As for [`number`].
pub unsafe fn known<T: CheckedBitPattern<Bits = u32>>(given: MaybeUninit<T>) -> Option<T> {
    bytemuck::checked::try_cast(unsafe { number(given) }).ok()
}
