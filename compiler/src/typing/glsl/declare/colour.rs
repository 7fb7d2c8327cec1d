//! Colour attachments, as the outputs of a fragment shader and its tile images see them.

use super::problems;
use crate::base::Symbol;
use crate::glsl::Extension::EXT_shader_tile_image;
use crate::glsl::limits::Limit;
use crate::options::Stage;
use crate::parse::glsl::syntax::Name;
use crate::spirv::{DecorationKind, StorageClass};
use crate::tree::Variable;
use crate::types::{Scalar, Type};
use crate::typing::glsl::checker::Checker;
use std::ops::Range;

/// A variable that stands for some colour attachments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Colour {
    name: Symbol,
    is_tile_image: bool,
    locations: Range<u32>,
    texel: Scalar,
}

impl Colour {
    fn clashes_with(&self, other: &Colour) -> bool {
        let kind = |texel: Scalar| (texel.is_float(), texel.is_integer() && texel.is_signed());
        self.is_tile_image != other.is_tile_image
            && self.locations.start < other.locations.end
            && other.locations.start < self.locations.end
            && kind(self.texel) != kind(other.texel)
    }
}

impl Checker<'_> {
    /// Holds an output or a tile image against the device, and against the others at its location.
    pub(super) fn check_colour(&mut self, variable: &Variable, name: Name) {
        let is_tile_image = variable.storage == StorageClass::TileImageEXT;
        let is_output =
            variable.storage == StorageClass::Output && self.stage() == Some(Stage::Fragment);
        let location = variable.qualifiers.value(DecorationKind::Location);
        let Some(first) = location.filter(|_| is_tile_image || is_output) else { return };
        let locations = first..first.saturating_add(self.types.element_count(variable.ty));
        let count = self.limit(Limit::MaxDrawBuffers);
        if locations.end > count && (is_tile_image || self.is_es()) {
            let wanted = format_args!("below {count}, which is `gl_MaxDrawBuffers`");
            self.report(name.token, problems::layout_value("location", locations.end - 1, wanted));
        }
        let texel = match self.types.innermost(variable.ty) {
            Type::Image(image) => Some(image.texel),
            ty => ty.scalar(),
        };
        let Some(texel) = texel.filter(|_| self.dialect.has(EXT_shader_tile_image)) else { return };
        let colour = Colour { name: name.symbol, is_tile_image, locations, texel };
        let colours = &mut self.modes_mut().colours;
        let rival = colours.iter().find(|other| colour.clashes_with(other)).map(|other| other.name);
        colours.push(colour);
        if let Some(rival) = rival {
            let problem = problems::tile_image_type(self.text(name.symbol), self.text(rival));
            self.report(name.token, problem);
        }
    }
}
