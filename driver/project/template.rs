//! The names of outputs, such as `{name}{permutation}.spv`.
//!
//! Invariant: a value is escaped to plain letters, so it cannot steer a file out of its folder.

use crate::plan::Shader;
use crate::problem::{Place, Problem, Result};
use std::fmt::Write;
use std::path::{Component, Path};

#[derive(Clone, Debug)]
pub struct Template {
    pub text: String,
    /// None if it is not from the manifest.
    pub place: Option<Place>,
}

/// A template with all filled in that does not differ from one permutation to the next.
pub struct Bound(Vec<Piece>);

enum Piece {
    Text(String),
    /// The text for each choice of the axis with this index.
    Axis(usize, Vec<String>),
    KeyHash,
}

impl Template {
    pub fn new(text: &str) -> Template {
        Template { text: text.to_owned(), place: None }
    }

    fn problem(&self, message: String) -> Problem {
        Problem::new("bad_template", message).at(self.place.as_ref())
    }

    /// Fills in `fields`, which must be all that the template has.
    pub fn fill(&self, fields: &[(&str, &str)]) -> Result<String> {
        let pieces = self.pieces(fields, None)?.into_iter();
        Ok(pieces
            .filter_map(|piece| if let Piece::Text(text) = piece { Some(text) } else { None })
            .collect())
    }

    /// As [`Template::fill`], for a file that must stay in the output folder.
    pub fn fill_file(&self, fields: &[(&str, &str)]) -> Result<String> {
        let name = self.fill(fields)?;
        self.check_inside(&name).map(|()| name)
    }

    /// Fills in `fields`, and leaves open what depends on the permutation of `shader`.
    pub fn bind(&self, fields: &[(&str, &str)], shader: &Shader) -> Result<Bound> {
        let bound = Bound(self.pieces(fields, Some(shader))?);
        // No value can be a part of a path by itself, but one that is left out joins its neighbours.
        let shortest = bound.0.iter().map(|piece| match piece {
            Piece::Text(text) => text,
            Piece::Axis(_, texts) => texts.iter().min_by_key(|text| text.len()).map_or("", |it| it),
            Piece::KeyHash => "0",
        });
        self.check_inside(&shortest.collect::<String>()).map(|()| bound)
    }

    fn check_inside(&self, name: &str) -> Result<()> {
        let mut components = Path::new(name).components();
        if !matches!(name.rsplit('/').next(), Some("" | "."))
            && components.all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        {
            return Ok(());
        }
        let problem = self.problem(format!("`{name}` is not a file inside the output folder"));
        Err(problem.help("choose the folder with `out`"))
    }

    fn pieces(&self, fields: &[(&str, &str)], shader: Option<&Shader>) -> Result<Vec<Piece>> {
        let mut pieces = Vec::new();
        let mut rest = self.text.as_str();
        while let Some((text, field)) = rest.split_once('{') {
            let open = || self.problem(format!("a `{{` in `{}` is not closed", self.text));
            let (name, after) = field.split_once('}').ok_or_else(open)?;
            pieces.push(Piece::Text(text.to_owned()));
            match fields.iter().find(|field| field.0 == name) {
                Some((_, value)) => pieces.push(Piece::Text(value.to_string())),
                None => match shader.and_then(|shader| varying(name, shader)) {
                    Some(more) => pieces.extend(more),
                    None => return Err(self.unknown(name, fields, shader)),
                },
            }
            rest = after;
        }
        pieces.push(Piece::Text(rest.to_owned()));
        Ok(pieces)
    }

    fn unknown(&self, name: &str, fields: &[(&str, &str)], shader: Option<&Shader>) -> Problem {
        let mut known: Vec<_> = fields.iter().map(|field| field.0).collect();
        if let Some(shader) = shader {
            known.extend(["permutation", "hash"]);
            known.extend(shader.axes.iter().map(|axis| axis.name.as_str()));
        }
        self.problem(format!("`{{{name}}}` is not a field of this name")).suggesting(name, &known)
    }
}

/// The pieces of a field that depends on the permutation.
fn varying(name: &str, shader: &Shader) -> Option<Vec<Piece>> {
    let piece = |index: usize, spell: &dyn Fn(Option<String>) -> String| {
        let choices = shader.axes[index].choices.iter();
        Piece::Axis(
            index,
            choices.map(|choice| spell(choice.label.as_deref().map(escape))).collect(),
        )
    };
    match name {
        "hash" => Some(vec![Piece::KeyHash]),
        "permutation" => {
            let named = |index: usize| {
                let name = &shader.axes[index].name;
                piece(index, &|value| {
                    value.map(|value| format!(".{name}={value}")).unwrap_or_default()
                })
            };
            Some((0..shader.axes.len()).map(named).collect())
        }
        _ => {
            let index = shader.axes.iter().position(|axis| axis.name == name)?;
            let alone = |value: Option<String>| match value {
                None => "undefined".to_owned(),
                Some(value) if value.is_empty() => "defined".to_owned(),
                Some(value) => value,
            };
            Some(vec![piece(index, &alone)])
        }
    }
}

/// `value` with `%` and a number for each byte that could mean something in a path.
pub fn escape(value: &str) -> String {
    let mut text = String::new();
    for (index, byte) in value.bytes().enumerate() {
        match byte {
            b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'-' | b'+' => text.push(byte.into()),
            b'.' if index > 0 => text.push('.'),
            _ => drop(write!(text, "%{byte:02X}")),
        }
    }
    text
}

impl Bound {
    pub fn render(&self, shader: &Shader, permutation: u32, name: &mut String) {
        let coordinates: Vec<_> = shader.coordinates(permutation).collect();
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => name.push_str(text),
                Piece::Axis(axis, texts) => name.push_str(&texts[coordinates[*axis]]),
                Piece::KeyHash => {
                    let hash = xxhash_rust::xxh3::xxh3_64(shader.key(permutation).as_bytes());
                    let _ = write!(name, "{hash:016x}");
                }
            }
        }
    }
}
