//! Resource limits as text: names and numbers between white space.

use crate::compiler::options::{LimitDefaults, Limits};

/// Adds the settings in `text` to `limits`, and gives a complaint for each name that is no limit.
pub fn read(text: &str, limits: &mut Limits) -> Result<Vec<String>, String> {
    let mut complaints = Vec::new();
    let mut words = text.split_whitespace();
    while let Some(name) = words.next() {
        let value = words.next().and_then(|word| word.parse().ok());
        let value = value.ok_or_else(|| format!("the limit {name} needs an integer value"))?;
        if limits.values().any(|(known, _)| known == name) {
            limits.overrides.push((name.to_owned(), value));
        } else {
            complaints.push(format!("invalid resource limit: {name}"));
        }
    }
    Ok(complaints)
}

/// Every limit with its default, in the form that [`read`] takes.
pub fn show(defaults: LimitDefaults) -> String {
    let limits = Limits { defaults, overrides: Vec::new() };
    limits.values().map(|(name, value)| format!("{name} {value}\n")).collect()
}
