//! The character of the cave that a queue's next room will have.

use gloam_rules::seeded;
use gloam_rules::taming::{CaveId, Key};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::Config;

/// Once it is announced, the character stays while anyone waits for it, unless a reload rules it
/// out.
pub(super) struct NextCave {
    /// A cipher, so that the announcements reveal nothing of the server's seed.
    seeds: StdRng,
    /// The seed changes only when a room opens, so leaving the queue and joining it again draws no
    /// other character.
    seed: u64,
    announced: Option<Announced>,
}

struct Announced {
    id: CaveId,
    /// A reload can change a character's id, but not its key.
    key: Key,
}

impl NextCave {
    pub fn new(config: &Config) -> Self {
        let mut seeds = StdRng::seed_from_u64(config.seed.rotate_left(2));
        Self { seed: seeds.random(), seeds, announced: None }
    }

    pub fn id(&self) -> Option<CaveId> {
        self.announced.as_ref().map(|announced| announced.id)
    }

    /// Draws a character, unless one has been announced.
    pub fn announce(&mut self, config: &Config, is_for_newcomer: impl FnOnce() -> bool) {
        if self.announced.is_none() {
            let Config { content, tuning, .. } = config;
            let id = content.roll_cave(tuning, is_for_newcomer(), &mut seeded(self.seed));
            self.announced = id.map(|id| Announced { id, key: content.cave(Some(id)).key.clone() });
        }
    }

    pub fn withdraw(&mut self) {
        self.announced = None;
    }

    /// Moves on to the cave of the room after this one.
    pub fn advance(&mut self) {
        self.seed = self.seeds.random();
        self.announced = None;
    }

    /// Follows the announced character into new settings. Returns false if they rule it out.
    pub fn reload(&mut self, config: &Config) -> bool {
        let Some(Announced { key, .. }) = self.announced.take() else { return true };
        let kept = config.content.allowed_caves(&config.tuning).find(|(_, cave)| cave.key == key);
        self.announced = kept.map(|(id, _)| Announced { id, key });
        self.announced.is_some()
    }
}
