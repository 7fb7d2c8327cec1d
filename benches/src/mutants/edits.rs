//! The slips of someone who is typing: a text with one token or line wrong.

use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;

/// Words that can take each other's place. A word of a group is also put in front of others.
struct Words {
    types: &'static str,
    qualifiers: &'static str,
}

const GLSL: Words = Words {
    types: "void bool int uint float double vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 \
        bvec2 bvec3 bvec4 dvec2 dvec4 mat2 mat3 mat4 mat2x3 mat4x3 dmat3 float16_t f16vec4 int8_t \
        uint16_t int64_t uint64_t sampler samplerShadow texture2D sampler2D sampler3D samplerCube \
        sampler2DShadow sampler2DArray sampler2DMS isampler2D samplerBuffer image2D uimage2D \
        image3D subpassInput atomic_uint accelerationStructureEXT rayQueryEXT",
    qualifiers: "const in out inout uniform buffer shared flat smooth noperspective centroid sample \
        patch invariant precise coherent volatile restrict readonly writeonly highp mediump lowp \
        nonuniformEXT perprimitiveEXT taskPayloadSharedEXT rayPayloadEXT rayPayloadInEXT \
        hitAttributeEXT callableDataEXT",
};

const HLSL: Words = Words {
    types: "void bool int uint half float double float1 float2 float3 float4 int2 int3 int4 uint2 \
        uint3 uint4 bool2 bool4 half4 min16float float2x2 float3x3 float4x4 float3x4 float1x4 \
        int2x2 bool2x2 SamplerState SamplerComparisonState Texture1D Texture2D Texture3D \
        TextureCube Texture2DArray Texture2DMS RWTexture2D Buffer RWBuffer StructuredBuffer \
        RWStructuredBuffer AppendStructuredBuffer ByteAddressBuffer RWByteAddressBuffer \
        ConstantBuffer",
    qualifiers: "const static uniform extern groupshared in out inout nointerpolation linear \
        noperspective centroid sample precise row_major column_major globallycoherent unorm point \
        triangle",
};

/// Groups that both languages have.
const GROUPS: [&str; 7] = [
    "+ - * / % << >> & | ^ && || == != < > <= >= , = += -= *= /= %= <<= &= |=",
    "++ -- ! ~",
    "break continue return discard",
    "if while switch",
    "x y z w xy zw xx xyz xyzw rgb a",
    "location binding set offset component index align constant_id input_attachment_index \
     xfb_buffer xfb_offset xfb_stride stream local_size_x local_size_y_id max_vertices vertices",
    "std140 std430 scalar push_constant row_major column_major buffer_reference rgba8 r32f r32ui \
     points lines triangles line_strip early_fragment_tests",
];

const NUMBERS: &str = "0 1 2 3 4 7 33 -1 0u 1u 0.0 1.5 1e39 65536 2147483647 0xffffffffu true";

/// What may follow an operand, or the name in a declaration.
const SUFFIXES: &str = "[0] [1] [2] [] [2][2] .x .xy .xx .length() ++ ()";

/// What may be put around an operand or a line, `@`. `$` is some name.
const EXPRESSIONS: &[&str] = &[
    "(@)",
    "($, @)",
    "(true ? @ : @)",
    "($ > 0 ? @ : @)",
    "($ = @)",
    "(@ = @)",
    "(-@)",
    "(@ + $)",
];

const STATEMENTS: &[&str] = &[
    "if ($ > 0) { @ return; }",
    "if (false) { @ }",
    "for (;;) { @ }",
    "for (int n = 0; n < 2; n++) { @ if ($ > 0) continue; }",
    "while ($ > 0) { @ break; }",
    "do { @ continue; } while (false);",
    "switch (int($)) { case 0: @ default: break; }",
    "@ $;",
    "@ $ = $;",
];

/// The operators of several characters, longest first.
const LONG_OPERATORS: &str =
    "<<= >>= << >> <= >= == != && || ^^ ++ -- += -= *= /= %= &= |= ^= ## ::";

/// A text, cut into tokens.
pub struct Editor<'a> {
    text: &'a str,
    tokens: Vec<Range<usize>>,
    words: &'static Words,
    /// The names that an editor could offer, in order.
    offers: &'a [&'a str],
}

impl<'a> Editor<'a> {
    pub fn new(text: &'a str, is_hlsl: bool, offers: &'a [&'a str]) -> Self {
        Editor { text, tokens: tokens(text), words: if is_hlsl { &HLSL } else { &GLSL }, offers }
    }

    /// The text with one slip in it.
    pub fn mutant(&self, rng: &mut Rng) -> String {
        let edit = std::iter::repeat_with(|| self.edit(rng)).take(1000).flatten().next();
        let (range, new) = edit.unwrap_or_default();
        [&self.text[..range.start], &new, &self.text[range.end..]].concat()
    }

    /// A stretch and what replaces it, unless the slip that was drawn does not fit its token.
    fn edit(&self, rng: &mut Rng) -> Option<(Range<usize>, String)> {
        let index = rng.choice(0..self.tokens.len())?;
        let (range, token) = (self.tokens[index].clone(), self.token(index)?);
        let Words { types, qualifiers } = *self.words;
        let starts_declaration = has(types, token) || has(qualifiers, token);
        // Slips that get past the parser are drawn more often, since they reach more.
        let new = match rng.u32(..43) {
            0 => String::new(),
            1 => format!("{token} {token}"),
            2 => {
                let swapped = format!("{} {token}", self.token(index + 1)?);
                return Some((range.start..self.tokens[index + 1].end, swapped));
            }
            3 => return Some(self.edit_line(range.start, rng)),
            4..8 if has(qualifiers, token) => String::new(),
            8..12 if starts_declaration => format!("{} {token}", pick(qualifiers, rng)),
            12..15 if is_name(token) => format!("{token}{}", pick(SUFFIXES, rng)),
            15..20 if is_name(token) && !starts_declaration => self.name_near(index, rng)?.into(),
            20..24 if token.starts_with(|c: char| c.is_ascii_digit()) => match rng.bool() {
                true => pick(NUMBERS, rng).to_owned(),
                false => self.name_near(index, rng)?.to_owned(),
            },
            24..32 => self.rival(token, rng)?.to_owned(),
            32..35 => return Some(self.replace_all(token, self.rival(token, rng)?)),
            35..37 if is_name(token) && !starts_declaration => {
                fill(EXPRESSIONS, token, self.name_near(index, rng)?, rng)
            }
            37 if token == ";" => {
                let line = self.line(range.start);
                let name = self.name_near(index, rng)?;
                return Some((line.clone(), fill(STATEMENTS, &self.text[line], name, rng)));
            }
            38..42 if is_name(token) => self.completion(token, rng)?.to_owned(),
            42 if is_name(token) => {
                return Some(self.replace_all(token, self.completion(token, rng)?));
            }
            _ => return None,
        };
        (new != token).then_some((range, new))
    }

    /// Another word of the token's group.
    fn rival(&self, token: &str, rng: &mut Rng) -> Option<&'static str> {
        let mut groups = [self.words.types, self.words.qualifiers].into_iter().chain(GROUPS);
        Some(pick(groups.find(|group| has(group, token))?, rng)).filter(|&rival| rival != token)
    }

