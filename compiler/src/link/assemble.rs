//! Turns what link has settled into the settings of lowering and the parts of a module.

use super::variables::Variables;
use super::{Item, Shader};
use crate::glsl::Extension;
use crate::ir::{EntryPoint, Module};
use crate::lower::{GlobalLowerer, Settings};
use crate::options::{CodeOptions, InterfaceOptions, Target};
use crate::spirv::{Capability, ExecutionMode, Need};
use crate::tree::Mode;
use crate::types::Constant;

pub(super) fn settings(
    code: CodeOptions,
    target: Target,
    shader: &Shader,
    variables: &Variables,
) -> Settings {
    let summaries = || shader.items.iter().map(|item| &item.typed.summary);
    let needs_memory_model = summaries().any(|summary| summary.needs_memory_model);
    Settings {
        target,
        stage: shader.stage,
        has_derivatives: shader.has_derivatives,
        vulkan_memory_model: shader.pragmas.use_vulkan_memory_model || needs_memory_model,
        storage_buffer_class: target.has_spirv(3)
            || shader.pragmas.use_storage_buffer
            || needs_memory_model
            || summaries().any(|summary| !summary.referents.is_empty()),
        replicated_composites: shader.pragmas.use_replicated_composites,
        invariant_outputs: shader.pragmas.invariant_all,
        wide_indices: shader.pragmas.promote_uint32_indices,
        portable_matrices: shader
            .requested
            .contains(Extension::EXT_cooperative_matrix_maintenance1),
        nan_clamp: code.nan_clamp,
        inverted_position: code.invert_y.then(|| variables.position()).flatten(),
        discard_is_terminate: code.discard_is_terminate,
        discard_is_demote: shader.pipeline.demotes,
        unknown_depth: shader.pipeline.resources.unknown_depth,
        combined_samplers: code.combined_samplers,
        task_payload: variables.task_payload,
        debug: code.debug,
    }
}

/// Adds all but the variables and the debug information.
pub(super) fn fill(
    module: &mut Module,
    lowerer: &mut GlobalLowerer,
    shader: &Shader,
    constants: &[Constant],
    entry: Option<&Item>,
    options: &InterfaceOptions,
) {
    let (store, pipeline, pragmas) = (lowerer.store, &shader.pipeline, shader.pragmas);
    module.source_extensions = shader.requested;
    module.kept =
        constants.iter().chain(&pipeline.constants).map(|&it| lowerer.constant(it)).collect();
    module.aliases = constants.iter().filter_map(|&constant| lowerer.alias(constant)).collect();
    let referents = shader.items.iter().flat_map(|item| &item.typed.summary.referents);
    module.references =
        referents.filter_map(|&id| lowerer.referent(&store.declarations.referents[id])).collect();

    let needs: [(bool, Need); 6] = [
        (lowerer.settings.vulkan_memory_model, Capability::VulkanMemoryModel.into()),
        (pragmas.use_variable_pointers, Capability::VariablePointers.into()),
        (pragmas.shader_64bit_indexing, Capability::Shader64BitIndexingEXT.into()),
        (pragmas.shader_64bit_indexing, Need::Mode(ExecutionMode::Shader64BitIndexingEXT as u32)),
        (!module.references.is_empty(), Capability::PhysicalStorageBufferAddresses.into()),
        (options.no_link, Capability::Linkage.into()),
    ];
    module.needs = pipeline
        .needs
        .iter()
        .copied()
        .chain(needs.iter().filter(|row| row.0).map(|row| row.1))
        .collect();

    module.entry = entry.and_then(|item| item.typed.function.as_ref()).map(|function| {
        let signature = &store.declarations.signatures[function.signature];
        let name = options.entry_point.as_ref().map(|name| store.types.symbols.intern(name));
        let mode = |mode: &Mode| (mode.kind, lowerer.arguments(&mode.arguments));
        EntryPoint {
            execution_model: pipeline.execution_model,
            modes: pipeline.modes.iter().map(mode).collect(),
            function: lowerer.named_function(signature, &Vec::new(), signature.name),
            name: name.unwrap_or(signature.name),
        }
    });
}
