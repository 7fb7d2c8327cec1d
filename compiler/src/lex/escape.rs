//! Reads the spelling of a string.

/// Decodes the escapes of C. A zero is refused, since it would end the string in the module.
pub fn unescape(mut rest: &str) -> Option<String> {
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend_from_slice(plain.as_bytes());
        let number = |digits: &str, radix, most| {
            let length = digits.chars().take(most).take_while(|c| c.is_digit(radix)).count();
            Some((u8::from_str_radix(&digits[..length], radix).ok()?, length))
        };
        let (byte, length) = match *escape.as_bytes().first()? {
            b'x' => {
                number(&escape[1..], 16, usize::MAX).map(|(byte, length)| (byte, length + 1))?
            }
            b'0'..=b'9' => number(escape, 8, 3)?,
            letter => {
                let control = b"abtnvfr".iter().position(|&known| known == letter);
                (control.map_or(letter, |index| 7 + index as u8), 1)
            }
        };
        bytes.push(byte);
        rest = escape.get(length..)?;
    }
    bytes.extend_from_slice(rest.as_bytes());
    String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
}
