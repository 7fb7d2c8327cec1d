//! What a module says of itself: capabilities, extensions, entry points and source.

use super::Writer;
use crate::base::Problem;
use crate::emit::problems;
use crate::emit::words::{header, instruction, with_string};
use crate::ir::{EntryPoint, SmallTypes};
use crate::spirv::grammar::capability_extension;
use crate::spirv::versions::missing_version;
use crate::spirv::{Capability, Need, Op, string_pieces, string_words};
use rspirv::spirv::{AddressingModel, MAGIC_NUMBER, MemoryModel};
use smallvec::SmallVec;

/// No generator number is registered for this compiler, and zero says so.
const GENERATOR: u32 = 0;

impl Writer<'_> {
    pub(super) fn source(&mut self, out: &mut Vec<u32>) {
        let words: Vec<_> = self.module.source.iter().map(|&operand| self.word(operand)).collect();
        if self.module.source_files.is_empty() {
            instruction(out, Op::Source, words.iter().copied());
        }
        for &(name, text) in &self.module.source_files {
            let file = self.id(self.store.globals.string(name));
            for (index, piece) in string_pieces(&self.store.types.symbols[text]).enumerate() {
                match index {
                    0 => instruction(
                        out,
                        Op::Source,
                        words.iter().copied().chain([file]).chain(string_words(piece)),
                    ),
                    _ => with_string(out, Op::SourceContinued, [], piece),
                }
            }
        }
        for extension in self.module.source_extensions.iter() {
            with_string(out, Op::SourceExtension, [], &extension.to_string());
        }
    }

    /// One that `follows` another may use resources that are declared already.
    pub(super) fn entry_point(
        &mut self,
        entry: &EntryPoint,
        follows: bool,
        out: &mut Vec<u32>,
        modes: &mut Vec<u32>,
    ) {
        for &variable in
            self.module.variables.iter().filter(|_| follows && self.module.target.has_spirv(4))
        {
            let id = self.id(variable);
            if !self.interface.contains(&id) {
                self.interface.push(id);
            }
        }
        let function = self.id(entry.function);
        for (kind, operands) in &entry.modes {
            let has_ids = operands.iter().any(|operand| operand.as_global().is_some());
            let words: SmallVec<u32, 4> =
                operands.iter().map(|&operand| self.word(operand)).collect();
            instruction(
                modes,
                if has_ids { Op::ExecutionModeId } else { Op::ExecutionMode },
                [function, *kind].into_iter().chain(words),
            );
        }
        for &need in &self.needs {
            if let Need::Mode(kind) = need
                && entry.modes.iter().all(|mode| mode.0 != kind)
            {
                instruction(modes, Op::ExecutionMode, [function, kind]);
            }
        }
        let name = string_words(&self.store.types.symbols[entry.name]);
        instruction(
            out,
            Op::EntryPoint,
            [entry.execution_model, function]
                .into_iter()
                .chain(name)
                .chain(self.interface.iter().copied()),
        );
    }

    /// The header with capabilities and extensions, and the memory model.
    pub(super) fn head(&mut self) -> Result<(Vec<u32>, [u32; 3]), Box<Problem>> {
        let target = self.module.target;
        let capabilities_of = |needs: &[Need]| -> Vec<u32> {
            needs
                .iter()
                .filter_map(|need| {
                    if let Need::Capability(capability) = *need { Some(capability) } else { None }
                })
                .collect()
        };
        let traces = [Capability::RayTracingKHR, Capability::RayTracingNV].map(Need::from);
        if self.has_scene && !traces.iter().any(|need| self.needs.contains(need)) {
            self.need(Capability::RayQueryKHR.into());
        }
        let unstored = self.small_types - SmallTypes::stored_under(&capabilities_of(&self.needs));
        self.needs.extend(unstored.arithmetic());
        let mut capabilities = capabilities_of(&self.needs);
        capabilities.sort_unstable();
        capabilities.dedup();
        let named = self.needs.iter().filter_map(|need| match *need {
            Need::Extension(name) => Some(name),
            Need::NamedExtension(name) => Some(&self.store.types.symbols[name]),
            _ => None,
        });
        let mut extensions: Vec<&str> = named.collect();
        extensions.extend(
            capabilities
                .iter()
                .filter_map(|&capability| capability_extension(capability, target.spirv))
                .map(|name| name as &str),
        );
        extensions.sort_unstable();
        extensions.dedup();
        if let Some((name, minor)) =
            extensions.iter().find_map(|name| Some((name, missing_version(name, target.spirv)?)))
        {
            return Err(problems::target_too_old(name, minor).into());
        }
        let mut mode_operands =
            self.module.entry.iter().flat_map(|entry| &entry.modes).flat_map(|mode| &mode.1);
        if !target.has_spirv(2) && mode_operands.any(|operand| operand.as_global().is_some()) {
            return Err(
                problems::target_too_old("an execution mode that takes a constant", 2).into()
            );
        }

        let mut head = Vec::with_capacity(32);
        head.extend([
            MAGIC_NUMBER,
            1 << 16 | u32::from(target.spirv.0) << 8,
            GENERATOR,
            self.bound,
            0,
        ]);
        capabilities
            .iter()
            .for_each(|&capability| instruction(&mut head, Op::Capability, [capability]));
        extensions.into_iter().for_each(|name| with_string(&mut head, Op::Extension, [], name));
        let has = |capability: Capability| capabilities.contains(&(capability as u32));
        let addressing = if has(Capability::PhysicalStorageBufferAddresses) {
            AddressingModel::PhysicalStorageBuffer64
        } else {
            AddressingModel::Logical
        };
        let model = if has(Capability::VulkanMemoryModel) {
            MemoryModel::Vulkan
        } else {
            MemoryModel::GLSL450
        };
        Ok((head, [header(Op::MemoryModel, 2), addressing as u32, model as u32]))
    }
}
