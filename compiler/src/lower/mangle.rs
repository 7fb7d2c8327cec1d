//! The names of functions in a module: `f(vf3;i1;` for `f(vec3, int)`. Debuggers and decompilers
//! know this form from glslang, and cut it at the parenthesis.

use crate::tree::Signature;
use crate::types::{Dim, GenericKind, Image, ImageKind, Length, Opaque, Scalar, Type, Types};
use std::fmt::Write;

/// By [`Scalar`].
const SCALARS: [&str; 20] = [
    "b", "i8", "u8", "i16", "u16", "i", "u", "i64", "u64", "f16", "f", "d", "bf16", "fe5m2",
    "fe4m3", "fe3m2", "fe2m3", "fe2m1", "fue8m0", "fmxint8",
];

pub(super) fn mangled_name(types: &Types, signature: &Signature) -> String {
    let mut name = format!("{}(", &types.symbols[signature.name]);
    for parameter in &signature.parameters {
        mangle(types, parameter.ty, &mut name);
        name.push(';');
    }
    name
}

fn mangle(types: &Types, ty: Type, out: &mut String) {
    let code = |scalar: Scalar| SCALARS[scalar as usize];
    // Writing to a string cannot fail.
    let _ = match types.innermost(ty) {
        Type::Scalar(scalar) => write!(out, "{}1", code(scalar)),
        Type::Vector(scalar, width) => write!(out, "v{}{width}", code(scalar)),
        Type::Matrix(scalar, columns, rows) => write!(out, "m{}{columns}{rows}", code(scalar)),
        Type::Image(image) => write!(out, "{}1", image_code(image)),
        Type::Sampler { shadow } => write!(out, "p{}1", if shadow { "S" } else { "" }),
        Type::Opaque(opaque) => out.write_str(match opaque {
            Opaque::AtomicCounter => "au1",
            Opaque::AccelerationStructure => "as1",
            Opaque::RayQuery => "rq1",
            Opaque::HitObjectNv | Opaque::HitObject => "ho1",
        }),
        Type::Struct(id) => {
            let _ = write!(out, "struct-{}", &types.symbols[types.structs[id].name]);
            for member in &types.structs[id].members {
                out.push('-');
                mangle(types, member.ty, out);
            }
            out.write_str("1")
        }
        Type::Generic(id) => match types.generics[id].kind {
            GenericKind::Spirv => out.write_str("spv-t1"),
            _ => {
                let _ = write!(out, "{}1", types.generics[id].component.map_or("", code));
                types.generics[id].arguments.iter().try_for_each(|&argument| {
                    match types.length_from(argument) {
                        Length::Specialized(_, value) => write!(out, "<s{value}>"),
                        length => write!(out, "<{}>", length.default_value().unwrap_or(0)),
                    }
                })
            }
        },
        _ => out.write_str("1"),
    };
    for array in std::iter::successors(types.as_array(ty), |array| types.as_array(array.element)) {
        let _ = match array.length {
            Length::Fixed(length) => write!(out, "[{length}]"),
            Length::Specialized(_, length) => write!(out, "[s{length}]"),
            Length::Unsized => out.write_str("[0]"),
        };
    }
}

fn image_code(image: Image) -> String {
    let flag = |on: bool, code| if on { code } else { "" };
    let texel = flag(image.texel != Scalar::F32, SCALARS[image.texel as usize]);
    let kind = match image.kind {
        ImageKind::Combined => "s",
        ImageKind::Texture => "t",
        ImageKind::Storage | ImageKind::Subpass | ImageKind::Attachment => "I",
    };
    let dim = match (image.kind, image.dim) {
        (ImageKind::Subpass, _) => "P",
        (ImageKind::Attachment, _) => "A",
        (_, Dim::D1) => "1",
        (_, Dim::D2) => "2",
        (_, Dim::D3) => "3",
        (_, Dim::Cube) => "C",
        (_, Dim::Rect) => "R2",
        (_, Dim::Buffer) => "B",
    };
    [
        texel,
        kind,
        flag(image.arrayed, "A"),
        flag(image.shadow, "S"),
        dim,
        flag(image.multisampled, "M"),
    ]
    .concat()
}
