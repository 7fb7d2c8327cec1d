//! How options are spelled, the same on every command line and in the manifest.

use crate::compiler::options::{Macro, Profile, SpirvVersion, Target, Version};

pub use crate::compiler::session::{is_hlsl, stage_of, without_language};

/// `vulkan1.2` or `opengl`.
pub fn target(name: &str) -> Option<Target> {
    match name {
        "vulkan" => Some(Target::vulkan(0)),
        "opengl" | "opengl4.5" => Some(Target::OPENGL),
        _ => minor_version(name.strip_prefix("vulkan")?, 4).map(Target::vulkan),
    }
}

/// `1.4`, as it follows `spv` or `spirv`.
pub fn spirv_version(number: &str) -> Option<SpirvVersion> {
    minor_version(number, 6).map(SpirvVersion)
}

fn minor_version(number: &str, highest: u8) -> Option<u8> {
    number.strip_prefix("1.")?.parse().ok().filter(|&minor| minor <= highest)
}

/// `450`, `450core` or `310es`.
pub fn language_version(name: &str) -> Option<Version> {
    let (number, profile) = name.split_at_checked(3)?;
    let number = number.parse().ok()?;
    let profile = match (number, profile) {
        (100 | 300 | 310 | 320, "" | "es") => Profile::Es,
        (110 | 120 | 130 | 140 | 150 | 330 | 400 | 410 | 420 | 430 | 440 | 450 | 460, _) => {
            match profile {
                "" | "core" => Profile::Core,
                "compatibility" => Profile::Compatibility,
                _ => return None,
            }
        }
        _ => return None,
    };
    Some(Version { number, profile })
}

/// `NAME=VALUE`, or `NAME` for an empty macro.
pub fn define(text: &str) -> Macro {
    let (name, value) = text.split_once('=').unwrap_or((text, ""));
    Macro::Define { name: name.to_owned(), value: value.to_owned() }
}
