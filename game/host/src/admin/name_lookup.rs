//! Finds the one identity that a typed name means. Names are not unique and can look alike, and a
//! guess could punish the wrong player.

use std::collections::BTreeMap;

use gloam_rules::taming::{Likeness, Name};

use crate::store::characters::CharacterRow;

const MAX_LISTED: usize = 20;

pub(super) struct NameLookup<'a> {
    typed: &'a str,
    likeness: Likeness,
    /// The two parts of `Ada #3fa9`, which is how a round shows a look-alike.
    tagged: Option<(Likeness, String)>,
    /// By identity, a name and whether it is the one typed. One more than is listed, at most.
    found: BTreeMap<String, (String, bool)>,
}

impl<'a> NameLookup<'a> {
    pub fn of(typed: &'a str) -> Self {
        let is_tag =
            |digits: &str| digits.len() >= 4 && digits.bytes().all(|b| b.is_ascii_hexdigit());
        let tagged = typed.rsplit_once('#').filter(|(_, digits)| is_tag(digits));
        let tagged = tagged.map(|(name, digits)| (Likeness::of(name), digits.to_lowercase()));
        Self { typed, likeness: Likeness::of(typed), tagged, found: BTreeMap::new() }
    }

    pub fn consider(&mut self, identity: &str, name: &str) {
        let likeness = Likeness::of(name);
        let has_tag = self.tagged.as_ref().is_some_and(|(untagged, digits)| {
            identity.starts_with(digits) && untagged.resembles(&likeness)
        });
        if (has_tag || self.likeness.resembles(&likeness)) && self.found.len() <= MAX_LISTED {
            let folded = |name| Name::new(name).map(|name| name.folded());
            let is_meant = has_tag || folded(name) == folded(self.typed);
            if is_meant || !self.found.contains_key(identity) {
                self.found.insert(identity.to_owned(), (name.to_owned(), is_meant));
            }
        }
    }

    /// An error lists those who might be meant.
    pub fn only(mut self) -> Result<Option<String>, String> {
        let typed = self.typed;
        let problem = match Vec::from_iter(self.found.values())[..] {
            [] | [(_, true)] => return Ok(self.found.pop_first().map(|(identity, _)| identity)),
            [_] => format!("nobody is called {typed:?}, but this name looks like it"),
            _ => format!("several are called {typed:?}, or look as if they were"),
        };
        let lines = self.found.iter().take(MAX_LISTED);
        let lines = lines.map(|(identity, (name, _))| format!("\n{identity}  {}", unmasked(name)));
        let more = if self.found.len() > MAX_LISTED { "\nand more" } else { "" };
        Err(format!("{problem}; give one's identity:{}{more}", String::from_iter(lines)))
    }
}

/// The same, for one character.
pub(super) struct CharacterLookup<'a> {
    typed: &'a str,
    likeness: Likeness,
    found: Vec<CharacterRow>,
}

impl<'a> CharacterLookup<'a> {
    pub fn of(typed: &'a str) -> Self {
        Self { typed, likeness: Likeness::of(typed), found: Vec::new() }
    }

    pub fn consider(&mut self, row: CharacterRow) {
        if self.found.len() < MAX_LISTED && self.likeness.resembles(&Likeness::of(&row.name)) {
            self.found.push(row);
        }
    }

    pub fn only(mut self) -> Result<CharacterRow, String> {
        let (typed, folded) = (self.typed, |name| Name::new(name).map(|name| name.folded()));
        match &self.found[..] {
            [] => Err(format!(
                "no character is called {typed:?} or has that id; `admin characters` lists them"
            )),
            [row] if folded(&row.name) == folded(typed) => Ok(self.found.remove(0)),
            rows => {
                let lines = String::from_iter(rows.iter().map(|row| {
                    format!("\n{:7}  {}  {}", row.id, row.identity, unmasked(&row.name))
                }));
                Err(format!(
                    "these are called {typed:?}, or look as if they were; give one's id:{lines}"
                ))
            }
        }
    }
}

/// A name, and after it its code points if it could pass for another.
pub(super) fn unmasked(name: &str) -> String {
    if !Likeness::is_disguised(name) {
        return name.to_owned();
    }
    let spell = |c: char| if c.is_ascii() { c.into() } else { format!("<U+{:04X}>", u32::from(c)) };
    format!("{name}  ({})", String::from_iter(name.chars().map(spell)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn only(typed: &str, known: &[(&str, &str)]) -> Result<Option<String>, String> {
        let mut lookup = NameLookup::of(typed);
        known.iter().for_each(|(identity, name)| lookup.consider(identity, name));
        lookup.only()
    }

    #[test]
    fn a_name_is_taken_only_when_it_can_mean_nobody_else() {
        let known = [("aaaa1", "Ada"), ("bbbb1", "\u{410}da"), ("bbbb1", "Bo"), ("bbbb1", "B0")];
        assert_eq!(only("bo", &known), Ok(Some("bbbb1".into())));
        assert_eq!(only("Ada #BBBB", &known), Ok(Some("bbbb1".into())));
        assert_eq!(only("Ada #cccc", &known), Ok(None));
        assert!(only("Ada", &known).unwrap_err().contains("several are called"));
        assert!(only("Ada", &known[1..]).unwrap_err().contains("bbbb1  \u{410}da  (<U+0410>da)"));
        assert!(only("Ada #aaaa", &[known[0], ("cccc1", "Ada #aaaa")]).is_err());
    }

    #[test]
    fn an_honest_name_is_shown_as_it_is() {
        for name in ["Ada", "Zoë", "Ждан", "火花", "🦊"] {
            assert_eq!(unmasked(name), name);
        }
    }
}
