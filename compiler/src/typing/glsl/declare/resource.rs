//! Uniforms that are in no block: images, samplers, counters and OpenGL's plain values.

use super::problems;
use super::qualifiers::Stated;
use super::variable::is_stateful;
use crate::base::TokenIndex;
use crate::glsl::Extension::*;
use crate::glsl::layouts::{Effect, Special, Storage};
use crate::glsl::limits::Limit;
use crate::glsl::{Gate, Stages};
use crate::parse::glsl::syntax::Name;
use crate::spirv::{Capability, DecorationKind, ImageFormat, StorageClass};
use crate::tree::Variable;
use crate::types::{Dim, Flags, Image, ImageKind, Opaque, Scalar, Type};
use crate::typing::Subject;
use crate::typing::glsl::checker::Checker;

const COUNTER_SIZE: u32 = 4;

impl Checker<'_> {
    pub(super) fn uniform_variable(
        &mut self,
        stated: &Stated,
        variable: &mut Variable,
        name: Name,
    ) {
        let (inner, token) = (self.types.innermost(variable.ty), name.token);
        let kind = if let Type::Image(image) = inner { Some(image.kind) } else { None };
        if stated.is(Storage::TILE_IMAGE) != (kind == Some(ImageKind::Attachment)) {
            let place = if stated.is(Storage::UNIFORM) {
                "`uniform`: it must be `tileImageEXT`"
            } else {
                "`tileImageEXT`"
            };
            return self.report(token, problems::misplaced_type(self.types.display(inner), place));
        }
        if stated.is(Storage::UNIFORM) {
            variable.storage = StorageClass::UniformConstant;
        }
        self.check_format(stated, inner, name);
        match inner {
            Type::Image(image) => self.image_variable(stated, variable, image, name),
            Type::Opaque(Opaque::AtomicCounter) => self.counter(stated, variable, name),
            _ if is_stateful(inner) => {
                self.report(token, problems::misplaced_type(self.types.display(inner), "`uniform`"))
            }
            // glslang lets these pass, but SPIR-V has no decorations for them.
            Type::Sampler { .. } | Type::Opaque(_) => variable.qualifiers.flags -= Flags::MEMORY,
            _ if self.types.is_opaque(inner) || self.is_spelled_type(inner) => {}
            _ => self.plain_uniform(stated, variable.ty, name),
        }
        self.forbid_layouts(stated, "this type", |effect| match effect {
            Effect::Special(Special::Offset) => inner != Type::Opaque(Opaque::AtomicCounter),
            Effect::Special(Special::TileAttachment) => kind.is_none(),
            Effect::Decorate(DecorationKind::InputAttachmentIndex) => {
                kind != Some(ImageKind::Subpass)
            }
            _ => false,
        });
        if stated.is(Storage::UNIFORM) && stated.decoration(DecorationKind::Location).is_some() {
            let gate = Gate::since(430, 310).or(&[ARB_explicit_uniform_location]);
            self.require(gate, Subject::Phrase("the location of a uniform"), token);
            if self.is_vulkan() {
                variable
                    .qualifiers
                    .decorations
                    .retain(|decoration| decoration.kind != DecorationKind::Location as u32);
            }
        }
        self.check_descriptor(stated, variable, name);
    }

    fn is_spelled_type(&self, ty: Type) -> bool {
        self.types.as_generic(ty).is_some_and(|generic| generic.spirv.is_some())
    }

    fn plain_uniform(&mut self, stated: &Stated, ty: Type, name: Name) {
        let (text, has_opaque) = (self.text(name.symbol), self.types.contains_opaque(ty));
        if self.is_vulkan() && has_opaque {
            self.report(name.token, problems::opaque_in_struct(text));
        } else if self.is_vulkan() {
            let instead = format_args!(
                "put it in one: `uniform Name {{ {} {text}; }};`",
                self.types.display(ty)
            );
            self.report(
                name.token,
                problems::only_opengl("a plain uniform outside a block", instead),
            );
        } else if !has_opaque {
            self.forbid_layouts(stated, "a plain uniform", |effect| {
                effect == Effect::Decorate(DecorationKind::Binding)
            });
        }
    }

    fn image_variable(
        &mut self,
        stated: &Stated,
        variable: &mut Variable,
        image: Image,
        name: Name,
    ) {
        let token = name.token;
        if image.dim == Dim::Rect && self.is_vulkan() {
            self.report(token, problems::only_opengl("a rectangle texture", "use a 2D texture"));
        }
        if stated.has(Special::TileAttachment) {
            variable.storage = StorageClass::TileAttachmentQCOM;
        }
        match image.kind {
            ImageKind::Subpass => {
                self.require_stages(Stages::FRAGMENT, Subject::Phrase("a subpass input"), token);
                if self.dialect.has(EXT_shader_tile_image) {
                    self.report(token, problems::subpass_with_tile_image());
                }
                if stated.decoration(DecorationKind::InputAttachmentIndex).is_none() {
                    let gate = Gate::extension(&[EXT_optional_input_attachment_index]);
                    self.require(
                        gate,
                        Subject::Phrase("a subpass input with no `input_attachment_index`"),
                        token,
                    );
                }
            }
            ImageKind::Attachment => {
                variable.qualifiers.needs.push(Capability::TileImageColorReadAccessEXT.into());
                if stated.decoration(DecorationKind::Location).is_none() {
                    self.report(token, problems::missing_tile_location(self.text(name.symbol)));
                }
            }
            ImageKind::Combined if stated.has(Special::DescriptorHeap) => {
                let place = "a combined sampler: declare a texture and a sampler";
                self.report(token, problems::misplaced_layout("descriptor_heap", place));
            }
            _ => {}
        }
        let units = self.limit(Limit::MaxCombinedTextureImageUnits);
        if let Some(binding) =
            stated.decoration(DecorationKind::Binding).filter(|_| !self.is_vulkan())
            && binding.saturating_add(self.types.element_count(variable.ty)) > units
        {
            self.report(
                token,
                problems::layout_value(
                    "binding",
                    binding,
                    format_args!("below {units} for every element"),
                ),
            );
        }
    }

    pub(super) fn check_format(&mut self, stated: &Stated, ty: Type, name: Name) {
        let format = stated.find(|given| match given.row.effect {
            Effect::Format(format, texel) => Some((given.row.name, format, texel)),
            _ => None,
        });
        let image = match ty {
            Type::Image(image) if image.kind == ImageKind::Storage => image,
            Type::Error => return,
            _ => {
                return self.forbid_layouts(stated, "anything but an image", |effect| {
                    matches!(effect, Effect::Format(..))
                });
            }
        };
        let is_one_way = stated.flags().intersects(Flags::READONLY | Flags::WRITEONLY);
        let own_texel = if image.texel == Scalar::F16 { Scalar::F32 } else { image.texel };
        match format {
            Some((text, _, texel)) if texel != own_texel => {
                self.report(name.token, problems::format_mismatch(text, self.types.display(ty)))
            }
            Some((_, ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui, _)) => {}
            Some((text, ..)) if self.is_es() && !is_one_way => {
                self.report(name.token, problems::readable_and_writable(text))
            }
            Some(_) => {}
            None if stated.flags().contains(Flags::WRITEONLY) => {}
            None if self.is_es() => {
                self.report(name.token, problems::missing_format(self.text(name.symbol)))
            }
            None => {
                let gate = Gate::extension(&[EXT_shader_image_load_formatted]);
                self.require(
                    gate,
                    Subject::Phrase("an image with neither a format nor `writeonly`"),
                    name.token,
                );
            }
        }
    }

    /// The rules that opaque uniforms and blocks have in common.
    pub(super) fn check_descriptor(
        &mut self,
        stated: &Stated,
        variable: &mut Variable,
        name: Name,
    ) {
        if !stated.has(Special::DescriptorHeap) {
            let of_heaps = |effect| {
                matches!(effect, Effect::Special(Special::DescriptorStride | Special::HeapOffset))
            };
            self.forbid_layouts(stated, "what is not in a heap", of_heaps);
            if self.is_vulkan()
                && variable.is_descriptor(self.types)
                && self.lengths(variable.ty).count() > 1
            {
                self.report(name.token, problems::nested_descriptor_array(self.text(name.symbol)));
            }
            return;
        }
        self.forbid_binding(stated, "what is in a heap");
        self.heap_variable(stated, variable);
        if let Some(stride) = stated.special(Special::DescriptorStride) {
            variable.qualifiers.set(DecorationKind::ArrayStrideIdEXT, &[stride]);
        }
    }

    pub(super) fn forbid_binding(&mut self, stated: &Stated, place: &str) {
        self.forbid_layouts(stated, place, |effect| {
            matches!(
                effect,
                Effect::Decorate(DecorationKind::Binding | DecorationKind::DescriptorSet)
            )
        });
    }

    fn counter(&mut self, stated: &Stated, variable: &mut Variable, name: Name) {
        let text = self.text(name.symbol);
        if self.is_vulkan() {
            let instead = "use `atomicAdd` on a `uint` in a buffer";
            return self.report(name.token, problems::only_opengl("`atomic_uint`", instead));
        }
        variable.storage = StorageClass::AtomicCounter;
        let Some(binding) = self.counter_binding(stated, name.token) else {
            return self.report(name.token, problems::missing_binding(text));
        };
        let all = self.defaults().rare().map_or(&[][..], |rare| &rare.counters);
        let earlier = || all.iter().filter(|row| row.0 == binding).map(|row| &row.1);
        let offset = stated
            .special(Special::Offset)
            .or(earlier().next_back().map(|bytes| bytes.end))
            .unwrap_or(0);
        let end = offset
            .saturating_add(self.types.element_count(variable.ty).saturating_mul(COUNTER_SIZE));
        if earlier().any(|other| !other.is_empty() && other.start < end && offset < other.end) {
            self.report(name.token, problems::overlapping_offset(text, offset));
        } else if !offset.is_multiple_of(COUNTER_SIZE) {
            self.report(name.token, problems::misaligned_offset(text, offset, COUNTER_SIZE));
        }
        self.check_sizes(variable.ty, name, false);
        variable.qualifiers.set(DecorationKind::Offset, &[offset]);
        variable.qualifiers.needs.push(Capability::AtomicStorage.into());
        self.rare_defaults_mut().counters.push((binding, offset..end));
    }

    fn counter_binding(&mut self, stated: &Stated, token: TokenIndex) -> Option<u32> {
        let (binding, count) = (
            stated.decoration(DecorationKind::Binding)?,
            self.limit(Limit::MaxAtomicCounterBindings),
        );
        if binding >= count && !self.is_vulkan() {
            self.report(
                token,
                problems::layout_value("binding", binding, format_args!("below {count}")),
            );
        }
        Some(binding)
    }

    /// `layout(binding = 0, offset = 8) uniform atomic_uint;`
    pub(super) fn default_counter_offset(&mut self, stated: &Stated) {
        if let (Some(binding), Some(offset)) =
            (self.counter_binding(stated, stated.token), stated.special(Special::Offset))
        {
            self.rare_defaults_mut().counters.push((binding, offset..offset));
        }
    }
}
