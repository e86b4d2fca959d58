//! The files that pass between the tools name their format and its version.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// A JSON document that one tool writes and another reads.
pub trait Format: Serialize + DeserializeOwned {
    const NAME: &'static str;
    const VERSION: u32;
}

#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    #[error("not a valid {name} file: {source}")]
    Malformed { name: &'static str, source: serde_json::Error },
    #[error("expected an {expected} file, found an {found} file")]
    WrongFormat { expected: &'static str, found: String },
    #[error(
        "{name} version {found} is not supported (this Argus reads version {supported}); \
         use the same Argus release for every step"
    )]
    WrongVersion { name: &'static str, found: u32, supported: u32 },
}

#[derive(Serialize)]
struct Tagged<'a, T> {
    format: &'static str,
    version: u32,
    #[serde(flatten)]
    body: &'a T,
}

#[derive(Deserialize)]
struct Tag {
    format: String,
    version: u32,
}

/// The document with its `format` and `version` keys, ready for any JSON writer.
pub fn tagged<T: Format>(body: &T) -> impl Serialize {
    Tagged { format: T::NAME, version: T::VERSION, body }
}

pub fn encode<T: Format>(body: &T) -> String {
    serde_json::to_string(&tagged(body)).expect("formats have string keys only")
}

pub fn decode<T: Format>(text: &str) -> Result<T, FormatError> {
    let malformed = |source| FormatError::Malformed { name: T::NAME, source };
    let tag: Tag = serde_json::from_str(text).map_err(malformed)?;
    if tag.format != T::NAME {
        return Err(FormatError::WrongFormat { expected: T::NAME, found: tag.format });
    }
    if tag.version != T::VERSION {
        return Err(FormatError::WrongVersion {
            name: T::NAME,
            found: tag.version,
            supported: T::VERSION,
        });
    }
    serde_json::from_str(text).map_err(malformed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Note {
        text: String,
    }

    impl Format for Note {
        const NAME: &'static str = "argus-note";
        const VERSION: u32 = 1;
    }

    #[test]
    fn round_trips_with_its_tag() {
        let note = Note { text: "hi".into() };
        let text = encode(&note);
        assert_eq!(text, r#"{"format":"argus-note","version":1,"text":"hi"}"#);
        assert_eq!(decode::<Note>(&text).unwrap(), note);
    }

    #[test]
    fn refuses_another_format_or_version() {
        let other = decode::<Note>(r#"{"format":"argus-vm","version":1,"text":""}"#);
        assert!(matches!(other, Err(FormatError::WrongFormat { .. })));
        let newer = decode::<Note>(r#"{"format":"argus-note","version":2}"#);
        assert!(matches!(newer, Err(FormatError::WrongVersion { found: 2, .. })));
    }
}
