//! Finds the target or the character that the host means by what they typed.
//!
//! A player can choose any name, even one that reads as an id or an address, or that looks like
//! somebody else's name. So text that could mean two things is refused, with advice on how to say
//! each of them. Every error here is a sentence for the host.

use std::collections::{BTreeMap, BTreeSet};

use gloam_quic::Fingerprint;
use gloam_rules::taming::{Likeness, Name};
use gloam_server::Subject;
use gloam_store::{CharacterRow, Target, unambiguous_name};

use super::command::{Interpretation, Selector};

/// The most players or characters that one message lists.
pub(super) const MAX_LISTED: usize = 20;

/// A character's name, and the identity that has it.
#[derive(Clone, Copy)]
pub(super) struct PlayerName<'a> {
    pub identity: &'a str,
    pub name: &'a str,
}

impl<'a> From<&'a CharacterRow> for PlayerName<'a> {
    fn from(row: &'a CharacterRow) -> Self {
        Self { identity: &row.identity, name: &row.name }
    }
}

/// Resolves `selector` to an identity, an address or a network. Returns `None` if it is a name that
/// nobody in `known` has.
pub(super) fn subject<'a>(
    selector: &Selector,
    known: impl IntoIterator<Item = PlayerName<'a>>,
) -> Result<Option<Subject>, String> {
    let typed = selector.text.as_str();
    let literal = typed.parse().map(|Target(subject)| subject);
    let is_literal = match selector.interpretation {
        Interpretation::Literal => true,
        // No name is as long as an identity, so an identity is never ambiguous.
        Interpretation::Either => matches!(literal, Ok(Subject::Identity(_))),
        Interpretation::Name => false,
    };
    if is_literal {
        return literal.map(Some).map_err(|advice| format!("{typed:?} is no address; {advice}"));
    }
    let name = TypedName::new(typed);
    let namesakes = Vec::from_iter(known.into_iter().filter(|&known| name.could_mean(known)));
    if selector.interpretation == Interpretation::Name {
        return name.only_identity(&namesakes);
    }
    let is_like_a_network =
        typed.split_once('/').is_some_and(|(first, _)| first.parse::<Target>().is_ok());
    match literal {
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

/// Resolves `selector` to one of `all`, by its id or by its name.
pub(super) fn character<'a>(
    selector: &Selector,
    all: &'a [CharacterRow],
) -> Result<&'a CharacterRow, String> {
    let typed = selector.text.as_str();
    let interpretation = selector.interpretation;
    let name = TypedName::new(typed);
    let mut namesakes = Vec::new();
    if interpretation != Interpretation::Literal {
        namesakes.extend(all.iter().filter(|&row| name.could_mean(row.into())));
    }

    if interpretation != Interpretation::Name
        && let Some(row) = with_id(typed, all)
    {
        if namesakes.iter().any(|namesake| namesake.id != row.id) {
            return Err(format!(
                "{typed:?} is an id, and also a name. Add --by-id for this character:{}\n\
                 Add --by-name, or give the id, for:{}",
                list_characters(&[row]),
                list_characters(&namesakes)
            ));
        }
        // An id must be written plainly. Otherwise, deleting the character called `007` twice would
        // delete character 7 the second time.
        let is_plain_id = typed == row.id.to_string();
        if interpretation == Interpretation::Either && namesakes.is_empty() && !is_plain_id {
            return Err(format!(
                "no character is called {typed:?}; for this one write {}:{}",
                row.id,
                list_characters(&[row])
            ));
        }
        return Ok(row);
    }

    match namesakes[..] {
        [] => {
            let wanted = match interpretation {
                Interpretation::Either => format!("is called {typed:?} or has that id"),
                Interpretation::Name => format!("is called {typed:?}"),
                Interpretation::Literal => format!("has the id {typed:?}"),
            };
            Err(format!("no character {wanted}; `admin characters` lists them"))
        }
        [only] if name.is_name_of(only.into()) => Ok(only),
        _ => Err(format!(
            "these are called {typed:?}, or look as if they were; give one's id:{}",
            list_characters(&namesakes)
        )),
    }
}

/// If the host typed the name of one of `identity`'s characters, returns that name as it is stored.
pub(super) fn stored_spelling<'a>(
    selector: &Selector,
    identity: &str,
    known: impl IntoIterator<Item = PlayerName<'a>>,
) -> Option<&'a str> {
    let name = TypedName::new(selector.text.as_str());
    let mut own = known.into_iter().filter(|known| known.identity == identity);
    own.find(|&known| name.is_name_of(known)).map(|known| known.name)
}

