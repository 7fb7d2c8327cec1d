//! The variables of compute, task and mesh shaders that are in no block.

use super::*;
use crate::glsl::Extension::*;
use crate::spirv::BuiltIn as B;

const MESHING: Stages = Stages::TASK.and(Stages::MESH);

const fn place(name: &'static str, ty: Type, builtin: B) -> BuiltinVariable {
    input(name, ty, builtin, Stages::WORKGROUP)
        .gate(Gate::since(430, 310).or(&[ARB_compute_shader]))
        .and(Traits::PRECISION_ON_DESKTOP)
}

const fn indices(name: &'static str, ty: Type, builtin: B) -> BuiltinVariable {
    output(name, ty, builtin, Stages::MESH)
        .array(Size::Io(IoArray::OutputPrimitives))
        .with(&[EXT_mesh_shader])
        .and(Traits::REDECLARABLE)
}

#[rustfmt::skip]
pub(super) const ROWS: &[BuiltinVariable] = &[
    place("gl_NumWorkGroups", UVEC3, B::NumWorkgroups),
    place("gl_WorkGroupID", UVEC3, B::WorkgroupId),
    place("gl_LocalInvocationID", UVEC3, B::LocalInvocationId),
    place("gl_GlobalInvocationID", UVEC3, B::GlobalInvocationId),
    place("gl_LocalInvocationIndex", UINT, B::LocalInvocationIndex),

    indices("gl_PrimitivePointIndicesEXT", UINT, B::PrimitivePointIndicesEXT),
    indices("gl_PrimitiveLineIndicesEXT", UVEC2, B::PrimitiveLineIndicesEXT),
    indices("gl_PrimitiveTriangleIndicesEXT", UVEC3, B::PrimitiveTriangleIndicesEXT),

    indices("gl_PrimitiveIndicesNV", UINT, B::PrimitiveIndicesNV).array(Size::Io(IoArray::OutputIndices)).with(&[NV_mesh_shader]),
    output("gl_PrimitiveCountNV", UINT, B::PrimitiveCountNV, Stages::MESH).with(&[NV_mesh_shader]),
    output("gl_TaskCountNV", UINT, B::TaskCountNV, Stages::TASK).with(&[NV_mesh_shader]),
    input("gl_MeshViewCountNV", UINT, B::MeshViewCountNV, MESHING).with(&[NV_mesh_shader]),
    input("gl_MeshViewIndicesNV", UINT, B::MeshViewIndicesNV, MESHING).array(Size::Fixed(4)).with(&[NV_mesh_shader]),
];
