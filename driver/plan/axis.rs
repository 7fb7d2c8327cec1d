//! The axes along which a shader is permuted.

use super::stable_hash;
use crate::compiler::options::Macro;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    pub name: String,
    pub choices: Vec<Choice>,
}

/// One value of an axis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The value, or the name of a bundle of macros; none for "not defined".
    pub label: Option<String>,
    pub macros: Vec<Macro>,
    /// Of all the above and the axis, made once for the many units that have the choice.
    pub(super) hash: u64,
}

impl Choice {
    pub fn new(axis: &str, label: Option<String>, macros: Vec<Macro>) -> Choice {
        Choice { hash: stable_hash((axis, &label, &macros)), label, macros }
    }

    /// The choice that gives the macro `axis` this value, or none.
    pub fn plain(axis: &str, value: Option<String>) -> Choice {
        let name = axis.to_owned();
        let setting = match value.clone() {
            Some(value) => Macro::Define { name, value },
            None => Macro::Undefine { name },
        };
        Choice::new(axis, value, vec![setting])
    }
}

fn name_of(setting: &Macro) -> &str {
    let (Macro::Define { name, .. } | Macro::Undefine { name }) = setting;
    name
}

/// Makes `setting` the only word on its macro in a list of definitions.
pub fn set_macro(macros: &mut Vec<Macro>, setting: &Macro) {
    macros.retain(|earlier| name_of(earlier) != name_of(setting));
    if let Macro::Define { .. } = setting {
        macros.push(setting.clone());
    }
}
