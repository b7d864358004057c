//! Tests of locked monsters, and of the vault's order.

use super::*;

fn ids(monsters: &[Monster]) -> Vec<u32> {
    monsters.iter().map(|monster| monster.id.0).collect()
}

#[test]
fn a_lost_team_is_refilled_past_the_locked_and_starters_make_up_the_rest() {
    let setup = TestRules::plain();
    let mut profile = setup.profile(4, 3, "iron");
    profile.vault[0].is_locked = true;
    let expedition = Expedition::begin(&profile, setup.rules());
    let report = end_run(&mut profile, &expedition, RunEnd::Wipe, setup.rules(), &mut seeded(1));
    assert_eq!(
        [&report.from_vault, &report.starters, &profile.vault].map(|monsters| ids(monsters)),
        [vec![7, 8], vec![9, 10], vec![6]]
    );
    assert_eq!(ids(&profile.team), [7, 8, 9, 10]);
}

#[test]
fn several_are_released_together_or_not_at_all() {
    let setup = TestRules::plain();
    let lock = CampAction::Lock { monster: MonsterId(3), is_locked: true };
    let profile = lock.apply(&setup.profile(1, 3, "iron"), setup.rules()).unwrap();
    let release = |ids: &[u32]| {
        let monsters = ids.iter().copied().map(MonsterId).collect();
        CampAction::Release { monsters }.apply(&profile, setup.rules())
    };
    assert_eq!(ids(&release(&[4, 5]).unwrap().vault), [3]);
    assert_eq!(release(&[4, 3]), Err(CampRefusal::Locked));
    assert_eq!(ids(&release(&[2]).unwrap().team), [4], "a locked one is not drafted");
    assert_eq!(release(&[4, 5, 2]), Err(CampRefusal::LastOfTeam));
}

#[test]
fn the_vault_sorts_by_level_rarity_element_and_name() {
    let setup = TestRules::built_in();
    let mut profile = Profile::default();
    let kept = [(1, "wickmoth", 9), (2, "pyrewyrm", 2), (3, "clinkcrab", 5)];
    profile.vault =
        kept.map(|(id, species, level)| Monster::new(MonsterId(id), species.into(), level)).into();
    let sorted =
        |order| ids(&CampAction::SortVault(order).apply(&profile, setup.rules()).unwrap().vault);
    let orders = [VaultOrder::Level, VaultOrder::Rarity, VaultOrder::Element, VaultOrder::Name];
    assert_eq!(orders.map(sorted), [[1, 3, 2], [2, 3, 1], [3, 2, 1], [3, 2, 1]]);
}
