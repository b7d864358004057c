//! Random actions in camp, for tests that check what becomes of them.

use gloam_rules::SeededRng;
use gloam_rules::taming::{CampAction, Content, Profile, Upgrade};
use rand::RngExt;
use rand::seq::IteratorRandom;

use crate::choices::pick;

/// Draws an action that names things which exist. The rules may still refuse it.
pub fn random_camp_action(profile: &Profile, content: &Content, rng: &mut SeededRng) -> CampAction {
    draw(profile, content, rng).unwrap_or(CampAction::Heal)
}

/// Returns `None` if the profile lacks what the drawn kind of action needs.
fn draw(profile: &Profile, content: &Content, rng: &mut SeededRng) -> Option<CampAction> {
    let own = profile.monsters().choose(rng)?;
    let monster = own.id;
    let other = profile.monsters().choose(rng)?.id;
    let chain = profile.chains.iter().choose(rng)?.id;
    let stashed = profile.stash.kinds().choose(rng).cloned();
    Some(match rng.random_range(0..18) {
        0 => CampAction::Rename { monster, name: rng.random::<u8>().to_string() },
        1 => CampAction::Buy { kind: pick(&content.chains, rng).key },
        2 => CampAction::Improve { upgrade: pick(&Upgrade::ALL, rng) },
        3 => CampAction::Craft { chain },
        4 => CampAction::Discard { chain },
        5 => CampAction::Exchange { first: monster, second: other },
        6 => CampAction::Release { monsters: vec![monster] },
        7 => CampAction::Bond { keeper: monster, duplicate: other },
        8 => CampAction::BuyItem { item: content.items.iter().choose(rng)?.key.clone() },
        9 => CampAction::Pack { item: stashed? },
        10 => CampAction::Unpack { item: profile.bag.iter().choose(rng)?.clone() },
        11 => CampAction::GiveCharm { monster, charm: stashed.filter(|_| rng.random()) },
        12 => {
            let (form, _) = content.evolutions_of(&own.species).choose(rng)?;
            CampAction::Evolve { monster, into: form.key.clone() }
        }
        13 => {
            let mut moves = own.moves(content).clone();
            moves.rotate_left(1);
            CampAction::SetMoves { monster, moves }
        }
        14 => {
            let milestone = content.milestones.iter().take(2).choose(rng)?.key.clone();
            CampAction::ClaimMilestone { milestone }
        }
        15 => {
            let contract = content.contracts.iter().take(6).choose(rng)?.key.clone();
            CampAction::PassContract { contract }
        }
        16 => {
            let cosmetic = profile.earned_cosmetics(content).choose(rng)?;
            CampAction::Wear { slot: cosmetic.look.slot(), cosmetic: Some(cosmetic.key.clone()) }
        }
        _ => {
            let species = content.first_choices().choose(rng)?.key.clone();
            CampAction::ChooseFirst { species, name: String::new() }
        }
    })
}
