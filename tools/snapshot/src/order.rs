//! The order of the keys in a file, which is that of the `natural-compare` package.

/// Every character from U+002D to U+007F, ascending. `1` stands for a number.
const ASCII_ORDER: &str =
    "./:;<=>?@[\\]^_`{|}~\x7f-01ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// For each UTF-16 unit or number: its rank, then the length and the digits of a number.
pub(crate) fn sort_key(key: &str) -> Vec<(usize, usize, &str)> {
    let rank = |character| ASCII_ORDER.find(character).map(|place| place + usize::from(b'-'));
    let mut parts = Vec::new();
    let mut rest = key;
    while let Some(character) = rest.chars().next() {
        let mut length = character.len_utf8();
        if matches!(character, '1'..='9') {
            length = rest.bytes().take_while(u8::is_ascii_digit).count();
            parts.extend(rank('1').map(|rank| (rank, length, &rest[..length])));
        } else if let Some(rank) = rank(character) {
            parts.push((rank, 0, ""));
        } else {
            let mut units = [0; 2];
            parts.extend(character.encode_utf16(&mut units).iter().map(|u| ((*u).into(), 0, "")));
        }
        rest = &rest[length..];
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn punctuation_then_numbers_by_value_then_letters() {
        let sorted = [
            "a 2",
            "a 10",
            "a.",
            "a:",
            "a_",
            "a~",
            "a-",
            "a01",
            "a1",
            "a9",
            "a10",
            "aB",
            "aa",
            "aé",
            "a😀",
            "a\u{fffd}",
        ];
        let mut keys = sorted;
        keys.reverse();
        keys.sort_by_key(|key| sort_key(key));
        assert_eq!(keys, sorted);
    }
}
