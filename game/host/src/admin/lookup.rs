//! Finds whom a typed word means. A player can take any name, even one that reads as an id, an
//! address or somebody else's name, so a word that could mean two things is refused.

use std::collections::{BTreeMap, BTreeSet};

use gloam_quic::Fingerprint;
use gloam_rules::taming::{Likeness, Name};
use gloam_server::Subject;

use super::command::{Reading, Whom};
use gloam_store::Target;
use gloam_store::characters::CharacterRow;
pub(super) use gloam_store::characters::unmasked;

pub(super) const MAX_LISTED: usize = 20;

/// A character's name, and the identity that has it.
#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    pub identity: &'a str,
    pub name: &'a str,
}

impl<'a> From<&'a CharacterRow> for Named<'a> {
    fn from(row: &'a CharacterRow) -> Self {
        Self { identity: &row.identity, name: &row.name }
    }
}

/// An identity, an address or a network. `None` for a name that none of `known` has.
pub(super) fn subject<'a>(
    whom: &Whom,
    known: impl IntoIterator<Item = Named<'a>>,
) -> Result<Option<Subject>, String> {
    let typed = whom.word.as_str();
    let literal = typed.parse().map(|Target(subject)| subject);
    // A name is too short to be an identity.
    if whom.reading == Reading::Literal
        || (whom.reading == Reading::Either && matches!(literal, Ok(Subject::Identity(_))))
    {
        return literal.map(Some).map_err(|advice| format!("{typed:?} is no address; {advice}"));
    }
    let name = TypedName::new(typed);
    let namesakes = Vec::from_iter(known.into_iter().filter(|&known| name.could_mean(known)));
    let is_like_a_network =
        typed.split_once('/').is_some_and(|(first, _)| first.parse::<Target>().is_ok());
    match literal {
        _ if whom.reading == Reading::Name => name.only_identity(&namesakes),
        Ok(address) if namesakes.is_empty() => Ok(Some(address)),
        Ok(_) => Err(format!(
            "{typed:?} is an address, and also a player's name. Add --by-address for the address. \
             For the player add --by-name, or give their identity:{}",
            list_identities(&namesakes)
        )),
        Err(advice) if namesakes.is_empty() && is_like_a_network => {
            Err(format!("{typed:?} is not a network; {advice}"))
        }
        Err(_) => name.only_identity(&namesakes),
    }
}

pub(super) fn character<'a>(
    whom: &Whom,
    all: &'a [CharacterRow],
) -> Result<&'a CharacterRow, String> {
    let typed = whom.word.as_str();
    let name = TypedName::new(typed);
    let numbered = with_id(typed, all).filter(|_| whom.reading != Reading::Name);
    let mut namesakes = Vec::new();
    if whom.reading != Reading::Literal {
        namesakes.extend(all.iter().filter(|&row| name.could_mean(row.into())));
    }
    match (numbered, &namesakes[..]) {
        (None, []) => Err(format!(
            "no character {}; `admin characters` lists them",
            match whom.reading {
                Reading::Either => format!("is called {typed:?} or has that id"),
                Reading::Name => format!("is called {typed:?}"),
                Reading::Literal => format!("has the id {typed:?}"),
            }
        )),
        (None, [only]) if name.is_of((*only).into()) => Ok(only),
        (None, _) => Err(format!(
            "these are called {typed:?}, or look as if they were; give one's id:{}",
            list_characters(&namesakes)
        )),
        // Otherwise deleting `007` twice would take character 7 the second time.
        (Some(row), []) if whom.reading == Reading::Either && typed != row.id.to_string() => {
            Err(format!(
                "no character is called {typed:?}; for this one write {}:{}",
                row.id,
                list_characters(&[row])
            ))
        }
        (Some(row), _) if namesakes.iter().all(|namesake| namesake.id == row.id) => Ok(row),
        (Some(row), _) => Err(format!(
            "{typed:?} is an id, and also a name. Add --by-id for this character:{}\n\
             Add --by-name, or give the id, for:{}",
            list_characters(&[row]),
            list_characters(&namesakes)
        )),
    }
}

/// The stored spelling of the name that was typed, if it is one of that identity's.
pub(super) fn name_meant<'a>(
    whom: &Whom,
    identity: &str,
    known: impl IntoIterator<Item = Named<'a>>,
) -> Option<&'a str> {
    let name = TypedName::new(whom.word.as_str());
    let mut own = known.into_iter().filter(|known| known.identity == identity);
    own.find(|&known| name.is_of(known)).map(|known| known.name)
}

