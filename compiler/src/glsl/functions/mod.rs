//! The built-in functions: a row for each family of overloads, with where it is available and what
//! it lowers to. The Rust compiler joins and indexes the tables, so they cost nothing at start-up.

mod pattern;
mod row;

mod amd;
mod atomic;
mod barrier;
mod bits;
mod cooperative;
mod fragment;
mod image;
mod integer;
mod maths;
mod mesh;
mod ray_query;
mod ray_reorder;
mod ray_tracing;
mod small_floats;
mod subgroup;
mod tooling;

pub use atomic::atomic_gate;
pub use image::{ImageForm, image_gates};
pub use pattern::{Component, Passing, Pattern, Payload, Shape, Shapes};
pub use row::{Action, Builtin, Rule};
pub use subgroup::extended_type_gate;

use crate::base::name_index::{NameIndex, name_index};
use crate::options::Version;
use crate::tree::intrinsic::Instruction;

/// The name under which the variables that calls name by their location are also declared.
pub const PAYLOADS: &str = "#payloads";

const TABLES: &[&[Builtin]] = &[
    maths::ROWS,
    bits::ROWS,
    image::ROWS,
    fragment::ROWS,
    atomic::ROWS,
    barrier::ROWS,
    mesh::ROWS,
    subgroup::ROWS,
    ray_tracing::ROWS,
    ray_query::ROWS,
    ray_reorder::ROWS,
    cooperative::ROWS,
    integer::ROWS,
    small_floats::ROWS,
    tooling::ROWS,
    amd::ROWS,
];

const fn count(tables: &[&[Builtin]]) -> usize {
    match tables {
        [] => 0,
        [first, rest @ ..] => first.len() + count(rest),
    }
}

static ROWS: [Builtin; count(TABLES)] = {
    let mut rows = [TABLES[0][0]; count(TABLES)];
    let (mut table, mut start) = (0, 0);
    while table < TABLES.len() {
        let len = TABLES[table].len();
        rows.split_at_mut(start).1.split_at_mut(len).0.copy_from_slice(TABLES[table]);
        (table, start) = (table + 1, start + len);
    }
    rows
};

static INDEX: NameIndex<2048> = name_index!(ROWS);

/// The rows of a name, in the order of the tables.
#[inline]
pub fn overloads(name: &str) -> impl Iterator<Item = &'static Builtin> {
    INDEX.candidates(name).map(|row| &ROWS[row]).filter(move |row| row.name == name)
}

/// The instruction of a function, for the constant tables of other languages. A name that has
/// none fails the build.
pub const fn instruction_of(name: &str) -> &'static Instruction {
    let mut row = 0;
    loop {
        if let Action::Instruction(instruction) = &ROWS[row].action
            && ROWS[row].name.eq_ignore_ascii_case(name)
        {
            return instruction;
        }
        row += 1;
    }
}

/// Whether the language of this version, with no extension, has a function of this name.
pub fn is_core(name: &str, version: Version) -> bool {
    overloads(name).any(|row| row.gate.is_core(version))
}

/// With repeats.
pub fn names() -> impl Iterator<Item = &'static str> {
    ROWS.iter().map(|row| row.name)
}
