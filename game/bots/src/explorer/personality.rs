//! The traits that make one Extraction bot play differently from another.

use gloam_rules::SeededRng;
use rand::RngExt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Personality {
    /// The bot hunts monsters up to this many levels above its own team.
    pub(super) max_level_gap: i8,
    /// The bot starts no fight once its team has less than this share of its health.
    pub(super) caution_pct: u8,
    /// The share of the zone's closing time for which the bot stays, while its team is healthy.
    pub(super) lingering_pct: u32,
    /// Whether the bot heads for the depth that suits its team, and passes weak monsters by. The
    /// middle of a cave is small, so most of the bots that fill a room leave it to the people.
    pub(super) delves: bool,
    /// Some people never flee until they have raised something, so some bots do not either.
    pub(super) is_reckless: bool,
    pub(super) is_rival: bool,
}

impl Personality {
    /// Plays for the long run: takes fair fights, and leaves soon after the portals open.
    pub const STEADY: Self = Self {
        max_level_gap: 2,
        caution_pct: 60,
        lingering_pct: 20,
        delves: true,
        is_reckless: false,
        is_rival: false,
    };
    /// Fights only what is weaker than its team, and takes the first portal.
    pub const CAUTIOUS: Self =
        Self { max_level_gap: -3, caution_pct: 75, lingering_pct: 0, ..Self::STEADY };
    /// Goes deep, fights on while hurt, and stays late.
    pub const GREEDY: Self =
        Self { max_level_gap: 6, caution_pct: 35, lingering_pct: 70, ..Self::STEADY };
    /// Hunts full satchels, and waits near a portal.
    pub const RIVAL: Self = Self { lingering_pct: 60, is_rival: true, ..Self::STEADY };

    pub(super) fn random(rng: &mut SeededRng) -> Self {
        Self {
            max_level_gap: rng.random_range(1..=4),
            caution_pct: rng.random_range(45..=75),
            lingering_pct: rng.random_range(0..=40),
            delves: rng.random_ratio(1, 4),
            is_reckless: rng.random_ratio(1, 3),
            is_rival: false,
        }
    }
}
