//! Random expressions. None has a side effect, so the order of evaluation cannot matter.

use super::generator::Generator;
use super::operations;
use super::types::{Scalar, Type, UINT, pick};

impl Generator {
    pub(super) fn expression(&mut self, ty: &Type, depth: usize) -> String {
        self.spend(1);
        let Some(depth) = depth.checked_sub(1) else {
            return self.leaf(ty);
        };
        match (self.random.u8(0..12), ty) {
            (0..=1, _) if let Some((_, place)) = self.place(ty, false, depth) => place,
            (2..=3, _) if let Some(call) = self.pure_call(ty, depth) => call,
            (4, &Type::Vector(scalar, size)) => self.rearranged(scalar, size, depth),
            (_, &Type::Vector(scalar, size)) => {
                self.operation(&operations::giving(scalar, size), ty, depth)
            }
            (4..=7, Type::Matrix(_)) => self.operation(operations::MATRIX, ty, depth),
            (4..=5, _) => self.operation(&[operations::SELECTION], ty, depth),
            _ => self.construct(ty, &ty.parts(), |this, part| this.expression(part, depth / 2)),
        }
    }

    fn leaf(&mut self, ty: &Type) -> String {
        if self.random.u8(0..5) == 0 {
            return self.literal(ty);
        }
        match (self.place(ty, false, 0), ty) {
            (Some((_, place)), _) => place,
            (None, &Type::Vector(_, size)) => {
                format!("{ty}({} & 1u)", self.leaf(&Type::Vector(Scalar::Uint, size)))
            }
            (None, _) => self.construct(ty, &ty.parts(), Self::leaf),
        }
    }

    pub(super) fn literal(&mut self, ty: &Type) -> String {
        let Type::Vector(scalar, size) = *ty else {
            return self.construct(ty, &ty.parts(), Self::literal);
        };
        if size > 1 {
            return self.construct(ty, &vec![Type::Vector(scalar, 1); size], Self::literal);
        }
        let integer = match self.random.u8(0..8) {
            0 => *pick(&mut self.random, &[-1, 31, 32, 255, 1 << 16, i32::MAX, i32::MIN + 1]),
            1 => self.random.i32(i32::MIN + 1..),
            _ => self.random.i32(-1..6),
        };
        match scalar {
            Scalar::Bool => self.random.bool().to_string(),
            Scalar::Int => format!("({integer})"),
            Scalar::Uint => format!("{}u", integer as u32),
            Scalar::Float if self.random.bool() => format!("({}.0)", integer % 3),
            Scalar::Float => format!("({:?})", f32::from(self.random.i8(-64..=64)) / 4.0),
        }
    }

    fn construct(
        &mut self,
        ty: &Type,
        parts: &[Type],
        mut value: impl FnMut(&mut Self, &Type) -> String,
    ) -> String {
        let values: Vec<_> = parts.iter().map(|part| value(self, part)).collect();
        format!("{ty}({})", values.join(", "))
    }

    /// A swizzle of a vector, or a vector made of pieces.
    fn rearranged(&mut self, scalar: Scalar, size: usize, depth: usize) -> String {
        if size > 1 && self.random.bool() {
            let first = self.random.usize(1..size);
            let pieces = [first, size - first].map(|size| Type::Vector(scalar, size));
            return self.construct(&Type::Vector(scalar, size), &pieces, |this, piece| {
                this.expression(piece, depth)
            });
        }
        let source = self.random.usize(2..=4);
        let swizzle: String =
            (0..size).map(|_| *pick(&mut self.random, &LANES[..source])).collect();
        format!("{}.{swizzle}", self.expression(&Type::Vector(scalar, source), depth))
    }

    /// One of `templates`, with its holes filled as [`operations`] describes.
    fn operation(&mut self, templates: &[&str], ty: &Type, depth: usize) -> String {
        let template = *pick(&mut self.random, templates);
        let (scalar, size) = match *ty {
            Type::Vector(scalar, size) => (scalar, size),
            _ => (Scalar::Float, 1),
        };
        let width = if size > 1 { size } else { self.random.usize(2..=3) };
        let repeated = template.contains("$A").then(|| self.expression(ty, depth.min(1)));
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (hole, rest) = piece.split_at(1);
            let hole_size = if hole == hole.to_uppercase() { size } else { 1 };
            let operand = match hole {
                "t" => Type::Vector(scalar, 1),
                "B" | "b" => Type::Vector(Scalar::Bool, hole_size),
                "I" | "i" => Type::Vector(Scalar::Int, hole_size),
                "U" | "u" => Type::Vector(Scalar::Uint, hole_size),
                "F" | "f" => Type::Vector(Scalar::Float, hole_size),
                "V" => Type::Vector(Scalar::Float, width),
                "W" => Type::Vector(Scalar::Int, width),
                "M" => Type::Matrix(width),
                _ => ty.clone(),
            };
            let depth = depth - self.random.usize(..=depth.min(1));
            text += &match (hole, &repeated) {
                ("N", _) => ty.to_string(),
                ("A", Some(repeated)) => repeated.clone(),
                _ => self.expression(&operand, depth),
            };
            text += rest;
        }
        text
    }

    fn pure_call(&mut self, ty: &Type, depth: usize) -> Option<String> {
        let callee =
            self.callee(|function| function.pure && function.result.as_ref() == Some(ty))?;
        let arguments: Vec<_> =
            callee.parameters.iter().map(|(_, ty)| self.expression(ty, depth / 2)).collect();
        Some(format!("{}({})", callee.name, arguments.join(", ")))
    }

    /// A part of a variable that has the type `wanted`: the variable's name, and the whole text.
    pub(super) fn place(
        &mut self,
        wanted: &Type,
        writable: bool,
        depth: usize,
    ) -> Option<(String, String)> {
        let usable =
            self.variables.iter().filter(|v| (v.writable || !writable) && v.ty.reaches(wanted));
        let usable: Vec<_> = usable.collect();
        // Later variables are likelier, so that values flow on through locals.
        let index = (0..2).filter_map(|_| self.random.choice(0..usable.len())).max()?;
        let (name, mut ty) = (usable[index].name.clone(), usable[index].ty.clone());
        let mut text = name.clone();
        while ty != *wanted {
            let is_struct = matches!(ty, Type::Struct(..));
            let parts = match (&ty, wanted) {
                (&Type::Vector(_, have), &Type::Vector(_, want))
                    if want > 1 || self.random.bool() =>
                {
                    let mut lanes = LANES[..have].to_vec();
                    self.random.shuffle(&mut lanes);
                    return Some((name, format!("{text}.{}", String::from_iter(&lanes[..want]))));
                }
                (&Type::Vector(_, have), _) => vec![wanted.clone(); have],
                _ => ty.parts(),
            };
            let fitting: Vec<_> = (0..parts.len()).filter(|&i| parts[i].reaches(wanted)).collect();
            let part = *pick(&mut self.random, &fitting);
            text += &if !is_struct && depth > 0 && self.random.bool() {
                format!("[{} % {}u]", self.expression(&UINT, depth - 1), parts.len())
            } else {
                ty.selector(part)
            };
            ty = parts[part].clone();
        }
        Some((name, text))
    }
}

const LANES: [char; 4] = ['x', 'y', 'z', 'w'];
