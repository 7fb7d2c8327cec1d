//! Control and memory barriers.

use super::row::*;
use crate::options::Stage;
use crate::tree::intrinsic::BarrierKind::{Arrive, Control, Memory, Wait};
use crate::tree::intrinsic::Scope::{Device, Subgroup, Workgroup};

const BUFFERS: MemorySemantics = MemorySemantics::UNIFORM_MEMORY;
const SHARED: MemorySemantics = MemorySemantics::WORKGROUP_MEMORY;
const IMAGES: MemorySemantics = MemorySemantics::IMAGE_MEMORY;
const COUNTERS: MemorySemantics = MemorySemantics::ATOMIC_COUNTER_MEMORY;
const EVERYTHING: MemorySemantics = BUFFERS.union(SHARED).union(IMAGES).union(COUNTERS);

/// A scope, storage classes or semantics.
const S: Parameter = INT.passed(Passing::Known);

const fn barrier(kind: BarrierKind, scope: Scope, storage: MemorySemantics) -> Intrinsic {
    let order = match kind {
        Arrive => MemorySemantics::RELEASE,
        Wait => MemorySemantics::ACQUIRE,
        Memory | Control => MemorySemantics::ACQUIRE_RELEASE,
    };
    Intrinsic::Barrier(Barrier { kind, scope, semantics: storage.union(order) })
}

/// One whose arguments say all.
const fn explicit(kind: BarrierKind) -> Intrinsic {
    barrier(kind, Workgroup, SHARED)
}

const IN_STEP: Stages = Stages::WORKGROUP.and(Stages::of(&[Stage::TessControl]));
const BARRIER: Gate = Gate::since(400, 310).or(&[ARB_tessellation_shader, ARB_compute_shader]);
const COMPUTE: Gate = Gate::since(430, 310).or(&[ARB_compute_shader]);
const SUBGROUP: Gate = Gate::extension(&[KHR_shader_subgroup_basic]).with_spirv(3);

builtins! {
    under gated(BARRIER).only_in(IN_STEP) => {
        barrier() = barrier(Control, Workgroup, SHARED);
    }
    under gated(Gate::since(420, 310).or(&[ARB_shader_image_load_store])) => {
        memoryBarrier() = barrier(Memory, Device, EVERYTHING);
    }
    under gated(Gate::since(420, 310).or(&[ARB_compute_shader])) => {
        memoryBarrierAtomicCounter() = barrier(Memory, Device, COUNTERS);
        memoryBarrierBuffer() = barrier(Memory, Device, BUFFERS);
        memoryBarrierImage() = barrier(Memory, Device, IMAGES);
    }
    under gated(COMPUTE).only_in(Stages::WORKGROUP) => {
        memoryBarrierShared() = barrier(Memory, Device, SHARED);
        groupMemoryBarrier() = barrier(Memory, Workgroup, EVERYTHING);
    }
    under extension(&[KHR_memory_scope_semantics]) => {
        controlBarrier(S, S, S, S) = explicit(Control);
        memoryBarrier(S, S, S) = explicit(Memory);
    }
    under extension(&[EXT_split_barrier]).only_in(Stages::WORKGROUP) => {
        controlBarrierArrive() = barrier(Arrive, Workgroup, SHARED);
        controlBarrierWait() = barrier(Wait, Workgroup, SHARED);
    }
    under extension(&[EXT_split_barrier]) => {
        controlBarrierArrive(S, S, S, S) = explicit(Arrive);
        controlBarrierWait(S, S, S, S) = explicit(Wait);
    }
    under gated(SUBGROUP) => {
        subgroupBarrier() = barrier(Control, Subgroup, EVERYTHING);
        subgroupMemoryBarrier() = barrier(Memory, Subgroup, EVERYTHING);
        subgroupMemoryBarrierBuffer() = barrier(Memory, Subgroup, BUFFERS);
        subgroupMemoryBarrierImage() = barrier(Memory, Subgroup, IMAGES);
    }
    under gated(SUBGROUP).only_in(Stages::WORKGROUP) => {
        subgroupMemoryBarrierShared() = barrier(Memory, Subgroup, SHARED);
    }
}
