//! Makes a [`Reflection`] from a linked program.

use super::{
    ArrayLayout, Block, Descriptor, DescriptorKind, Dimension, MatrixLayout, Member, Reflection,
    ScalarValue, Slot, SpecializationConstant,
};
use crate::link::{Linked, claims};
use crate::options::Stage;
use crate::source::Db;
use crate::spirv::{BuiltIn, DecorationKind, ExecutionMode, Op, Opcode, StorageClass};
use crate::tree::{Pipeline, Variable};
use crate::types::layout::Rules;
use crate::types::{
    Argument, Constant, Dim, Flags, ImageKind, Length, Opaque, Scalar, Struct, Type, Types, Value,
};

/// `words` are the program's module.
pub fn describe(db: &dyn Db, linked: &Linked, stage: Stage, words: &[u32]) -> Reflection {
    let store = db.store();
    let types = &store.types;
    let variables = || linked.variables.iter().map(|&id| &store.declarations.variables[id]);
    let stored_in = |storage| variables().filter(move |variable| variable.storage == storage);
    let mut descriptors: Vec<_> =
        variables().filter_map(|variable| descriptor(types, variable)).collect();
    descriptors.sort_by_key(|descriptor| (descriptor.set, descriptor.binding));
    let entry = linked.program.and_then(|program| program.module(db).entry.as_ref());
    let unread = linked.unread.iter().map(|&id| &store.declarations.variables[id]);
    let preamble = preamble(words);
    let declared = |opcode| {
        let operands = preamble.lines().filter_map(|line| line.trim().strip_prefix(opcode));
        operands.map(|operand| operand.trim_matches('"').to_owned()).collect()
    };
    Reflection {
        stage: stage.extension(),
        entry_point: entry.map(|entry| types.symbols[entry.name].to_owned()),
        descriptors,
        push_constants: stored_in(StorageClass::PushConstant)
            .filter_map(|variable| block(types, variable))
            .collect(),
        specialization_constants: specialization_constants(types, linked),
        inputs: slots(types, stored_in(StorageClass::Input), stage),
        outputs: slots(types, stored_in(StorageClass::Output), stage),
        unread_inputs: slots(types, unread, stage),
        workgroup_size: workgroup_size(types, &linked.pipeline),
        capabilities: declared("OpCapability "),
        extensions: declared("OpExtension "),
    }
}

/// The assembly of the capabilities and extensions, which only emission knows.
fn preamble(words: &[u32]) -> String {
    let is_wanted = |word: &&u32| {
        Opcode(**word as u16) == Op::Capability || Opcode(**word as u16) == Op::Extension
    };
    let mut end = 5;
    while let Some(first) = words.get(end).filter(is_wanted) {
        end += *first as usize >> 16;
    }
    crate::listing::assembly(&words[..end])
}

fn descriptor(types: &Types, variable: &Variable) -> Option<Descriptor> {
    use DescriptorKind::*;
    if !variable.is_descriptor(types) {
        return None;
    }
    let (element, qualifiers) = (types.innermost(variable.ty), &variable.qualifiers);
    let kind = match element {
        Type::Struct(_) if variable.storage == StorageClass::StorageBuffer => StorageBuffer,
        Type::Struct(_) => UniformBuffer,
        Type::Sampler { .. } => Sampler,
        Type::Image(image) => match (image.kind, image.dim) {
            (ImageKind::Subpass | ImageKind::Attachment, _) => InputAttachment,
            (ImageKind::Storage, Dim::Buffer) => StorageTexelBuffer,
            (ImageKind::Storage, _) => StorageImage,
            (_, Dim::Buffer) => UniformTexelBuffer,
            (ImageKind::Combined, _) => CombinedImageSampler,
            (ImageKind::Texture, _) => SampledImage,
        },
        Type::Opaque(Opaque::AccelerationStructure) => AccelerationStructure,
        Type::Opaque(Opaque::AtomicCounter) => AtomicCounter,
        Type::Generic(_) => Tensor,
        _ => return None,
    };
    let members = variable.block(types).map(|block| &block.members);
    let is_readonly = qualifiers.flags.contains(Flags::READONLY)
        || members.is_some_and(|all| {
            all.iter().all(|member| member.qualifiers.flags.contains(Flags::READONLY))
        });
    Some(Descriptor {
        name: variable.display_name(types).to_owned(),
        set: qualifiers.value(DecorationKind::DescriptorSet).unwrap_or(0),
        binding: qualifiers.value(DecorationKind::Binding).unwrap_or(0),
        kind,
        count: (!is_runtime_array(types, variable.ty)).then(|| types.element_count(variable.ty)),
        ty: types.display(element).to_string(),
        writable: matches!(
            kind,
            StorageBuffer | StorageImage | StorageTexelBuffer | Tensor | AtomicCounter
        ) && !is_readonly,
        format: qualifiers.format.map(|format| format!("{format:?}")),
        input_attachment_index: qualifiers.value(DecorationKind::InputAttachmentIndex),
        block: block(types, variable),
    })
}

fn is_runtime_array(types: &Types, ty: Type) -> bool {
    types.as_array(ty).is_some_and(|array| array.length == Length::Unsized)
}

fn block(types: &Types, variable: &Variable) -> Option<Block> {
    let of = variable.block(types)?;
    let members = members(types, of, Rules::new(of.block?.packing?));
    let size = members.iter().map(|member| member.offset.saturating_add(member.size)).max();
    Some(Block { name: types.symbols[of.name].to_owned(), size: size.unwrap_or(0), members })
}