/// Resolves the recipient of a transfer, who is given by identity or by the name of one of their
/// characters. The id of somebody else's character is refused, since the host may have meant its
/// owner.
pub(super) fn new_owner(typed: &str, all: &[CharacterRow]) -> Result<String, String> {
    if let Ok(identity) = typed.parse::<Fingerprint>() {
        return Ok(identity.to_string());
    }
    let name = TypedName::new(typed);
    let mut candidates =
        Vec::from_iter(all.iter().map(PlayerName::from).filter(|&known| name.could_mean(known)));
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

/// Formats the characters for appending to a message. Each line begins with a line break.
pub(super) fn list_characters(rows: &[&CharacterRow]) -> String {
    list(
        rows.iter()
            .map(|row| format!("{:7}  {}  {}", row.id, row.identity, unambiguous_name(&row.name))),
    )
}

/// Like [`list_characters`], with one line for each identity.
fn list_identities(players: &[PlayerName]) -> String {
    let names = BTreeMap::from_iter(players.iter().map(|player| (player.identity, player.name)));
    list(names.iter().map(|(identity, name)| format!("{identity}  {}", unambiguous_name(name))))
}

fn list(lines: impl ExactSizeIterator<Item = String>) -> String {
    let omitted = lines.len().saturating_sub(MAX_LISTED);
    let mut text = String::from_iter(lines.take(MAX_LISTED).map(|line| format!("\n{line}")));
    if omitted > 0 {
        text += &format!("\nand {omitted} more");
    }
    text
}

fn with_id<'a>(typed: &str, all: &'a [CharacterRow]) -> Option<&'a CharacterRow> {
    let id: i64 = typed.parse().ok()?;
    all.iter().find(|row| row.id == id)
}

/// A name as the host typed it, prepared for comparing with stored names.
struct TypedName<'a> {
    typed: &'a str,
    likeness: Likeness,
    tagged: Option<TaggedName>,
}

/// The two parts of a name such as `Ada #3fa9`. In a round where two names look alike, players see
/// such a tag, so a host may be told a name in this form.
struct TaggedName {
    likeness: Likeness,
    /// The first hex digits of the player's identity.
    identity_prefix: String,
}

impl TaggedName {
    fn parse(typed: &str) -> Option<Self> {
        let (name, digits) = typed.rsplit_once('#')?;
        let is_tag = digits.len() >= 4 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_tag
            .then(|| Self { likeness: Likeness::of(name), identity_prefix: digits.to_lowercase() })
    }
}

impl<'a> TypedName<'a> {
    fn new(typed: &'a str) -> Self {
        Self { typed, likeness: Likeness::of(typed), tagged: TaggedName::parse(typed) }
    }

    /// Whether the typed name is `known`'s, or looks like it.
    fn could_mean(&self, known: PlayerName) -> bool {
        self.likeness.resembles(&Likeness::of(known.name)) || self.is_tagged_name_of(known)
    }

    /// Whether the typed name is `known`'s in any letter case, and does not merely look like it.
    fn is_name_of(&self, known: PlayerName) -> bool {
        let folded = |name| Name::new(name).map(|name| name.folded());
        folded(known.name) == folded(self.typed) || self.is_tagged_name_of(known)
    }

    fn is_tagged_name_of(&self, known: PlayerName) -> bool {
        self.tagged.as_ref().is_some_and(|tagged| {
            known.identity.starts_with(&tagged.identity_prefix)
                && tagged.likeness.resembles(&Likeness::of(known.name))
        })
    }

