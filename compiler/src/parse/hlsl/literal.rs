//! The values of numbers, characters and strings.

use super::syntax::{ExprKind, Own};
use super::{Parser, problems};
use crate::base::Problem;
use crate::lex::{BadNumber, Class, MAX_TOKEN_LENGTH, Number, Token, unescape};
use crate::parse::problems as common;
use crate::types::{Scalar, arithmetic};

/// Each suffix with the type that it gives an integer, and a real number.
const SUFFIXES: [(&str, Option<Scalar>, Option<Scalar>); 11] = [
    ("", Some(Scalar::I32), Some(Scalar::F32)),
    ("f", Some(Scalar::F32), Some(Scalar::F32)),
    ("h", Some(Scalar::F16), Some(Scalar::F16)),
    ("l", Some(Scalar::I32), Some(Scalar::F64)),
    ("lf", None, Some(Scalar::F64)),
    ("u", Some(Scalar::U32), None),
    ("ul", Some(Scalar::U32), None),
    ("lu", Some(Scalar::U32), None),
    ("llu", Some(Scalar::U64), None),
    ("ll", Some(Scalar::I64), None),
    ("ull", Some(Scalar::U64), None),
];

impl Parser<'_> {
    pub fn literal(&mut self) -> ExprKind {
        let (token, text) = (self.index(), self.token.spelling(self.symbols));
        let literal = match self.token {
            Token::TRUE => Ok(ExprKind::Literal(Scalar::Bool, 1)),
            Token::FALSE => Ok(ExprKind::Literal(Scalar::Bool, 0)),
            _ if self.peek(1) == Token::HASH && self.text_of(self.peek(2)) == "INF" => {
                self.seek(self.at + 2);
                Ok(ExprKind::Literal(Scalar::F32, f64::INFINITY.to_bits()))
            }
            first if first.class() == Class::Number => match swizzled(text) {
                Some((digits, lanes)) => number(digits)
                    .map(|kind| ExprKind::Field(self.add(kind, token), self.symbols.intern(lanes))),
                None => number(text),
            },
            _ if text == "'" => return self.character(),
            _ => self.string(),
        };
        self.advance();
        literal.unwrap_or_else(|problem| {
            self.report(token, *problem);
            ExprKind::Error
        })
    }

    /// Strings in a row are one. It stops at the last.
    fn string(&mut self) -> Result<ExprKind, Box<Problem>> {
        let mut text = String::new();
        while let Some(escaped) =
            self.token.string(self.symbols).filter(|it| it.len() <= MAX_TOKEN_LENGTH)
        {
            text += &unescape(escaped).ok_or_else(common::bad_escape)?;
            if self.peek(1).string(self.symbols).is_none() {
                return Ok(ExprKind::String(self.symbols.intern(&text)));
            }
            self.advance();
        }
        self.expected("an expression");
        Ok(ExprKind::Error)
    }

    /// The lexer knows no character literals, so this is several tokens.
    fn character(&mut self) -> ExprKind {
        let spelling = |ahead| self.peek(ahead).spelling(self.symbols);
        let close = (1..=4).find(|&ahead| spelling(ahead) == "'" && spelling(ahead - 1) != "\\");
        let text = close.and_then(|close| unescape(&(1..close).map(spelling).collect::<String>()));
        let (Some(close), Some(&[code])) = (close, text.as_deref().map(str::as_bytes)) else {
            self.fail(problems::bad_character());
            return ExprKind::Error;
        };
        self.seek(self.at + close + 1);
        ExprKind::Literal(Scalar::I32, code.into())
    }
}

/// The number and the swizzle of `1.xxx`, which is one token.
fn swizzled(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once('.').filter(|(_, lanes)| lanes.starts_with(['x', 'r']))
}

fn binary(text: &str) -> Option<Result<(Number, &str), BadNumber>> {
    let rest = text.strip_prefix("0b").or_else(|| text.strip_prefix("0B"))?;
    let suffix = rest.trim_start_matches(['0', '1']);
    let digits = &rest[..rest.len() - suffix.len()];
    let why = if digits.is_empty() { BadNumber::Malformed } else { BadNumber::TooLarge };
    Some(u64::from_str_radix(digits, 2).map(|value| (Number::Integer(value), suffix)).or(Err(why)))
}

fn number(text: &str) -> Result<ExprKind, Box<Problem>> {
    let (value, suffix) =
        binary(text).unwrap_or_else(|| Number::read(text)).map_err(|why| match why {
            BadNumber::TooLarge => common::number_too_large(text, 64),
            BadNumber::Malformed => common::bad_number(text),
        })?;
    let row = SUFFIXES.iter().find(|row| row.0.eq_ignore_ascii_case(suffix));
    let scalar = row.and_then(|row| if let Number::Integer(_) = value { row.1 } else { row.2 });
    let scalar = scalar.ok_or_else(|| common::bad_number(text))?;
    let literal = |scalar, bits| match suffix {
        "" => ExprKind::Own(Own::Number(scalar, bits)),
        _ => ExprKind::Literal(scalar, bits),
    };
    let real = match value {
        Number::Real(real) => real,
        Number::Integer(value) if scalar.is_float() => value as f64,
        // An integer takes the first type that holds it.
        Number::Integer(value) => {
            let scalar = match value {
                ..=0x7fff_ffff => scalar,
                0x8000_0000..=0xffff_ffff if scalar.bits() == 32 => Scalar::U32,
                _ => Scalar::integer(64, scalar.is_signed() && i64::try_from(value).is_ok()),
            };
            return Ok(literal(scalar, value));
        }
    };
    // Typing rounds it, but a number that says that it is a `float` is no more than that.
    let is_single = suffix.eq_ignore_ascii_case("f");
    Ok(literal(scalar, if is_single { arithmetic::float(scalar, real) } else { real.to_bits() }))
}
