//! Reads the spelling of a number.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(u64),
    Real(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BadNumber {
    TooLarge,
    /// Such as `0x` or `09`.
    Malformed,
}

impl Number {
    /// The value and the suffix.
    pub fn read(text: &str) -> Result<(Number, &str), BadNumber> {
        let bytes = text.as_bytes();
        let digits_from =
            |at: usize| at + bytes[at..].iter().take_while(|b| b.is_ascii_digit()).count();
        if let [b'0', b'x' | b'X', rest @ ..] = bytes {
            let end = 2 + rest.iter().take_while(|b| b.is_ascii_hexdigit()).count();
            return Ok((integer(&text[2..end], 16)?, &text[end..]));
        }
        let whole = digits_from(0);
        let fraction = if bytes.get(whole) == Some(&b'.') { digits_from(whole + 1) } else { whole };
        let end = match bytes[fraction..] {
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits_from(fraction + 2),
            [b'e' | b'E', b'0'..=b'9', ..] => digits_from(fraction + 1),
            _ => fraction,
        };
        let (digits, suffix) = text.split_at(end);
        let value = if end > whole {
            Number::Real(digits.parse().map_err(|_| BadNumber::Malformed)?)
        } else {
            integer(digits, if digits.starts_with('0') { 8 } else { 10 })?
        };
        Ok((value, suffix))
    }
}

fn integer(digits: &str, radix: u32) -> Result<Number, BadNumber> {
    u64::from_str_radix(digits, radix).map(Number::Integer).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => BadNumber::TooLarge,
        _ => BadNumber::Malformed,
    })
}
