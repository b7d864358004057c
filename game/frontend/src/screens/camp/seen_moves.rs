//! Which of each monster's moves are still news to the player.

use std::collections::BTreeMap;

use gloam_rules::taming::{Content, Key, Monster, MonsterId, Profile};

/// This is not saved. When a character is opened, a monster whose moves were never chosen has all
/// its spare moves as news, and any other has none.
#[derive(Default)]
pub struct SeenMoves(BTreeMap<MonsterId, Vec<Key>>);

impl SeenMoves {
    /// Notes the moves of monsters that are in camp for the first time.
    pub(super) fn meet(&mut self, profile: &Profile, content: &Content) {
        for monster in profile.monsters() {
            if monster.chosen_moves.is_some() && !self.0.contains_key(&monster.id) {
                self.see(monster, content);
            }
        }
    }

    pub(super) fn see(&mut self, monster: &Monster, content: &Content) {
        self.0.insert(monster.id, monster.known_moves(content).into_iter().cloned().collect());
    }

    pub(super) fn new_moves(&self, monster: &Monster, content: &Content) -> Vec<Key> {
        let seen = self.0.get(&monster.id).map_or(&[][..], Vec::as_slice);
        let in_use = monster.moves(content);
        let known = monster.known_moves(content).into_iter();
        known.filter(|key| !seen.contains(key) && !in_use.contains(key)).cloned().collect()
    }
}
