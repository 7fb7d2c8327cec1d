//! The constants and structs that a shader may use without declaring them. Its own names hide them.

use super::objects::Heap;
use super::types::{Component, Ty};

#[derive(Clone, Copy)]
pub enum Predeclared {
    Uint(u32),
    /// The name of an enumeration of such numbers.
    Enumeration,
    Struct(&'static [(&'static str, Ty)]),
    Heap(Heap),
}

use Predeclared::{Enumeration, Struct, Uint};

const FLOAT3: Ty = Ty::lanes(Component::FLOAT, 3);

pub const RAY_DESC: &str = "RayDesc";
/// The flags that need a capability of their own.
pub const SKIPPING_RAY_FLAGS: i64 = 0x300;

const ROWS: &[(&str, Predeclared)] = &[
    (
        RAY_DESC,
        Struct(&[
            ("Origin", FLOAT3),
            ("TMin", Ty::FLOAT),
            ("Direction", FLOAT3),
            ("TMax", Ty::FLOAT),
        ]),
    ),
    (
        "BuiltInTriangleIntersectionAttributes",
        Struct(&[("barycentrics", Ty::lanes(Component::FLOAT, 2))]),
    ),
    ("RAY_FLAG", Enumeration),
    ("RAY_FLAG_NONE", Uint(0)),
    ("RAY_FLAG_FORCE_OPAQUE", Uint(0x1)),
    ("RAY_FLAG_FORCE_NON_OPAQUE", Uint(0x2)),
    ("RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", Uint(0x4)),
    ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", Uint(0x8)),
    ("RAY_FLAG_CULL_BACK_FACING_TRIANGLES", Uint(0x10)),
    ("RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", Uint(0x20)),
    ("RAY_FLAG_CULL_OPAQUE", Uint(0x40)),
    ("RAY_FLAG_CULL_NON_OPAQUE", Uint(0x80)),
    ("RAY_FLAG_SKIP_TRIANGLES", Uint(0x100)),
    ("RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", Uint(0x200)),
    ("HIT_KIND_NONE", Uint(0)),
    ("HIT_KIND_TRIANGLE_FRONT_FACE", Uint(0xfe)),
    ("HIT_KIND_TRIANGLE_BACK_FACE", Uint(0xff)),
    ("COMMITTED_STATUS", Enumeration),
    ("COMMITTED_NOTHING", Uint(0)),
    ("COMMITTED_TRIANGLE_HIT", Uint(1)),
    ("COMMITTED_PROCEDURAL_PRIMITIVE_HIT", Uint(2)),
    ("CANDIDATE_TYPE", Enumeration),
    ("CANDIDATE_NON_OPAQUE_TRIANGLE", Uint(0)),
    ("CANDIDATE_PROCEDURAL_PRIMITIVE", Uint(1)),
    ("vk::CrossDeviceScope", Uint(0)),
    ("vk::DeviceScope", Uint(1)),
    ("vk::WorkgroupScope", Uint(2)),
    ("vk::SubgroupScope", Uint(3)),
    ("vk::InvocationScope", Uint(4)),
    ("vk::QueueFamilyScope", Uint(5)),
    (Heap::Resources.name(), Predeclared::Heap(Heap::Resources)),
    (Heap::Samplers.name(), Predeclared::Heap(Heap::Samplers)),
];

pub fn find(name: &str) -> Option<Predeclared> {
    ROWS.iter().find(|row| row.0 == name).map(|row| row.1)
}
