//! Spells GLSL's types and functions as HLSL does, for generators that serve both languages.

/// The start of each vector's name, with the name of its scalar.
const VECTORS: [(&str, &str); 4] =
    [("vec", "float"), ("ivec", "int"), ("uvec", "uint"), ("bvec", "bool")];

const FUNCTIONS: [(&str, &str); 10] = [
    ("barrier", "GroupMemoryBarrierWithGroupSync"),
    ("bitCount", "countbits"),
    ("bitfieldReverse", "reversebits"),
    ("findLSB", "firstbitlow"),
    ("findMSB", "firstbithigh"),
    ("floatBitsToInt", "asint"),
    ("fma", "mad"),
    ("fract", "frac"),
    ("mix", "lerp"),
    ("roundEven", "round"),
];

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// A text in words and single other characters.
pub fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let word = text.find(|letter| !is_in_word(letter)).unwrap_or(text.len());
        let piece;
        (piece, text) = text.split_at(word.max(first.len_utf8()));
        Some(piece)
    })
}

/// A column of GLSL becomes a row, so indexing means the same.
fn respell(word: &str) -> String {
    let (stem, size) = word.split_at(word.trim_end_matches(['2', '3', '4']).len());
    match VECTORS.iter().find(|row| row.0 == stem) {
        Some((_, scalar)) => format!("{scalar}{size}"),
        None if stem == "mat" => format!("float{size}x{size}"),
        None => FUNCTIONS.iter().find(|row| row.0 == word).map_or(word, |row| row.1).to_owned(),
    }
}

pub fn as_hlsl(text: &str) -> String {
    pieces(text).map(respell).collect()
}
