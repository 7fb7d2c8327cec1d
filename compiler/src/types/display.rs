//! Types as messages spell them.

use super::{Dim, GenericKind, Image, ImageKind, Length, Opaque, Scalar, Type, Types};
use std::fmt::{self, Display, Formatter};

impl Types {
    pub fn display(&self, ty: Type) -> impl Display {
        fmt::from_fn(move |f| self.write(f, ty))
    }

    fn write(&self, f: &mut Formatter<'_>, ty: Type) -> fmt::Result {
        match ty {
            Type::Error => f.write_str("?"),
            Type::Void => f.write_str("void"),
            Type::String => f.write_str("string"),
            Type::Function => f.write_str("function"),
            Type::Scalar(scalar) => f.write_str(scalar.name()),
            Type::Vector(scalar, width) => write!(f, "{}vec{width}", scalar.prefix()),
            Type::Matrix(scalar, columns, rows) if columns == rows => {
                write!(f, "{}mat{columns}", scalar.prefix())
            }
            Type::Matrix(scalar, columns, rows) => {
                write!(f, "{}mat{columns}x{rows}", scalar.prefix())
            }
            Type::Image(image) => image.fmt(f),
            Type::Sampler { shadow } => {
                f.write_str(if shadow { "samplerShadow" } else { "sampler" })
            }
            Type::Opaque(opaque) => f.write_str(match opaque {
                Opaque::AtomicCounter => "atomic_uint",
                Opaque::AccelerationStructure => "accelerationStructureEXT",
                Opaque::RayQuery => "rayQueryEXT",
                Opaque::HitObjectNv => "hitObjectNV",
                Opaque::HitObject => "hitObjectEXT",
            }),
            Type::Array(_) => {
                self.write(f, self.innermost(ty))?;
                let mut arrays =
                    std::iter::successors(self.as_array(ty), |a| self.as_array(a.element));
                arrays.try_for_each(|array| match array.length {
                    Length::Fixed(length) => write!(f, "[{length}]"),
                    Length::Specialized(_, length) => write!(f, "[{length}, specializable]"),
                    Length::Unsized => f.write_str("[]"),
                })
            }
            Type::Struct(id) => match &self.symbols[self.structs[id].name] {
                "" => f.write_str("struct"),
                name => f.write_str(name),
            },
            Type::Reference(name) => f.write_str(&self.symbols[name]),
            Type::Generic(id) => {
                let generic = &self.generics[id];
                let name = match generic.kind {
                    GenericKind::CooperativeMatrix => "coopmat",
                    GenericKind::CooperativeMatrixNv => "coopmatNV",
                    GenericKind::CooperativeVector => "coopvecNV",
                    GenericKind::LongVector => "vector",
                    GenericKind::TensorLayout => "tensorLayoutNV",
                    GenericKind::TensorView => "tensorViewNV",
                    GenericKind::Tensor => "tensorARM",
                    GenericKind::Spirv => return f.write_str("spirv_type"),
                };
                let values = generic.arguments.iter().filter_map(|&c| self.default_components(c));
                let arguments: Vec<_> = (generic.component.iter().map(|s| s.name().to_owned()))
                    .chain(values.map(|bits| bits[0].to_string()))
                    .collect();
                write!(f, "{name}<{}>", arguments.join(", "))
            }
        }
    }
}

impl Display for Image {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let prefix = if self.texel == Scalar::F32 { "" } else { self.texel.prefix() };
        let flag = |on: bool, text| if on { text } else { "" };
        let multisampled = flag(self.multisampled, "MS");
        let kind = match self.kind {
            ImageKind::Combined => "sampler",
            ImageKind::Texture => "texture",
            ImageKind::Storage => "image",
            ImageKind::Subpass => return write!(f, "{prefix}subpassInput{multisampled}"),
            ImageKind::Attachment => return write!(f, "{prefix}attachmentEXT"),
        };
        let dim = match self.dim {
            Dim::D1 => "1D",
            Dim::D2 => "2D",
            Dim::D3 => "3D",
            Dim::Cube => "Cube",
            Dim::Rect => "2DRect",
            Dim::Buffer => "Buffer",
        };
        let (array, shadow) = (flag(self.arrayed, "Array"), flag(self.shadow, "Shadow"));
        write!(f, "{prefix}{kind}{dim}{multisampled}{array}{shadow}")
    }
}
