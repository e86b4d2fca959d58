//! The nonce that authenticates a result frame, and its placeholder in the prelude.
//!
//! Both are three 15-digit numbers, which Hermes stores as three 8-byte doubles in the
//! instruction stream. A string would not do: the compiler shares the bytes of equal and
//! overlapping strings, so patching one could leak into, or corrupt, a test's own literal.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;

const SMALLEST_PART: u64 = 100_000_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Nonce([u64; 3]);

impl Nonce {
    /// Keeps about 149 bits of `entropy`.
    pub fn from_entropy(entropy: [u8; 24]) -> Self {
        let (words, _) = entropy.as_chunks::<8>();
        Self([0, 1, 2].map(|i| SMALLEST_PART + u64::from_le_bytes(words[i]) % (9 * SMALLEST_PART)))
    }

    /// Derived from the rest of the prelude, so that no module in it can hold the same numbers.
    pub fn placeholder(prelude: Digest) -> Self {
        let mut entropy = [0; 24];
        entropy[..16].copy_from_slice(prelude.as_ref());
        entropy[16..].copy_from_slice(&Digest::of(prelude).as_ref()[..8]);
        Self::from_entropy(entropy)
    }

    /// A JavaScript expression for the nonce's text. The calls keep `-O` from folding it.
    pub fn expression(&self) -> String {
        let [a, b, c] = self.0;
        format!("\"\"+Number({a})+Number({b})+Number({c})")
    }

    /// The three parts as they stand in bytecode.
    #[expect(clippy::cast_precision_loss, reason = "15 digits fit a double exactly")]
    pub fn bytecode_parts(&self) -> [[u8; 8]; 3] {
        self.0.map(|part| (part as f64).to_le_bytes())
    }
}

impl fmt::Display for Nonce {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b, c] = self.0;
        write!(formatter, "{a}{b}{c}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_width_is_fixed() {
        for byte in [0, 7, 255] {
            assert_eq!(Nonce::from_entropy([byte; 24]).to_string().len(), 45);
        }
    }
}
