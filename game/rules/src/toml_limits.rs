//! Limits on the shape of a TOML file, checked before it is parsed.
//!
//! A parsed table takes about a kilobyte and two bytes of text can open one, so a limit on a file's
//! length alone does not bound its cost. This check allocates nothing.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// The most parts in one dotted key, and the deepest nesting of brackets.
pub const MAX_DEPTH: usize = 8;
/// The most tokens, counting words, punctuation, comments, white space and line ends.
pub const MAX_TOKENS: usize = 1_000_000;
/// The most tables in a file of settings, whose keys are all known.
pub const MAX_SETTINGS_TABLES: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TomlLimitError {
    #[error("keys and brackets may nest at most {MAX_DEPTH} deep")]
    Depth,
    #[error("the file may open at most {0} tables and lists")]
    Tables(usize),
    #[error("the file may hold at most {MAX_TOKENS} words, signs and gaps")]
    Tokens,
}

/// Checks the limits. Each `[`, each `{` and each dot in a key counts as a table. An error comes
/// with its byte offset in `text`.
pub fn check(text: &str, max_tables: usize) -> Result<(), (usize, TomlLimitError)> {
    let mut tables = 0;
    let mut brackets = 0usize;
    let mut key_parts = 1;
    let mut follows_equals = false;
    for (index, token) in Source::new(text).lex().enumerate() {
        match token.kind() {
            // This dot is the decimal point of a number.
            TokenKind::Dot if follows_equals => follows_equals = false,
            TokenKind::Dot => {
                tables += 1;
                key_parts += 1;
            }
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                tables += 1;
                brackets += 1;
                follows_equals = false;
                key_parts = 1;
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                brackets = brackets.saturating_sub(1);
            }
            TokenKind::Equals => {
                follows_equals = true;
                key_parts = 1;
            }
            TokenKind::Comma | TokenKind::Newline => {
                follows_equals = false;
                key_parts = 1;
            }
            _ => {}
        }
        let excess = if key_parts.max(brackets) > MAX_DEPTH {
            TomlLimitError::Depth
        } else if tables > max_tables {
            TomlLimitError::Tables(max_tables)
        } else if index > MAX_TOKENS {
            TomlLimitError::Tokens
        } else {
            continue;
        };
        return Err((token.span().start(), excess));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn excess(text: &str) -> Option<TomlLimitError> {
        check(text, 20).err().map(|(_, excess)| excess)
    }

    #[test]
    fn each_limit_holds_at_its_edge() {
        let key = |parts| vec!["a"; parts].join(" . ");
        let list = |depth| format!("a = {}{}", "[".repeat(depth), "]".repeat(depth));
        for (beyond, verdict) in [(0, None), (1, Some(TomlLimitError::Depth))] {
            assert_eq!(excess(&format!("{} = 1.5", key(MAX_DEPTH + beyond))), verdict);
            assert_eq!(excess(&format!("[{}]", key(MAX_DEPTH + beyond))), verdict);
            assert_eq!(excess(&list(MAX_DEPTH + beyond)), verdict);
        }
        assert_eq!(excess(&"a.b = {}\n".repeat(10)), None);
        assert_eq!(check(&"a.b = {}\n".repeat(11), 20), Err((91, TomlLimitError::Tables(20))));
        assert_eq!(excess(&"\n".repeat(MAX_TOKENS)), None);
        assert_eq!(excess(&"\n".repeat(MAX_TOKENS + 1)), Some(TomlLimitError::Tokens));
    }

    #[test]
    fn numbers_text_and_comments_open_nothing() {
        let line = "a = 1.5 # [[[[[[[[[.........\nb = '{{{{{{{{{.........'\n";
        assert_eq!(excess(&line.repeat(50)), None);
    }
}