/// The identity to which a character is to be given.
pub(super) fn new_owner(typed: &str, all: &[CharacterRow]) -> Result<String, String> {
    if let Ok(identity) = typed.parse::<Fingerprint>() {
        return Ok(identity.to_string());
    }
    let name = TypedName::new(typed);
    let mut candidates =
        Vec::from_iter(all.iter().map(Named::from).filter(|&known| name.could_mean(known)));
    if let Some(row) = with_id(typed, all)
        && name.only_identity(&candidates)?.is_none_or(|owner| owner.to_string() != row.identity)
    {
        candidates.insert(0, row.into());
        return Err(format!(
            "{typed:?} is a character's id, and the new owner is given by name or identity; give \
             one's identity:{}",
            list_identities(&candidates)
        ));
    }
    let owner = name.only_identity(&candidates)?.map(|owner| owner.to_string());
    owner.ok_or_else(|| format!("no character is called {typed:?}; give a name or an identity"))
}

/// A line for each, which begins with a line break.
pub(super) fn list_characters(rows: &[&CharacterRow]) -> String {
    list(rows.iter().map(|row| format!("{:7}  {}  {}", row.id, row.identity, unmasked(&row.name))))
}

fn list_identities(players: &[Named]) -> String {
    let names = BTreeMap::from_iter(players.iter().map(|player| (player.identity, player.name)));
    list(names.iter().map(|(identity, name)| format!("{identity}  {}", unmasked(name))))
}

fn list(lines: impl ExactSizeIterator<Item = String>) -> String {
    let more = match lines.len().saturating_sub(MAX_LISTED) {
        0 => String::new(),
        count => format!("\nand {count} more"),
    };
    String::from_iter(lines.take(MAX_LISTED).map(|line| format!("\n{line}"))) + &more
}

fn with_id<'a>(typed: &str, all: &'a [CharacterRow]) -> Option<&'a CharacterRow> {
    let id: i64 = typed.parse().ok()?;
    all.iter().find(|row| row.id == id)
}

struct TypedName<'a> {
    typed: &'a str,
    likeness: Likeness,
    /// The two parts of `Ada #3fa9`, which is how a round shows a look-alike.
    tagged: Option<(Likeness, String)>,
}

impl<'a> TypedName<'a> {
    fn new(typed: &'a str) -> Self {
        let is_tag =
            |digits: &str| digits.len() >= 4 && digits.bytes().all(|b| b.is_ascii_hexdigit());
        let tagged = typed.rsplit_once('#').filter(|(_, digits)| is_tag(digits));
        let tagged = tagged.map(|(name, digits)| (Likeness::of(name), digits.to_lowercase()));
        Self { typed, likeness: Likeness::of(typed), tagged }
    }

    fn could_mean(&self, known: Named) -> bool {
        self.likeness.resembles(&Likeness::of(known.name)) || self.is_tag_of(known)
    }

    /// Whether it is their name, and does not only look like it.
    fn is_of(&self, known: Named) -> bool {
        let folded = |name| Name::new(name).map(|name| name.folded());
        folded(known.name) == folded(self.typed) || self.is_tag_of(known)
    }

    fn is_tag_of(&self, known: Named) -> bool {
        self.tagged.as_ref().is_some_and(|(untagged, digits)| {
            known.identity.starts_with(digits) && untagged.resembles(&Likeness::of(known.name))
        })
    }

