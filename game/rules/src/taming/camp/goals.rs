//! The actions in camp that concern contracts, the bestiary's rewards and the tamer's outfit.

use crate::taming::{CampRefusal, CosmeticSlot, Key, Profile, Rules};

impl Profile {
    /// Sends a contract to the back of the line, so that the next one is offered.
    pub(super) fn pass_contract(&mut self, key: &Key, rules: Rules) -> Result<(), CampRefusal> {
        if !self.journal.offered_contracts(rules).iter().any(|offered| offered.key == *key) {
            return Err(CampRefusal::NotOffered);
        }
        let record = self.journal.contracts.entry(key.clone()).or_default();
        record.times_passed = record.times_passed.saturating_add(1);
        Ok(())
    }

    pub(super) fn claim_milestone(&mut self, key: &Key, rules: Rules) -> Result<(), CampRefusal> {
        let milestone = self.unclaimed_milestones(rules.content).find(|due| due.key == *key);
        let milestone = milestone.ok_or(CampRefusal::NotEarned)?;
        self.journal.milestones.insert(key.clone());
        self.receive(&milestone.reward);
        Ok(())
    }

    pub(super) fn wear(
        &mut self,
        slot: CosmeticSlot,
        cosmetic: Option<&Key>,
        rules: Rules,
    ) -> Result<(), CampRefusal> {
        if let Some(key) = cosmetic {
            let mut earned = self.earned_cosmetics(rules.content);
            if !earned.any(|earned| earned.key == *key && earned.look.slot() == slot) {
                return Err(CampRefusal::NotEarned);
            }
        }
        self.outfit.wear(slot, cosmetic.cloned());
        Ok(())
    }
}
