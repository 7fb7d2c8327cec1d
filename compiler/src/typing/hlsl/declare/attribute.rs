//! The attributes of variables, members and parameters.

use crate::base::{Id, Symbol};
use crate::hlsl::entity::Io;
use crate::hlsl::semantics;
use crate::hlsl::words::Words;
use crate::parse::hlsl::syntax as s;
use crate::spirv::{BuiltIn, ImageFormat, Need, Opcode, StorageClass};
use crate::tree::SpirvInstruction;
use crate::types::Flags;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::problems;

#[derive(Clone, Default)]
pub struct Attributes {
    pub binding: Option<u32>,
    pub set: Option<u32>,
    pub counter_binding: Option<u32>,
    /// The binding and set of the block of loose uniforms.
    pub globals_binding: Option<u32>,
    pub globals_set: Option<u32>,
    pub attachment: Option<u32>,
    pub constant_id: Option<u32>,
    pub offset: Option<u32>,
    /// Of a buffer that has no descriptor.
    pub storage: Option<StorageClass>,
    /// It is the half of a combined descriptor.
    pub is_combined: bool,
    /// The number of the built-in variable that a `static` is.
    pub builtin_input: Option<u32>,
    pub builtin_output: Option<u32>,
    capability: Option<u32>,
    needs: Vec<Need>,
    /// The number of the instruction that a function is, and its extended set.
    opcode: Option<(Opcode, Option<Symbol>)>,
    instruction: Option<Id<SpirvInstruction>>,
    passing: Flags,
    pixel_modes: u16,
    pub format: Option<ImageFormat>,
    pub flags: Flags,
    location: Option<u32>,
    index: Option<u32>,
    builtin: Option<BuiltIn>,
}

type Slot = fn(&mut Attributes) -> &mut Option<u32>;

/// The attributes that take numbers, and where each number goes. Only the first must be there.
const NUMBERED: &[(&str, &[Slot])] = &[
    ("binding", &[|it| &mut it.binding, |it| &mut it.set]),
    ("set", &[|it| &mut it.set]),
    ("counter_binding", &[|it| &mut it.counter_binding]),
    ("global_cbuffer_binding", &[|it| &mut it.globals_binding, |it| &mut it.globals_set]),
    ("input_attachment_index", &[|it| &mut it.attachment]),
    ("constant_id", &[|it| &mut it.constant_id]),
    ("offset", &[|it| &mut it.offset]),
    ("location", &[|it| &mut it.location]),
    ("index", &[|it| &mut it.index]),
    ("ext_builtin_input", &[|it| &mut it.builtin_input]),
    ("ext_builtin_output", &[|it| &mut it.builtin_output]),
    ("ext_capability", &[|it| &mut it.capability]),
];

/// Formats are spelled as in SPIR-V, in any case.
fn format_named(name: &str) -> Option<ImageFormat> {
    if name == "r11g11b10f" {
        return Some(ImageFormat::R11fG11fB10f);
    }
    (0..)
        .map_while(ImageFormat::from_u32)
        .find(|format| format!("{format:?}").eq_ignore_ascii_case(name))
}

impl Attributes {
    pub fn io(&self, words: Words, annotations: s::Annotations) -> Io {
        Io {
            words,
            semantic: annotations.semantic,
            location: self.location,
            index: self.index,
            builtin: self.builtin,
            pixel_modes: self.pixel_modes,
            instruction: self.instruction,
            passing: self.passing,
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn attributes(&mut self, list: &[s::Attribute]) -> Attributes {
        let mut attributes = Attributes::default();
        for attribute in list {
            self.at(attribute.name.token, |checker| checker.attribute(attribute, &mut attributes));
        }
        let needs = std::mem::take(&mut attributes.needs);
        match attributes.opcode {
            Some((opcode, set)) => {
                let instruction = SpirvInstruction { set, opcode, needs, variadic: false };
                attributes.instruction = Some(self.tables.instructions.intern(instruction));
            }
            None => self.out.summary.needs.extend(needs),
        }
        attributes
    }

    fn attribute(&mut self, attribute: &s::Attribute, out: &mut Attributes) {
        let (full, arguments) =
            (self.text(attribute.name.symbol), &self.syntax.expr_lists[attribute.arguments]);
        let Some(("vk" | "spv" | "layout", name)) = full.split_once("::") else {
            return self.report(problems::ignored_attribute(full));
        };
        if let Some((_, slots)) = NUMBERED.iter().find(|row| row.0 == name) {
            if !(1..=slots.len()).contains(&arguments.len()) {
                self.report(problems::attribute_arguments(full, "a number"));
            }
            for (slot, &argument) in slots.iter().zip(arguments) {
                let value =
                    self.integer_constant(argument, "an attribute's argument", 0..=u32::MAX.into());
                *slot(out) = value.map(|value| value as u32);
            }
            return out.needs.extend(out.capability.take().map(Need::Capability));
        }
        let text = match arguments.last().map(|&last| self.syntax.exprs[last].kind) {
            Some(s::ExprKind::String(text)) => self.text(text),
            _ => "",
        };
        match name {
            "push_constant" => out.storage = Some(StorageClass::PushConstant),
            "shader_record_ext" | "shader_record_nv" => {
                out.storage = Some(StorageClass::ShaderRecordBufferKHR)
            }
            "combinedImageSampler" => out.is_combined = true,
            // Every pointer is taken to have aliases.
            "aliased_pointer" => {}
            "ext_extension" if !text.is_empty() => {
                out.needs.push(Need::NamedExtension(self.symbol(text)))
            }
            _ if let Some(row) = semantics::PIXEL_MODES.iter().position(|row| row.0 == name) => {
                out.pixel_modes |= 1 << row
            }
            "ext_reference" => out.passing |= Flags::BY_REFERENCE,
            "ext_literal" => out.passing |= Flags::LITERAL,
            "ext_instruction" if let Some(&number) = arguments.first() => {
                let number = self.integer_constant(number, "an opcode", 0..=u16::MAX.into());
                let set = (!text.is_empty()).then(|| self.symbol(text));
                out.opcode = number.map(|number| (Opcode(number as u16), set));
            }
            _ if name.starts_with("ext_") => {
                self.report(problems::unsupported(format_args!("the inline SPIR-V of `{full}`")))
            }
            "nonwritable" => out.flags |= Flags::READONLY,
            "nonreadable" => out.flags |= Flags::WRITEONLY,
            "builtin" if let Some(row) = semantics::named(text).next() => {
                out.builtin = Some(row.builtin)
            }
            _ if let Some(format) = format_named(name.strip_prefix("format_").unwrap_or(text)) => {
                out.format = Some(format)
            }
            _ => self.report(problems::unsupported(format_args!(
                "the attribute `{full}`, as it stands here,"
            ))),
        }
    }
}
