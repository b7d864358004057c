//! What sets one cave apart from the next, such as fog or a flood.

use serde::{Deserialize, Serialize};

use super::{Element, Key};
use crate::tuning::{LandmarkTuning, Tuning};

/// An index into the content's caves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaveId(pub u8);

/// The effects can be combined, and the look and sound follow from them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaveCharacter {
    pub key: Key,
    pub name: String,
    /// Tells a player in the queue what will be different.
    pub description: String,
    /// How often the character is drawn, compared with the others.
    pub weight: u16,
    /// Scales how far players see, and from how far monsters give chase.
    #[serde(default = "unchanged_pct")]
    pub sight_pct: u8,
    /// The share of the ground that has turned to shallows.
    #[serde(default)]
    pub flooded_pct: u8,
    pub bloom: Option<Bloom>,
    /// Guardians chase a player who comes this close to their post.
    #[serde(default)]
    pub guardian_roam_px: u16,
    #[serde(default = "unchanged_pct")]
    pub chest_gold_pct: u16,
    /// Scales the gold and essence of hoards.
    #[serde(default = "unchanged_pct")]
    pub hoard_pct: u16,
    #[serde(default)]
    pub extra_springs: u8,
    #[serde(default)]
    pub extra_hoards: u8,
    /// Each ring of landmarks lies deeper than usual by a random amount up to this.
    #[serde(default)]
    pub landmark_drift_pct: u8,
}

/// A glut of the monsters of one element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bloom {
    pub element: Element,
    /// The share of the wild monsters that are drawn from the element, whatever their biome.
    pub share_pct: u8,
}

fn unchanged_pct<T: From<u8>>() -> T {
    100.into()
}

/// The character of a cave that was given none, as in a replay from before caves had characters.
pub(super) static NO_CHARACTER: CaveCharacter = CaveCharacter {
    key: Key(String::new()),
    name: String::new(),
    description: String::new(),
    weight: 0,
    sight_pct: 100,
    flooded_pct: 0,
    bloom: None,
    guardian_roam_px: 0,
    chest_gold_pct: 100,
    hoard_pct: 100,
    extra_springs: 0,
    extra_hoards: 0,
    landmark_drift_pct: 0,
};

impl CaveCharacter {
    /// Whether the character changes nothing that a new player would have to learn.
    pub fn is_plain(&self) -> bool {
        self.sight_pct == 100
            && self.flooded_pct == 0
            && self.bloom.is_none()
            && self.guardian_roam_px == 0
    }

    /// Whether a host means this character by `key`, in whichever case they typed it.
    pub fn is_called(&self, key: &str) -> bool {
        self.key.as_str().eq_ignore_ascii_case(key.trim())
    }

    /// Scales a distance at which something is seen in a clear cave.
    pub fn sight_px(&self, clear_px: i32) -> i32 {
        clear_px * i32::from(self.sight_pct) / 100
    }

    /// The numbers of a round in this cave. None that a client predicts with is changed.
    pub(crate) fn applied_to(&self, tuning: &Tuning) -> Tuning {
        let scale = |amount: &mut u16, pct: u16| {
            *amount = u16::try_from(u32::from(*amount) * u32::from(pct) / 100).unwrap_or(u16::MAX);
        };
        // A host who has turned a kind of landmark off gets none of it.
        let add = |count: &mut u8, extra: u8| {
            if *count > 0 {
                *count = count.saturating_add(extra).min(LandmarkTuning::MAX_OF_A_KIND);
            }
        };
        let mut tuning = tuning.clone();
        tuning.view.radius_px = self.sight_px(tuning.view.radius_px);
        tuning.wild.chase_px = self.sight_px(tuning.wild.chase_px);
        scale(&mut tuning.round.chest_gold, self.chest_gold_pct);
        let landmark = &mut tuning.landmark;
        scale(&mut landmark.hoard_gold, self.hoard_pct);
        scale(&mut landmark.hoard_gold_per_level, self.hoard_pct);
        scale(&mut landmark.hoard_essence_per_level, self.hoard_pct);
        add(&mut landmark.springs, self.extra_springs);
        add(&mut landmark.hoards, self.extra_hoards);
        tuning
    }
}
