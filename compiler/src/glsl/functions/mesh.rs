//! The functions of the stages that make primitives: geometry, task and mesh shaders.

use super::row::*;

const STREAMS: Gate = Gate::desktop(400).or(&[ARB_gpu_shader5, NV_gpu_shader5]);

builtins! {
    under gated(Gate::since(150, 310)).only_in(Stages::GEOMETRY) => {
        EmitVertex() = op(Op::EmitVertex);
        EndPrimitive() = op(Op::EndPrimitive);
    }
    under gated(STREAMS).only_in(Stages::GEOMETRY).needs(capabilities![GeometryStreams]) => {
        EmitStreamVertex(constant(INT)) = op(Op::EmitStreamVertex);
        EndStreamPrimitive(constant(INT)) = op(Op::EndStreamPrimitive);
    }
    under extension(&[EXT_mesh_shader]).only_in(Stages::TASK) => {
        EmitMeshTasksEXT(UINT, UINT, UINT)
            = op(Op::EmitMeshTasksEXT).style(Style::TERMINATES), rule(Rule::TaskPayload);
    }
    under extension(&[EXT_mesh_shader]).only_in(Stages::MESH) => {
        SetMeshOutputsEXT(UINT, UINT) = op(Op::SetMeshOutputsEXT);
    }
    under extension(&[NV_mesh_shader]).only_in(Stages::MESH) => {
        writePackedPrimitiveIndices4x8NV(UINT, UINT) = op(Op::WritePackedPrimitiveIndices4x8NV);
    }
}
