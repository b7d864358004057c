//! Names that players give to characters and monsters.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// A name in any script: in NFC, with single spaces between words and nothing that could
/// disturb the text around it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum NameError {
    #[error("a name needs at least one visible character")]
    Empty,
    #[error("a name can have at most {} characters", Name::MAX_CHARS)]
    TooLong,
    #[error("a name cannot hold the control character U+{0:04X}; type it again without that")]
    Control(u32),
}

impl Name {
    /// The longest name, in code points after normalising.
    pub const MAX_CHARS: usize = 32;
    /// Longer input is refused before any work is done on it.
    const MAX_TYPED_BYTES: usize = 1024;

    pub fn new(typed: &str) -> Result<Self, NameError> {
        if typed.len() > Self::MAX_TYPED_BYTES {
            return Err(NameError::TooLong);
        }
        if let Some(control) = typed.trim().chars().find(|&c| disturbs_text(c)) {
            return Err(NameError::Control(control.into()));
        }
        let words: Vec<&str> = typed.split_whitespace().collect();
        let name: String = words.join(" ").nfc().collect();
        if name.chars().count() > Self::MAX_CHARS {
            return Err(NameError::TooLong);
        }
        if !name.chars().any(is_visible) {
            return Err(NameError::Empty);
        }
        Ok(Self(name))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The form in which names are compared, so that letter case does not make a second name.
    pub fn folded(&self) -> String {
        self.0.to_lowercase()
    }
}

/// A name reduced to how it looks, for finding names that can be mistaken for each other. It uses
/// Unicode's confusable skeletons (UTS #39), which change between versions, so it is never stored.
#[derive(Clone, Debug)]
pub struct Likeness {
    /// `I` can be mistaken for `l` while `i` cannot, so one form is lowercased after taking the
    /// skeleton, and the other before.
    forms: [String; 2],
}

impl Likeness {
    pub fn of(name: &str) -> Self {
        let blank_as_space = |c| if is_filler(c) { ' ' } else { c };
        let seen: String =
            name.chars().filter(|&c| !is_unseen(c)).map(blank_as_space).nfkc().collect();
        let seen = Vec::from_iter(seen.split_whitespace()).join(" ");
        let skeleton = |text: &str| String::from_iter(unicode_security::skeleton(text));
        Self { forms: [&skeleton(&seen), &seen].map(|form| skeleton(&form.to_lowercase())) }
    }

    /// Whether a name holds invisible characters, or looks like plain ASCII and is not.
    pub fn is_disguised(name: &str) -> bool {
        name.contains(|c| is_unseen(c) || is_filler(c))
            || (!name.is_ascii() && Self::of(name).forms[0].is_ascii())
    }

    /// Drops spaces, punctuation and accents, which are how a forbidden word is usually hidden.
    pub fn letters_only(self) -> Self {
        let is_kept = |c: char| c.is_alphanumeric() && !is_combining_mark(c);
        Self { forms: self.forms.map(|form| form.replace(|c| !is_kept(c), "")) }
    }

    /// Whether any part of this name could be mistaken for `word`.
    pub fn holds(&self, word: &Self) -> bool {
        let has = |word: &String| self.forms.iter().any(|form| form.contains(word));
        word.forms.iter().any(|word| !word.is_empty() && has(word))
    }

    /// Whether one name could be taken for the other, in any letter case.
    pub fn resembles(&self, other: &Self) -> bool {
        self.forms.iter().zip(&other.forms).any(|(own, other)| own == other)
    }
}

/// Whether a character is a control character, a line separator, or a mark that overrides the
/// direction of text.
pub fn disturbs_text(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{061C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}')
        || matches!(c, '\u{2066}'..='\u{206F}' | '\u{FEFF}' | '\u{FFF9}'..='\u{FFFB}')
}

/// Whether a character can make up a name by itself. Joiners and combining marks cannot, though
/// they are allowed since many scripts need them.
fn is_visible(c: char) -> bool {
    !(c == ' ' || is_unseen(c) || is_filler(c) || is_combining_mark(c))
}

/// Whether a character has no width and draws nothing.
fn is_unseen(c: char) -> bool {
    let joiner =
        matches!(c, '\u{AD}' | '\u{34F}' | '\u{200B}'..='\u{200D}' | '\u{2060}'..='\u{2064}');
    let selector =
        matches!(c, '\u{180B}'..='\u{180F}' | '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}');
    joiner || selector || matches!(c, '\u{17B4}' | '\u{17B5}' | '\u{E0000}'..='\u{E007F}')
}

/// Whether a character draws as a blank although Unicode does not count it as white space.
fn is_filler(c: char) -> bool {
    matches!(c, '\u{115F}' | '\u{1160}' | '\u{2800}' | '\u{3164}' | '\u{FFA0}')
}

impl TryFrom<String> for Name {
    type Error = NameError;

    fn try_from(typed: String) -> Result<Self, NameError> {
        Self::new(&typed)
    }
}

impl FromStr for Name {
    type Err = NameError;

    fn from_str(typed: &str) -> Result<Self, NameError> {
        Self::new(typed)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