    /// Returns the identity of `namesakes`, or `None` if there are none. Fails with a list of them
    /// if they belong to several identities, or if none has exactly the typed name.
    fn only_identity(&self, namesakes: &[PlayerName]) -> Result<Option<Subject>, String> {
        let typed = self.typed;
        let identities = BTreeSet::from_iter(namesakes.iter().map(|known| known.identity));
        let problem = match Vec::from_iter(identities)[..] {
            [] => return Ok(None),
            [identity] if namesakes.iter().any(|&known| self.is_name_of(known)) => {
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

    /// Makes characters with ids from 1. Each pair is a hex digit, which is repeated to form the
    /// owner's identity, and a name.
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

    fn selector(typed: &str, interpretation: Interpretation) -> Selector {
        Selector { text: typed.parse().unwrap(), interpretation }
    }

    /// The target that `typed` resolves to, or an empty string if there is none.
    fn target(
        typed: &str,
        interpretation: Interpretation,
        all: &[CharacterRow],
    ) -> Result<String, String> {
        let subject = subject(&selector(typed, interpretation), all.iter().map(PlayerName::from))?;
        Ok(subject.map(|subject| subject.to_string()).unwrap_or_default())
    }

    #[test]
    fn a_name_is_taken_only_when_it_can_mean_nobody_else() {
        let all = stored(&[("a", "Ada"), ("b", "\u{410}da"), ("b", "Bo"), ("b", "B0")]);
        let resolve = |typed, all| target(typed, Interpretation::Either, all);
        assert_eq!(resolve("bo", &all), Ok("b".repeat(64)));
        assert_eq!(resolve("Ada #BBBB", &all), Ok("b".repeat(64)));
        assert_eq!(resolve("Ada #cccc", &all), Ok(String::new()));
        assert!(resolve("Ada", &all).unwrap_err().contains("several are called"));
        assert!(resolve("Ada", &all[1..]).unwrap_err().contains("bbbb  \u{410}da  (<U+0410>da)"));
        let with_impostor = stored(&[("a", "Ada"), ("c", "Ada #aaaa")]);
        assert!(resolve("Ada #aaaa", &with_impostor).is_err());
    }

    #[test]
    fn a_name_that_reads_as_an_address_is_refused_with_the_way_to_say_each() {
        for name in ["0.0.0.0/0", "192.0.2.1", "::/0", "[::1]"] {
            let all = stored(&[("a", name)]);
            let refusal = target(name, Interpretation::Either, &all).unwrap_err();
            assert!(refusal.contains("--by-address") && refusal.contains("--by-name"), "{refusal}");
            assert_eq!(target(name, Interpretation::Name, &all), Ok("a".repeat(64)));
            assert_eq!(
                target(name, Interpretation::Literal, &all),
                target(name, Interpretation::Either, &[])
            );
        }
        let all = stored(&[("a", "10.0.0.0/99")]);
        assert_eq!(target("10.0.0.0/99", Interpretation::Either, &all), Ok("a".repeat(64)));
    }

    #[test]
    fn a_name_that_looks_like_an_identity_does_not_make_it_ambiguous() {
        let all = stored(&[("a", &"\u{FB00}".repeat(32))]);
        assert_eq!(target(&"f".repeat(64), Interpretation::Either, &all), Ok("f".repeat(64)));
    }

    #[test]
    fn a_name_that_reads_as_an_id_is_refused_with_the_way_to_say_each() {
        let all = stored(&[("a", "Ada"), ("b", "001"), ("c", "3"), ("d", "+2"), ("e", "99")]);
        let id = |typed, interpretation| {
            character(&selector(typed, interpretation), &all).map(|row| row.id)
        };
        for typed in ["001", "+2"] {
            let refusal = id(typed, Interpretation::Either).unwrap_err();
            assert!(refusal.contains("--by-id") && refusal.contains("--by-name"), "{refusal}");
        }
        assert_eq!(
            [id("001", Interpretation::Literal), id("001", Interpretation::Name)],
            [Ok(1), Ok(2)]
        );
        assert_eq!(
            ["1", "3", "99"].map(|typed| id(typed, Interpretation::Either)),
            [Ok(1), Ok(3), Ok(5)]
        );
        assert!(id("004", Interpretation::Either).unwrap_err().contains("write 4"));
        assert!(
            id("Ada", Interpretation::Literal).is_err() && id("4", Interpretation::Name).is_err()
        );
    }

    #[test]
    fn a_character_is_not_given_to_somebody_whose_name_is_another_s_id() {
        let all = stored(&[("a", "Ada"), ("b", "1"), ("c", "3")]);
        let refusal = new_owner("1", &all).unwrap_err();
        assert!(refusal.contains(&"a".repeat(64)) && refusal.contains(&"b".repeat(64)));
        assert_eq!(new_owner("3", &all), Ok("c".repeat(64)));
        assert_eq!(new_owner("ada", &all), Ok("a".repeat(64)));
    }
}