    /// An error lists those who might be meant.
    fn only_identity(&self, namesakes: &[Named]) -> Result<Option<Subject>, String> {
        let typed = self.typed;
        let identities = BTreeSet::from_iter(namesakes.iter().map(|known| known.identity));
        let problem = match Vec::from_iter(identities)[..] {
            [] => return Ok(None),
            [identity] if namesakes.iter().any(|&known| self.is_of(known)) => {
                return identity.parse().map(|Target(subject)| Some(subject));
            }
            [_] => format!("nobody is called {typed:?}, but this name looks like it"),
            _ => format!("several are called {typed:?}, or look as if they were"),
        };
        Err(format!("{problem}; give one's identity:{}", list_identities(namesakes)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each name with the digit that its owner's identity repeats. Ids count from 1.
    fn stored(characters: &[(&str, &str)]) -> Vec<CharacterRow> {
        let row = |(id, (digit, name)): (i64, &(&str, &str))| CharacterRow {
            id,
            name: (*name).to_owned(),
            identity: digit.repeat(64),
            last_seen: None,
            last_address: None,
        };
        (1..).zip(characters).map(row).collect()
    }

    fn whom(typed: &str, reading: Reading) -> Whom {
        Whom { word: typed.parse().unwrap(), reading }
    }

    fn target(typed: &str, reading: Reading, all: &[CharacterRow]) -> Result<String, String> {
        let subject = subject(&whom(typed, reading), all.iter().map(Named::from))?;
        Ok(subject.map(|subject| subject.to_string()).unwrap_or_default())
    }

    #[test]
    fn a_name_is_taken_only_when_it_can_mean_nobody_else() {
        let all = stored(&[("a", "Ada"), ("b", "\u{410}da"), ("b", "Bo"), ("b", "B0")]);
        let only = |typed, all| target(typed, Reading::Either, all);
        assert_eq!(only("bo", &all), Ok("b".repeat(64)));
        assert_eq!(only("Ada #BBBB", &all), Ok("b".repeat(64)));
        assert_eq!(only("Ada #cccc", &all), Ok(String::new()));
        assert!(only("Ada", &all).unwrap_err().contains("several are called"));
        assert!(only("Ada", &all[1..]).unwrap_err().contains("bbbb  \u{410}da  (<U+0410>da)"));
        let with_impostor = stored(&[("a", "Ada"), ("c", "Ada #aaaa")]);
        assert!(only("Ada #aaaa", &with_impostor).is_err());
    }

    #[test]
    fn a_name_that_reads_as_an_address_is_refused_with_the_way_to_say_each() {
        for name in ["0.0.0.0/0", "192.0.2.1", "::/0", "[::1]"] {
            let all = stored(&[("a", name)]);
            let refusal = target(name, Reading::Either, &all).unwrap_err();
            assert!(refusal.contains("--by-address") && refusal.contains("--by-name"), "{refusal}");
            assert_eq!(target(name, Reading::Name, &all), Ok("a".repeat(64)));
            assert_eq!(target(name, Reading::Literal, &all), target(name, Reading::Either, &[]));
        }
        let all = stored(&[("a", "10.0.0.0/99")]);
        assert_eq!(target("10.0.0.0/99", Reading::Either, &all), Ok("a".repeat(64)));
    }

    #[test]
    fn no_name_can_stand_in_the_way_of_an_identity() {
        let all = stored(&[("a", &"\u{FB00}".repeat(32))]);
        assert_eq!(target(&"f".repeat(64), Reading::Either, &all), Ok("f".repeat(64)));
    }

    #[test]
    fn a_name_that_reads_as_an_id_is_refused_with_the_way_to_say_each() {
        let all = stored(&[("a", "Ada"), ("b", "001"), ("c", "3"), ("d", "+2"), ("e", "99")]);
        let id = |typed, reading| character(&whom(typed, reading), &all).map(|row| row.id);
        for typed in ["001", "+2"] {
            let refusal = id(typed, Reading::Either).unwrap_err();
            assert!(refusal.contains("--by-id") && refusal.contains("--by-name"), "{refusal}");
        }
        assert_eq!([id("001", Reading::Literal), id("001", Reading::Name)], [Ok(1), Ok(2)]);
        assert_eq!(["1", "3", "99"].map(|typed| id(typed, Reading::Either)), [Ok(1), Ok(3), Ok(5)]);
        assert!(id("004", Reading::Either).unwrap_err().contains("write 4"));
        assert!(id("Ada", Reading::Literal).is_err() && id("4", Reading::Name).is_err());
    }

    #[test]
    fn a_character_is_not_given_to_somebody_whose_name_is_another_s_id() {
        let all = stored(&[("a", "Ada"), ("b", "1"), ("c", "3")]);
        let refusal = new_owner("1", &all).unwrap_err();
        assert!(refusal.contains(&"a".repeat(64)) && refusal.contains(&"b".repeat(64)));
        assert_eq!(new_owner("3", &all), Ok("c".repeat(64)));
        assert_eq!(new_owner("ada", &all), Ok("a".repeat(64)));
    }

    #[test]
    fn an_honest_name_is_shown_as_it_is() {
        for name in ["Ada", "Zoë", "Ждан", "火花", "🦊"] {
            assert_eq!(unmasked(name), name);
        }
    }
}
