//! Textures, images and attachments.

use super::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageKind {
    /// A texture with its sampler: `sampler2D`.
    Combined,
    /// `texture2D`.
    Texture,
    /// `image2D`.
    Storage,
    /// `subpassInput`.
    Subpass,
    /// `attachmentEXT`.
    Attachment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dim {
    D1,
    D2,
    D3,
    Cube,
    Rect,
    Buffer,
}

/// The format is a qualifier, not a part of the type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub kind: ImageKind,
    pub texel: Scalar,
    pub dim: Dim,
    pub arrayed: bool,
    pub multisampled: bool,
    pub shadow: bool,
}

impl Image {
    pub const fn new(kind: ImageKind, texel: Scalar, dim: Dim) -> Image {
        Image { kind, texel, dim, arrayed: false, multisampled: false, shadow: false }
    }
}

impl Dim {
    /// The coordinates of a point in one layer.
    pub const fn coordinates(self) -> u8 {
        match self {
            Dim::D1 | Dim::Buffer => 1,
            Dim::D2 | Dim::Rect => 2,
            Dim::D3 | Dim::Cube => 3,
        }
    }
}
