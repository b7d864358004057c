//! Text that the host types and players may see, such as a reason or an announcement.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MAX_CHARS: usize = 200;

/// One line of 1 to 200 characters, with no control characters. Parsing turns each run of white
/// space into one space.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct TextLine(String);

impl TextLine {
    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    /// The text of `line`, or an empty string if there is none.
    pub(super) fn or_empty(line: Option<Self>) -> String {
        line.map(|Self(text)| text).unwrap_or_default()
    }
}

impl FromStr for TextLine {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let line = Vec::from_iter(typed.split_whitespace()).join(" ");
        if !(1..=MAX_CHARS).contains(&line.chars().count()) {
            return Err(format!("give from 1 to {MAX_CHARS} characters"));
        }
        if line.contains(char::is_control) {
            return Err("leave out the control characters".to_owned());
        }
        Ok(Self(line))
    }
}

impl TryFrom<String> for TextLine {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        typed.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn white_space_is_collapsed_and_empty_long_or_control_text_is_refused() {
        assert_eq!(" back\r\nin  五分 ".parse::<TextLine>().unwrap().as_str(), "back in 五分");
        assert!("é".repeat(200).parse::<TextLine>().is_ok());
        for typed in ["", " ", "\u{1b}[2J", &"é".repeat(201)] {
            assert!(typed.parse::<TextLine>().is_err());
        }
    }
}