    /// Another name that starts as this one does.
    fn completion(&self, token: &str, rng: &mut Rng) -> Option<&'a str> {
        let typed = token.get(..rng.usize(3..=token.len().max(3)))?;
        let from = &self.offers[self.offers.partition_point(|&name| name < typed)..];
        let offered = &from[..from.partition_point(|name| name.starts_with(typed))];
        rng.choice(offered).copied().filter(|&name| name != token)
    }

    fn replace_all(&self, old: &str, new: &str) -> (Range<usize>, String) {
        let (mut text, mut copied) = (String::new(), 0);
        for range in self.tokens.iter().filter(|&range| &self.text[range.clone()] == old) {
            text.extend([&self.text[copied..range.start], new]);
            copied = range.end;
        }
        (0..copied, text)
    }

    /// Drops the line at `at`, or pastes another line before it, or itself.
    fn edit_line(&self, at: usize, rng: &mut Rng) -> (Range<usize>, String) {
        let line = self.line(at);
        let pasted = match rng.u32(..3) {
            0 => return (line, String::new()),
            1 => line.clone(),
            _ => self.line(self.tokens[rng.usize(..self.tokens.len())].start),
        };
        (line.start..line.start, format!("{}\n", &self.text[pasted]))
    }

    fn line(&self, at: usize) -> Range<usize> {
        let start = self.text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        start..self.text[at..].find('\n').map_or(self.text.len(), |length| at + length)
    }

    fn token(&self, index: usize) -> Option<&'a str> {
        Some(&self.text[self.tokens.get(index)?.clone()])
    }

    /// A name from near enough that it may be in scope.
    fn name_near(&self, index: usize, rng: &mut Rng) -> Option<&'a str> {
        let reach = if rng.bool() { 40 } else { index };
        let draw = || self.token(rng.usize(index.saturating_sub(reach)..=index));
        std::iter::repeat_with(draw).take(8).flatten().find(|token| is_name(token))
    }
}

fn has(group: &str, token: &str) -> bool {
    group.split(' ').any(|word| word == token)
}

fn pick(group: &'static str, rng: &mut Rng) -> &'static str {
    rng.choice(group.split(' ').collect::<Vec<_>>()).unwrap_or_default()
}

fn fill(patterns: &[&str], inner: &str, name: &str, rng: &mut Rng) -> String {
    patterns[rng.usize(..patterns.len())].replace('$', name).replace('@', inner)
}

fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

/// The names in some texts, each once and in order.
pub fn names<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let all = texts.flat_map(|text| tokens(text).into_iter().map(move |range| &text[range]));
    all.filter(|token| is_name(token)).collect::<BTreeSet<_>>().into_iter().collect()
}

/// Where the tokens are. Comments and white space are none.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let through = |end: &str| rest.find(end).map_or(rest.len(), |found| found + end.len());
        let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let in_token = |c: char| in_word(c) || (c == '.' && first.is_ascii_digit());
        let (length, is_token) = match rest.as_bytes() {
            [b'/', b'/', ..] => (through("\n"), false),
            [b'/', b'*', ..] => (through("*/"), false),
            _ if in_word(first) => (rest.find(|c| !in_token(c)).unwrap_or(rest.len()), true),
            _ => {
                let long = LONG_OPERATORS.split(' ').find(|long| rest.starts_with(long));
                (long.map_or(first.len_utf8(), str::len), !first.is_whitespace())
            }
        };
        tokens.extend(is_token.then_some(at..at + length));
        at += length;
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_are_no_tokens_and_operators_are_whole() {
        let text = "a <<= 1.5; // é\n/* b */ v.x";
        let found: Vec<_> = tokens(text).into_iter().map(|range| &text[range]).collect();
        assert_eq!(found, ["a", "<<=", "1.5", ";", "v", ".", "x"]);
    }

    #[test]
    fn a_seed_gives_one_mutant_that_differs_from_the_text() {
        let editor = Editor::new("const float x = 1.0 + y;", false, &["float", "floor"]);
        for seed in 0..100 {
            let mutant = editor.mutant(&mut Rng::with_seed(seed));
            assert_ne!(mutant, editor.text);
            assert_eq!(mutant, editor.mutant(&mut Rng::with_seed(seed)));
        }
    }
}
