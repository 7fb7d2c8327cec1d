//! How much of a list of compiles is repeated, which bounds what sharing work between them can gain.
//! It is measured on preprocessed text, apart from the compiler's own idea of what is the same.

use std::fmt;
use std::hash::BuildHasher;
use std::path::Path;

use anyhow::{Context, Result};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::unit::{Unit, new_session};

/// Counts of tokens.
#[derive(Default)]
pub struct Sharing {
    units: usize,
    total: usize,
    /// In top-level items whose text was not seen before.
    new_text: usize,
    /// In items that are new once the declarations that they name are counted. Of a function that
    /// they call, only the signature counts.
    new_meaning: usize,
    texts: FxHashSet<u64>,
    meanings: FxHashSet<u64>,
}

impl Sharing {
    pub fn add_all(&mut self, units: &[Unit]) -> Result<()> {
        for chunk in units.chunks(1000) {
            let session = new_session();
            for unit in chunk {
                self.add(&unit.preprocess(&session)?);
            }
        }
        Ok(())
    }

    fn add(&mut self, text: &str) {
        let tokens: Vec<_> = text
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'))
            .flat_map(tokens)
            .collect();
        // For each name, a hash of all its declarations so far.
        let mut declared = FxHashMap::<&str, u64>::default();
        let mut rest = &tokens[..];
        while let Some((signature, length)) = next_item(rest) {
            let item;
            (item, rest) = rest.split_at(length);
            let meaning = |tokens: &[&str]| {
                let named: Vec<_> = tokens.iter().map(|token| declared.get(token)).collect();
                FxBuildHasher.hash_one((tokens, named))
            };
            self.total += length;
            self.new_text += length * usize::from(self.texts.insert(FxBuildHasher.hash_one(item)));
            self.new_meaning += length * usize::from(self.meanings.insert(meaning(item)));
            let declaration = meaning(&item[..signature]);
            for name in declared_names(&item[..signature]) {
                let all = declared.entry(name).or_default();
                *all = FxBuildHasher.hash_one((*all, declaration));
            }
        }
        self.units += 1;
    }
}

impl fmt::Display for Sharing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = |part: usize| 100.0 * part as f64 / self.total as f64;
        write!(
            f,
            "{} compiles of {} tokens on average; distinct items are {:.1}% of all tokens, \
             distinct definitions {:.1}%",
            self.units,
            self.total / self.units.max(1),
            percent(self.new_text),
            percent(self.new_meaning)
        )
    }
}

/// Words and numbers; any other character but white space is a token of its own.
fn tokens(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        line = line.trim_start();
        let first = line.chars().next()?;
        let continues =
            |c: char| c.is_alphanumeric() || c == '_' || c == '.' && first.is_ascii_digit();
        let word = line.find(|c| !continues(c)).unwrap_or(line.len());
        let token;
        (token, line) = line.split_at(word.max(first.len_utf8()));
        Some(token)
    })
}

/// The length of the first item without a function's body, and with it.
fn next_item(tokens: &[&str]) -> Option<(usize, usize)> {
    let (mut depth, mut body) = (0, None);
    for (index, &token) in tokens.iter().enumerate() {
        match token {
            "{" if depth == 0 && tokens[..index].ends_with(&[")"]) => {
                (depth, body) = (1, Some(index))
            }
            "{" => depth += 1,
            "}" if depth == 1 && body.is_some() => return Some((body?, index + 1)),
            "}" => depth -= 1,
            ";" if depth == 0 => return Some((index + 1, index + 1)),
            _ => {}
        }
    }
    None
}

/// The global names of a declaration: words that follow a type, outside parentheses, and inside
/// braces only for a block with no instance name.
fn declared_names<'t>(tokens: &[&'t str]) -> Vec<&'t str> {
    let is_word = |token: &str| token.starts_with(|c: char| c.is_alphabetic() || c == '_');
    let members_are_global = tokens.ends_with(&["}", ";"]) && tokens[0] != "struct";
    let (mut depth, mut names) = (0, Vec::new());
    for [before, token, after] in tokens.array_windows().copied() {
        match token {
            "{" | "}" if members_are_global => {}
            "(" | "{" | "[" => depth += 1,
            ")" | "}" | "]" => depth -= 1,
            _ => {}
        }
        let ends_a_name = matches!(after, "(" | "{" | "[" | "=" | ";" | ",");
        let follows_a_type = is_word(before) || matches!(before, "}" | "]" | ",");
        if depth == 0 && is_word(token) && ends_a_name && follows_a_type && token != "layout" {
            names.push(token);
        }
    }
    names
}

/// The calls of a compilation database, as far as their preprocessing goes.
pub fn read_database(path: &Path) -> Result<Vec<Unit>> {
    let entries: Vec<serde_json::Value> = serde_json::from_slice(&std::fs::read(path)?)?;
    let unit = |entry: &serde_json::Value| {
        let directory = Path::new(entry["directory"].as_str()?);
        let mut unit = Unit::new(directory.join(entry["file"].as_str()?));
        for argument in entry["arguments"].as_array()?.iter().filter_map(|a| a.as_str()) {
            if let Some(define) = argument.strip_prefix("-D") {
                let (name, value) = define.split_once('=').unwrap_or((define, ""));
                unit.defines.push((name.into(), value.into()));
            } else if let Some(folder) = argument.strip_prefix("-I") {
                unit.headers = Some(directory.join(folder));
            }
        }
        Some(unit)
    };
    entries.iter().map(unit).collect::<Option<_>>().context("an entry lacks its `arguments`")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{PERMUTATIONS_PER_MATERIAL, Shape, Tree};
    use crate::unit::Level;

    #[test]
    fn a_definition_is_new_when_a_type_that_it_names_is_but_not_when_a_callee_body_is() {
        let shader = |member, body| {
            format!(
                "struct S {{ {member} m; }}; int f() {{ {body} }} void g(S s) {{}} void h() {{ f(); }}"
            )
        };
        let mut sharing = Sharing::default();
        sharing.add(&shader("int", "return 1;"));
        let first = sharing.total;
        sharing.add(&shader("uint", "return 2;"));
        let [s, f, g] = [8, 9, 8];
        assert_eq!((sharing.new_text, sharing.new_meaning), (first + s + f, first + s + f + g));
    }

    /// In ggml's 1,979 permutations, distinct items are 6.5% of the tokens. Distinct definitions are
    /// about 20% if the bodies of callees count, and 8% by this measure, so the bound is the harder
    /// of the two. What one more material adds is what a tree of any size comes to.
    #[test]
    fn the_generated_tree_repeats_itself_no_more_than_ggml() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let shape = Shape { permutations: 512, seed: 1, level: Level::O0 };
        let tree = Tree::generate(folder.path(), shape)?;
        let (first, second) = tree.units.split_at(PERMUTATIONS_PER_MATERIAL);
        let mut sharing = Sharing::default();
        sharing.add_all(first)?;
        (sharing.units, sharing.total, sharing.new_text, sharing.new_meaning) = (0, 0, 0, 0);
        sharing.add_all(second)?;
        assert!(sharing.new_text * 1000 >= sharing.total * 65, "{sharing}");
        assert!(sharing.new_meaning * 100 >= sharing.total * 20, "{sharing}");
        Ok(())
    }
}
