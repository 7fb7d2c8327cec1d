//! Lowers constructors, whose arguments have the right component type already.

use super::operator::{Emit, Parts, Typed};
use crate::ir::Operand;
use crate::spirv::Op;
use crate::types::{Scalar, Type};

pub(super) fn construct<'a>(emit: &mut impl Emit<'a>, ty: Type, arguments: &[Typed]) -> Operand {
    match (ty, arguments) {
        (Type::Array(_) | Type::Struct(_), _) => {
            emit.compose(ty, &arguments.iter().map(|argument| argument.0).collect::<Parts>())
        }
        (Type::Matrix(scalar, columns, rows), _) => matrix(emit, scalar, columns, rows, arguments),
        (_, &[(value, from)]) if from == ty => value,
        (_, &[(value, Type::Scalar(_))]) => emit.splat(value, ty),
        _ => {
            let count = emit.types().flat_len(ty);
            let parts = components(emit, arguments, count);
            if ty.is_scalar() { parts[0] } else { emit.compose(ty, &parts) }
        }
    }
}

/// The first `count` scalars of the arguments.
fn components<'a>(emit: &mut impl Emit<'a>, arguments: &[Typed], count: usize) -> Parts {
    let types = emit.types();
    let mut parts = Parts::new();
    for &(value, from) in arguments {
        let scalar = Type::Scalar(types.component(from).unwrap_or(Scalar::F32));
        for index in 0..types.flat_len(from).min(count - parts.len()) as u32 {
            parts.push(match from {
                Type::Scalar(_) => value,
                Type::Matrix(_, _, rows) => {
                    entry(emit, scalar, value, index / u32::from(rows), index % u32::from(rows))
                }
                _ => emit.extract(scalar, value, index),
            });
        }
    }
    parts
}

fn entry<'a>(
    emit: &mut impl Emit<'a>,
    scalar: Type,
    matrix: Operand,
    column: u32,
    row: u32,
) -> Operand {
    emit.instruction(
        Op::CompositeExtract,
        scalar,
        &[matrix, Operand::Literal(column), Operand::Literal(row)],
    )
}

fn matrix<'a>(
    emit: &mut impl Emit<'a>,
    scalar: Scalar,
    columns: u8,
    rows: u8,
    arguments: &[Typed],
) -> Operand {
    let ty = Type::Matrix(scalar, columns, rows);
    let [zero, one] = [0.0, 1.0]
        .map(|value: f64| Operand::Global(emit.globals().number(scalar, value.to_bits())));
    let positions = (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row)));
    let entries: Parts = match *arguments {
        [(value, Type::Matrix(_, width, height))] if width >= columns && height >= rows => {
            return emit.by_column(ty, |emit, column, index| {
                let whole = emit.extract(Type::Vector(scalar, height), value, index);
                if height == rows {
                    whole
                } else {
                    emit.swizzle(column, whole, &[0, 1, 2, 3][..rows.into()])
                }
            });
        }
        [(value, Type::Matrix(_, width, height))] => positions
            .map(|(column, row)| match () {
                () if column < width && row < height => {
                    entry(emit, Type::Scalar(scalar), value, column.into(), row.into())
                }
                () if column == row => one,
                () => zero,
            })
            .collect(),
        [(value, Type::Scalar(_))] => {
            positions.map(|(column, row)| if column == row { value } else { zero }).collect()
        }
        _ => components(emit, arguments, (columns * rows).into()),
    };
    let rows = usize::from(rows);
    emit.by_column(ty, |emit, column, index| {
        emit.compose(column, &entries[index as usize * rows..][..rows])
    })
}
