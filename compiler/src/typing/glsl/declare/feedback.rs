//! Where outputs go: geometry streams and transform feedback buffers.

use super::problems;
use super::qualifiers::Stated;
use crate::base::{Problem, TokenIndex};
use crate::glsl::layouts::Special;
use crate::glsl::limits::Limit;
use crate::parse::glsl::syntax::Name;
use crate::spirv::{Capability, DecorationKind};
use crate::types::layout::{Extent, Packing, Rules};
use crate::types::{Member, Qualifiers, Type};
use crate::typing::glsl::checker::Checker;
use std::ops::Range;

/// A transform feedback buffer that the shader mentions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Buffer {
    pub number: u32,
    pub stride: Option<u32>,
    /// The bytes of each captured output.
    pub captured: Vec<Range<u32>>,
    /// That of the widest scalar in it.
    pub alignment: u32,
}

impl Buffer {
    /// Takes in what another file says of the same buffer.
    pub fn merge(&mut self, other: &Buffer) -> Option<Problem> {
        self.captured.extend_from_slice(&other.captured);
        self.alignment = self.alignment.max(other.alignment);
        let stride = *self.stride.get_or_insert(other.stride?);
        (other.stride != Some(stride))
            .then(|| problems::layout_changed("xfb_stride", format_args!("the stride {stride}")))
    }

    /// The stride that is declared, or else the least that holds the outputs.
    pub fn settled_stride(&self, most: u32, problems: &mut Vec<Problem>) -> u32 {
        let alignment = if self.alignment == 0 { 4 } else { self.alignment };
        let end = self.captured.iter().map(|bytes| bytes.end).max().unwrap_or(0);
        let least = end.checked_next_multiple_of(alignment).unwrap_or(u32::MAX);
        let stride = self.stride.unwrap_or(least);
        if !(least..=most).contains(&stride) || !stride.is_multiple_of(alignment) {
            let wanted = format!("a multiple of {alignment} from {least} to {most}");
            problems.push(problems::feedback_stride(self.number, stride, wanted));
        }
        stride
    }
}

impl Checker<'_> {
    fn feedback_buffer(&mut self, number: u32) -> &mut Buffer {
        let buffers = &mut self.modes_mut().buffers;
        let at = buffers.iter().position(|buffer| buffer.number == number).unwrap_or_else(|| {
            buffers.push(Buffer { number, ..Buffer::default() });
            buffers.len() - 1
        });
        &mut buffers[at]
    }

    /// The stream and the buffer that an output has, stated or by default.
    fn route(&mut self, stated: &Stated) -> (u32, u32) {
        let defaults = self.modes().map_or((0, 0), |modes| modes.route);
        let stream = stated.special(Special::Stream).unwrap_or(defaults.0);
        let buffer = stated.special(Special::XfbBuffer).unwrap_or(defaults.1);
        if stream > 0 {
            self.modes_mut().need(Capability::GeometryStreams.into());
        }
        if stated.has(Special::XfbBuffer) {
            let count = self.limit(Limit::MaxTransformFeedbackBuffers);
            if buffer >= count {
                self.report(
                    stated.token,
                    problems::layout_value("xfb_buffer", buffer, format_args!("below {count}")),
                );
            }
            self.feedback_buffer(buffer);
        }
        self.note_stride(stated, buffer);
        (stream, buffer)
    }

    fn note_stride(&mut self, stated: &Stated, buffer: u32) {
        let Some(stride) = stated.special(Special::XfbStride) else { return };
        let most = 4 * self.limit(Limit::MaxTransformFeedbackInterleavedComponents);
        let earlier = *self.feedback_buffer(buffer).stride.get_or_insert(stride.min(most));
        if stride > most {
            self.report(
                stated.token,
                problems::layout_value("xfb_stride", stride, format_args!("at most {most}")),
            );
        } else if earlier != stride {
            self.report(
                stated.token,
                problems::layout_changed("xfb_stride", format_args!("the stride {earlier}")),
            );
        }
    }

    /// `layout(stream = 1, xfb_buffer = 1) out;`
    pub(super) fn default_route(&mut self, stated: &Stated) {
        self.modes_mut().route = self.route(stated);
    }

    /// Gives an output its stream and buffer, and says which buffer that is. Link adds those that
    /// are zero, since only it knows whether the shader uses any others.
    pub(super) fn route_output(&mut self, stated: &Stated, qualifiers: &mut Qualifiers) -> u32 {
        let (stream, buffer) = self.route(stated);
        for (kind, value) in [(DecorationKind::Stream, stream), (DecorationKind::XfbBuffer, buffer)]
        {
            if value > 0 {
                qualifiers.set(kind, &[value]);
            }
        }
        buffer
    }

    fn captured_extent(&self, ty: Type) -> Extent {
        let Extent { size, alignment } = Rules::new(Packing::Scalar).extent(self.types, ty);
        Extent { size: size.checked_next_multiple_of(alignment).unwrap_or(u32::MAX), alignment }
    }

    /// Reserves bytes of a buffer for an output, and gives the first byte after them.
    pub(super) fn capture(&mut self, buffer: u32, offset: u32, ty: Type, name: Name) -> u32 {
        let (Extent { size, alignment }, text) = (self.captured_extent(ty), self.text(name.symbol));
        let bytes = offset..offset.saturating_add(size);
        let buffer = self.feedback_buffer(buffer);
        let overlaps =
            buffer.captured.iter().any(|other| other.start < bytes.end && bytes.start < other.end);
        buffer.captured.push(bytes.clone());
        buffer.alignment = buffer.alignment.max(alignment);
        if self.is_unsized_array(ty) {
            self.report(name.token, problems::missing_array_size(text));
        } else if !offset.is_multiple_of(alignment) && !ty.is_error() {
            self.report(name.token, problems::misaligned_offset(text, offset, alignment));
        } else if overlaps {
            self.report(name.token, problems::overlapping_offset(text, offset));
        }
        bytes.end
    }

    /// Routes a block of outputs, and gives each captured member its offset.
    pub(super) fn route_block<'s>(
        &mut self,
        block: &Stated,
        qualifiers: &mut Qualifiers,
        members: impl Iterator<Item = (&'s mut Member, &'s Stated, TokenIndex)>,
    ) {
        let buffer = self.route_output(block, qualifiers);
        let stream = qualifiers.value(DecorationKind::Stream).unwrap_or(0);
        let mut next = block.special(Special::XfbOffset);
        for (member, stated, token) in members {
            for (which, name, value) in
                [(Special::Stream, "stream", stream), (Special::XfbBuffer, "xfb_buffer", buffer)]
            {
                if stated.special(which).is_some_and(|own| own != value) {
                    self.report(token, problems::member_differs(name));
                }
            }
            self.note_stride(stated, buffer);
            let following = next.and_then(|next| {
                next.checked_next_multiple_of(self.captured_extent(member.ty).alignment)
            });
            if let Some(offset) = stated.special(Special::XfbOffset).or(following) {
                let end =
                    self.capture(buffer, offset, member.ty, Name { symbol: member.name, token });
                member.qualifiers.set(DecorationKind::Offset, &[offset]);
                next = next.and(Some(end));
            }
        }
    }
}
