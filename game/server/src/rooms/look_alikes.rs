//! Tells apart the people in a room whose names look alike.

use gloam_netcode::transport::Identity;
use gloam_protocol::Roster;
use gloam_rules::taming::Likeness;

const FEWEST_DIGITS: usize = 4;

/// Appends the first digits of a player's identity to each name that looks like another, as in `Ada
/// #3fa9`. The host sees the same digits in `admin players`. `owners` is in seat order.
pub(super) fn tag(roster: &mut Roster, owners: impl Iterator<Item = Option<Identity>>) {
    let seats = roster.iter_mut().map(Option::as_mut);
    let people = seats.zip(owners).filter_map(|(player, owner)| player.zip(owner));
    let (players, owners): (Vec<_>, Vec<_>) = people.filter(|(player, _)| !player.is_bot).unzip();
    let people = Vec::from_iter(players.iter().map(|player| player.name.as_str()).zip(owners));
    let labels = labels(&people);
    for (player, label) in players.into_iter().zip(labels) {
        player.name = label;
    }
}

/// Returns each person's name, with a tag if it needs one. A name can imitate a tag, and a key can
/// be chosen to share a few digits with another, so tags grow until no two labels look alike.
fn labels(people: &[(&str, Identity)]) -> Vec<String> {
    let mut labels = Vec::from_iter(people.iter().map(|(name, _)| (*name).to_owned()));
    for digits in (FEWEST_DIGITS..=4 * FEWEST_DIGITS).step_by(FEWEST_DIGITS) {
        let looks = Vec::from_iter(labels.iter().map(|label| Likeness::of(label)));
        let mut is_settled = true;
        for ((label, look), (name, owner)) in labels.iter_mut().zip(&looks).zip(people) {
            if looks.iter().filter(|other| other.resembles(look)).count() > 1 {
                let tag = owner.0[..digits / 2].iter().map(|byte| format!("{byte:02x}"));
                *label = format!("{name} #{}", String::from_iter(tag));
                is_settled = false;
            }
        }
        if is_settled {
            break;
        }
    }
    labels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_a_name_nor_a_key_can_imitate_a_tag() {
        let mut near = Identity([1; 32]);
        near.0[2] = 9;
        let [one, two, three] = [1, 2, 3].map(|byte| Identity([byte; 32]));
        assert_eq!(labels(&[("Ada", one), ("Ada", near)]), ["Ada #01010101", "Ada #01010901"]);
        assert_eq!(
            labels(&[("Ada", one), ("ada", two), ("Ada #0101", three)]),
            ["Ada #01010101", "ada #0202", "Ada #0101 #03030303"]
        );
    }
}
