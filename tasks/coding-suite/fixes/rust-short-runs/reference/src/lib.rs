//! Run-length coding for text that has no digits in it.

/// Writes each run as its length and its character: "aaab" becomes "3ab".
/// A run of one has no length before it.
pub fn encode(text: &str) -> String {
    let mut encoded = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let mut length = 1;
        while characters.next_if_eq(&character).is_some() {
            length += 1;
        }
        if length > 1 {
            encoded.push_str(&length.to_string());
        }
        encoded.push(character);
    }
    encoded
}

/// The reverse of `encode`. `None` if a length has no character after it.
pub fn decode(encoded: &str) -> Option<String> {
    let mut text = String::new();
    let mut length: Option<usize> = None;
    for character in encoded.chars() {
        match character.to_digit(10) {
            Some(digit) => length = Some(length.unwrap_or(0) * 10 + digit as usize),
            None => {
                for _ in 0..length.take().unwrap_or(1) {
                    text.push(character);
                }
            }
        }
    }
    length.is_none().then_some(text)
}
