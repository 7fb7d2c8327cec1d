//! Types as HLSL spells them.

use super::types::{Component, Shape, Ty};
use super::{Tables, words};
use crate::base::Symbols;
use std::fmt::{self, Display, Formatter};

impl Tables {
    pub fn display(&self, symbols: &Symbols, ty: Ty) -> impl Display {
        fmt::from_fn(move |f| self.write(f, symbols, ty))
    }

    fn write(&self, f: &mut Formatter<'_>, symbols: &Symbols, ty: Ty) -> fmt::Result {
        match ty {
            Ty::Error => f.write_str("?"),
            Ty::Void => f.write_str("void"),
            Ty::String => f.write_str("string"),
            Ty::Numeric(Component { enumeration: Some(id), .. }, Shape::Scalar) => {
                match &symbols[self.enumerations[id].name] {
                    "" => f.write_str("enum"),
                    name => f.write_str(name),
                }
            }
            Ty::Numeric(component, Shape::Scalar) => component.fmt(f),
            Ty::Numeric(component, Shape::Vector(width)) => write!(f, "{component}{width}"),
            Ty::Numeric(component, Shape::Matrix(rows, columns)) => {
                write!(f, "{component}{rows}x{columns}")
            }
            Ty::Array(_) => {
                self.write(f, symbols, self.innermost(ty))?;
                let mut arrays =
                    std::iter::successors(self.as_array(ty), |array| self.as_array(array.element));
                arrays.try_for_each(|array| match array.length {
                    Some(length) => write!(f, "[{length}]"),
                    None => f.write_str("[]"),
                })
            }
            Ty::Record(id) => match &symbols[self.records[id].name] {
                "" => f.write_str("struct"),
                name => f.write_str(name),
            },
            Ty::Object(id) => {
                let object = self.objects[id];
                f.write_str(words::object_name(object.kind))?;
                if !words::takes_element(object.kind) {
                    return Ok(());
                }
                write!(f, "<{}>", self.display(symbols, object.element))
            }
        }
    }
}

impl Display for Component {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(words::component_name(self.underlying()))
    }
}
