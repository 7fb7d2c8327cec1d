//! Resource limits as text: names and numbers between white space.

use crate::compiler::options::{LimitDefaults, Limits};

/// Adds the settings in `text` to `limits`.
pub fn read(text: &str, limits: &mut Limits) -> Result<(), String> {
    let mut words = text.split_whitespace();
    while let Some(name) = words.next() {
        if !limits.values().any(|(known, _)| known == name) {
            return Err(format!("invalid resource limit: {name}"));
        }
        let value = words.next().and_then(|word| word.parse().ok());
        let value = value.ok_or_else(|| format!("the limit {name} needs an integer value"))?;
        limits.overrides.push((name.to_owned(), value));
    }
    Ok(())
}

/// Every limit with its default, in the form that [`read`] takes.
pub fn show(defaults: LimitDefaults) -> String {
    let limits = Limits { defaults, overrides: Vec::new() };
    limits.values().map(|(name, value)| format!("{name} {value}\n")).collect()
}
