//! Gives a forged species the moves that it learns and its other traits. The model is not asked for
//! them, since every further field makes a small model's answer slower and more often invalid.

use gloam_rules::taming::{Content, LearnedMove, Move, MoveKind, Species, Trait};
use gloam_rules::{SeededRng, seeded};
use rand::seq::IndexedRandom;

const OTHER_TRAITS: usize = 2;

/// Whether a move suits a lesson of this species.
type Suits = fn(&Move, &Species) -> bool;

/// A species learns a cheap attack of another element, a move that does no damage, a strong attack
/// of another element, and the strongest attack of its own.
const SYLLABUS: [(u8, Suits); 4] = [
    (3, |known, own| known.element != own.element && known.strikes() && known.energy <= 7),
    (9, |known, _| !known.strikes()),
    (18, |known, own| known.element != own.element && (11..=12).contains(&known.energy)),
    (32, |known, own| known.element == own.element && known.energy > 14),
];

/// Four built-in moves that the species does not know yet. Where there is a choice, each is of
/// `kind`, which is the stat that the species attacks with.
pub(super) fn lessons(species: &Species, kind: MoveKind, built_in: &Content) -> Vec<LearnedMove> {
    let mut rng = rng_of(species);
    let mut lessons = Vec::new();
    for (level, suits) in SYLLABUS {
        let is_new = |known: &&Move| !species.moves.contains(&known.key);
        let mut moves = Vec::from_iter(built_in.moves.iter().filter(is_new));
        moves.retain(|known| suits(known, species));
        if moves.iter().any(|known| known.kind == kind) {
            moves.retain(|known| known.kind == kind);
        }
        lessons.extend(
            moves.choose(&mut rng).map(|known| LearnedMove { level, known: known.key.clone() }),
        );
    }
    lessons
}

pub(super) fn other_traits(species: &Species) -> Vec<Trait> {
    let mut others = Trait::OF_SPECIES.to_vec();
    others.retain(|&other| Some(other) != species.innate);
    others.sample(&mut rng_of(species), OTHER_TRAITS).copied().collect()
}

/// The key is the seed, so one design always gives the same species.
fn rng_of(species: &Species) -> SeededRng {
    let bytes = species.key.as_str().bytes();
    seeded(bytes.fold(0, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into())))
}
