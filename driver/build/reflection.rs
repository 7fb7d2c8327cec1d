//! A unit's reflection, as the file that is written beside its module.

use crate::compiler::reflect::Reflection;
use crate::compiler::session::Session;
use crate::plan::Unit;
use serde::Serialize;
use std::io;

#[derive(Serialize)]
struct Document {
    version: u32,
    key: String,
    #[serde(flatten)]
    reflection: Reflection,
}

/// For a unit that compiles.
pub fn json(session: &Session, unit: &Unit) -> io::Result<Vec<u8>> {
    let reflection = session.reflect(&unit.request()).ok().flatten();
    let reflection =
        reflection.ok_or_else(|| io::Error::other("internal compiler error in reflection"))?;
    let mut json =
        serde_json::to_vec_pretty(&Document { version: 1, key: unit.key(), reflection })?;
    json.push(b'\n');
    Ok(json)
}
