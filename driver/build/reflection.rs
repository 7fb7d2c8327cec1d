//! A unit's reflection, as the file that is written beside its module.

use crate::compiler::reflect::Reflection;
use crate::compiler::session::{Cancelled, Session};
use crate::plan::Unit;
use crate::problem::Problem;
use serde::Serialize;

#[derive(Serialize)]
struct Document {
    version: u32,
    key: String,
    #[serde(flatten)]
    reflection: Reflection,
}

/// For a unit that compiles.
pub fn json(session: &Session, unit: &Unit) -> Result<Result<Vec<u8>, Problem>, Cancelled> {
    let encode = |reflection| {
        let document = Document { version: 1, key: unit.key(), reflection };
        let mut json = serde_json::to_vec_pretty(&document).ok()?;
        json.push(b'\n');
        Some(json)
    };
    let json = session.reflect(&unit.request())?.and_then(encode);
    Ok(json.ok_or_else(|| Problem::new("internal", "internal compiler error in reflection")))
}