fn members(types: &Types, of: &Struct, rules: Rules) -> Vec<Member> {
    let describe = |(member, offset): (&crate::types::Member, u32)| {
        let (rules, element) = (rules.within(member), types.innermost(member.ty));
        let arrays =
            std::iter::successors(types.as_array(member.ty), |array| types.as_array(array.element));
        let layout = |array: crate::types::Array| ArrayLayout {
            length: array.length.default_value(),
            stride: rules.array_stride(types, array.element),
        };
        Member {
            name: types.symbols[member.name].to_owned(),
            ty: types.display(element).to_string(),
            offset,
            size: if is_runtime_array(types, member.ty) {
                0
            } else {
                rules.extent(types, member.ty).size
            },
            array: arrays.map(layout).collect(),
            matrix: rules
                .matrix_stride(types, element)
                .map(|stride| MatrixLayout { stride, row_major: rules.row_major }),
            members: types
                .as_struct(element)
                .map_or_else(Vec::new, |inner| members(types, inner, rules)),
        }
    };
    of.members.iter().zip(rules.offsets(types, of)).map(describe).collect()
}

fn slots<'a>(
    types: &Types,
    variables: impl Iterator<Item = &'a Variable>,
    stage: Stage,
) -> Vec<Slot> {
    let mut slots = Vec::new();
    let placed = variables
        .flat_map(|variable| claims(types, variable, stage).map(move |claim| (variable, claim)));
    for (variable, claim) in placed {
        let name = match variable.block(types).filter(|block| block.name != claim.name) {
            Some(block) => format!("{}.{}", &types.symbols[block.name], &types.symbols[claim.name]),
            None => types.symbols[claim.name].to_owned(),
        };
        let first = slots.len();
        take_apart(types, name, claim.ty, claim.locations.start, &mut slots);
        for slot in &mut slots[first..] {
            (slot.component, slot.index) = (claim.components.start, claim.index);
        }
    }
    slots.sort_by_key(|slot| (slot.location, slot.index, slot.component));
    slots
}

fn take_apart(types: &Types, name: String, ty: Type, mut location: u32, slots: &mut Vec<Slot>) {
    let element = types.innermost(ty);
    if types.as_struct(element).is_some() {
        for index in 0..types.part_count(ty) {
            let name = match types.as_struct(ty) {
                Some(of) => format!("{name}.{}", &types.symbols[of.members[index as usize].name]),
                None => format!("{name}[{index}]"),
            };
            take_apart(types, name, types.part(ty, index), location, slots);
            location = location.saturating_add(types.locations(types.part(ty, index)));
        }
        return;
    }
    let column = if let Type::Matrix(..) = element { types.part(element, 0) } else { element };
    // A buffer reference is an address.
    let scalar = column.scalar().unwrap_or(Scalar::U64);
    slots.push(Slot {
        name,
        location,
        locations: types.locations(ty),
        component: 0,
        index: 0,
        ty: types.display(ty).to_string(),
        scalar: scalar.name(),
        components: u32::from(column.width().unwrap_or(1) * scalar.bits().div_ceil(32)),
    });
}

fn specialization_constant(types: &Types, constant: Constant) -> Option<SpecializationConstant> {
    let Value::Named(named) = &types.constants[constant].value else { return None };
    let id = named.qualifiers.value(DecorationKind::SpecId)?;
    let (scalar, bits) =
        (types.constants[constant].ty.scalar()?, *types.default_components(constant)?.first()?);
    let default = match scalar {
        Scalar::Bool => ScalarValue::Bool(bits != 0),
        _ if scalar.is_float() => ScalarValue::Float(f64::from_bits(bits)),
        _ if scalar.is_signed() => ScalarValue::Signed(bits as i64),
        _ => ScalarValue::Unsigned(bits),
    };
    let name = named.name.map(|name| types.symbols[name].to_owned());
    Some(SpecializationConstant { id, name, ty: scalar.name(), default })
}

fn specialization_constants(types: &Types, linked: &Linked) -> Vec<SpecializationConstant> {
    let all = linked.constants.iter().copied().chain(workgroup_constants(types, &linked.pipeline));
    let mut constants: Vec<_> =
        all.filter_map(|constant| specialization_constant(types, constant)).collect();
    constants.sort_by_key(|constant| constant.id);
    constants.dedup_by_key(|constant| constant.id);
    constants
}

/// The three dimensions, or nothing in a stage without workgroups. The built-in constant, where
/// there is one, overrides the execution mode.
fn workgroup_constants(types: &Types, pipeline: &Pipeline) -> Vec<Constant> {
    let from_builtin = pipeline.constants.iter().find_map(|&constant| {
        let Value::Named(named) = &types.constants[constant].value else { return None };
        let Value::Computed(_, parts) = &types.constants[named.value].value else { return None };
        (named.qualifiers.builtin() == Some(BuiltIn::WorkgroupSize)).then(|| parts.to_vec())
    });
    let kinds = [ExecutionMode::LocalSize as u32, ExecutionMode::LocalSizeId as u32];
    let arguments = pipeline
        .modes
        .iter()
        .filter(|mode| kinds.contains(&mode.kind))
        .flat_map(|mode| &mode.arguments);
    let from_mode = arguments.filter_map(|&argument| match argument {
        Argument::Literal(size) => Some(types.uint(size)),
        Argument::Constant(constant) => Some(constant),
        _ => None,
    });
    from_builtin.unwrap_or_else(|| from_mode.collect())
}

fn workgroup_size(types: &Types, pipeline: &Pipeline) -> Option<[Dimension; 3]> {
    let dimension = |constant| {
        let size = *types.default_components(constant)?.first()? as u32;
        Some(Dimension {
            size,
            constant_id: specialization_constant(types, constant).map(|constant| constant.id),
        })
    };
    workgroup_constants(types, pipeline)
        .into_iter()
        .filter_map(dimension)
        .collect::<Vec<_>>()
        .try_into()
        .ok()
}
