//! The entry points of an HLSL library. Each is linked as a unit of its own, and emission puts them
//! in one module.

use crate::parse::hlsl::syntax::Attribute;
use crate::parse::parse_hlsl;
use crate::preprocess::{Input, preprocess};
use crate::source::Db;
use indexmap::IndexSet;

/// The names of the global functions that have the attribute `shader`.
pub fn entry_points<'db>(db: &'db dyn Db, input: Input<'db>) -> IndexSet<&'db str> {
    let symbols = &db.store().types.symbols;
    let names_stage =
        |attribute: &Attribute| symbols[attribute.name.symbol].eq_ignore_ascii_case("shader");
    let functions = preprocess(db, input).items.iter().flat_map(|&item| {
        let parsed = parse_hlsl(db, item);
        parsed.parts.iter().filter_map(|part| parsed.function(part))
    });
    let entries =
        functions.filter(|function| function.modifiers.attributes.iter().any(names_stage));
    entries.map(|function| &symbols[function.name.symbol]).collect()
}
