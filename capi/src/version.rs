//! The functions about versions, which need no compiler.

use crate::enums::{shaderc_profile, shaderc_spirv_version};
use crate::foreign::text;
use shaderc_watch::libshaderc;
use std::ffi::{c_char, c_int, c_uint};
use std::mem::MaybeUninit;

/// Gives the newest SPIR-V that can be asked for, as a `shaderc_spirv_version`, and its revision.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_get_spv_version(
    version: Option<&mut MaybeUninit<c_uint>>,
    revision: Option<&mut MaybeUninit<c_uint>>,
) {
    put(version, shaderc_spirv_version::shaderc_spirv_version_1_6 as c_uint);
    put(revision, 1);
}

/// Reads a version such as "450", "450core" or "310 es", and gives whether it is one. Whether the
/// profile suits the number shows when compiling.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_parse_version_profile(
    str: *const c_char,
    version: Option<&mut MaybeUninit<c_int>>,
    profile: Option<&mut MaybeUninit<shaderc_profile>>,
) -> bool {
    let Some(found) = unsafe { text(str) }.as_deref().and_then(parse) else { return false };
    put(version, found.0);
    put(profile, found.1);
    true
}

fn parse(text: &str) -> Option<(c_int, shaderc_profile)> {
    let (number, word) = text.trim().split_at_checked(3)?;
    let profile = shaderc_profile::ALL.into_iter().find(|known| known.word() == word.trim())?;
    Some((libshaderc::language_version(number)?.number.into(), profile))
}

fn put<T>(place: Option<&mut MaybeUninit<T>>, value: T) {
    if let Some(place) = place {
        place.write(value);
    }
}
