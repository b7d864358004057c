//! Removes what a chat, a web page or a terminal puts in and around an address that is copied.

use std::net::Ipv4Addr;

/// The words that `serve` and `hub` print before an address, and the command in an invitation.
const PREFIXES: [&str; 4] = ["players join at ", "hub at ", "listening on ", "gloamrun play "];

/// Returns the address in `pasted`, without invisible characters, quotes, punctuation or a prefix.
pub(crate) fn clean(pasted: &str) -> String {
    let visible = pasted.replace(is_invisible, "").replace('：', ":");
    let text = visible.trim_start_matches(is_wrapping);
    let text = PREFIXES.iter().find_map(|prefix| text.strip_prefix(prefix)).unwrap_or(text);
    let address = text
        .trim_start_matches(is_wrapping)
        .trim_end_matches(|letter| is_wrapping(letter) || letter == '.');
    // A dot directly after a host name is not punctuation: it makes the name fully qualified.
    let is_bare_name = !address.contains([':', '#']) && address.parse::<Ipv4Addr>().is_err();
    let with_dot = format!("{address}.");
    if is_bare_name && text.trim() == with_dot { with_dot } else { address.to_owned() }
}

/// Whether `letter` is a soft hyphen, a zero-width character or a mark of writing direction.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}')
        || matches!(letter, '\u{2060}'..='\u{2069}' | '\u{FEFF}')
}

fn is_wrapping(letter: char) -> bool {
    letter.is_whitespace() || "\"'`‘’“”«»<>()*,;!".contains(letter)
}
