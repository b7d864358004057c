//! Tests of the actions in camp.

use super::*;

fn ids(monsters: &[Monster]) -> Vec<u32> {
    monsters.iter().map(|monster| monster.id.0).collect()
}

#[test]
fn a_new_character_has_four_different_starters_a_chain_and_no_gold() {
    let setup = TestRules::built_in();
    let profile = Profile::new(setup.rules(), &mut seeded(1));
    assert!(
        profile
            .team
            .iter()
            .all(|monster| monster.level == 1 && setup.content.species_of(&monster.species).starter)
    );
    assert_eq!((profile.team.len(), profile.bestiary.len(), profile.vault.len()), (4, 4, 0));
    assert_eq!(profile.chains, [Chain::new(ChainId(5), setup.content.basic_chain())]);
    assert_eq!(profile.purse, Purse::default());
}

#[test]
fn a_hurt_team_is_warned_a_fainted_one_is_refused_and_the_healer_is_free() {
    let setup = TestRules::plain();
    let mut profile = setup.profile(1, 1, "twine");
    let fit = profile.clone();
    profile.vault[0].wounds = 5;
    for (wounds, readiness) in [
        (0, Ok(Readiness::Fit)),
        (1, Ok(Readiness::Hurt)),
        (99, Ok(Readiness::Hurt)),
        (100, Err(CampRefusal::NoneCanFight)),
    ] {
        profile.team[0].wounds = wounds;
        assert_eq!(profile.readiness(setup.rules()), readiness);
        assert_eq!(Expedition::begin(&profile, setup.rules()).team[0].hp(), 100 - wounds);
    }
    assert_eq!(CampAction::Heal.apply(&profile, setup.rules()), Ok(fit));
}

#[test]
fn the_shop_takes_the_exact_price_and_sells_only_what_it_stocks() {
    let mut setup = TestRules::built_in();
    setup.tuning.taming.camp.max_chains = 2;
    let buy = |kind: &str, profile: &Profile| {
        CampAction::Buy { kind: kind.into() }.apply(profile, setup.rules())
    };
    let mut profile = setup.profile(1, 0, "twine");
    profile.purse.gold = 69;
    assert_eq!(buy("copper", &profile), Err(CampRefusal::NotEnoughGold { missing: 1 }));
    profile.purse.gold = 70;
    for kind in ["oath", "no-such-chain"] {
        assert_eq!(buy(kind, &profile), Err(CampRefusal::NotForSale));
    }
    let bought = buy("copper", &profile).unwrap();
    assert_eq!((bought.purse.gold, bought.chains[1].charges), (0, 2));
    assert_eq!(buy("twine", &bought), Err(CampRefusal::TooManyChains));

    let discard =
        |chain, profile: &Profile| CampAction::Discard { chain }.apply(profile, setup.rules());
    let lighter = discard(CHAIN, &bought).unwrap();
    assert_eq!(discard(lighter.chains[0].id, &lighter), Err(CampRefusal::LastChain));
}

#[test]
fn crafting_lifts_a_chain_tier_by_tier() {
    let setup = TestRules::built_in();
    let craft =
        |profile: &Profile| CampAction::Craft { chain: CHAIN }.apply(profile, setup.rules());
    let mut profile = setup.profile(1, 0, "twine");
    profile.journal.badges.extend(CONTENT.guardians.iter().map(|guardian| guardian.key.clone()));
    for (price, kind) in [(40, "copper"), (80, "iron"), (120, "silver"), (160, "starmetal")] {
        assert_eq!(craft(&profile), Err(CampRefusal::NotEnoughEssence { missing: price }));
        profile.purse.essence = price;
        profile = craft(&profile).unwrap();
        assert_eq!(profile.chains, [Chain::new(CHAIN, setup.content.chain_of(&kind.into()))]);
    }
    assert_eq!(craft(&profile), Err(CampRefusal::NotCraftable));
    assert_eq!(craft(&setup.profile(1, 0, "homing")), Err(CampRefusal::NotCraftable));
}

#[test]
fn each_upgrade_has_five_levels() {
    let setup = TestRules::built_in();
    let mut profile = setup.profile(1, 0, "twine");
    profile.purse.gold = 3 * 15 * 4000;
    for upgrade in Upgrade::ALL {
        let improve =
            |profile: &Profile| CampAction::Improve { upgrade }.apply(profile, setup.rules());
        for _ in 0..5 {
            profile = improve(&profile).unwrap();
        }
        assert_eq!(improve(&profile), Err(CampRefusal::FullyUpgraded));
    }
    assert_eq!(profile.purse.gold, 0);
    assert_eq!(Expedition::begin(&profile, setup.rules()).sense_px, 300);
}

#[test]
fn the_team_holds_four_and_the_vault_a_hundred() {
    let setup = TestRules::built_in();
    let relocate = |id, to, place, team, vault| {
        let action = CampAction::Move { monster: MonsterId(id), to, place };
        action.apply(&setup.profile(team, vault, "twine"), setup.rules())
    };
    assert_eq!(ids(&relocate(5, Shelter::Team, 1, 3, 1).unwrap().team), [2, 5, 3, 4]);
    assert_eq!(relocate(6, Shelter::Team, 0, 4, 1), Err(CampRefusal::TeamFull));
    assert_eq!(relocate(2, Shelter::Vault, 0, 4, 99).unwrap().vault.len(), 100);
    assert_eq!(relocate(2, Shelter::Vault, 0, 4, 100), Err(CampRefusal::VaultFull));
    assert_eq!(relocate(2, Shelter::Vault, 0, 1, 1), Err(CampRefusal::LastOfTeam));
    assert_eq!(ids(&relocate(2, Shelter::Team, u16::MAX, 4, 100).unwrap().team), [3, 4, 5, 2]);

    let exchange = CampAction::Exchange { first: MonsterId(3), second: MonsterId(6) };
    let full = exchange.apply(&setup.profile(4, 100, "twine"), setup.rules()).unwrap();
    assert_eq!((ids(&full.team), full.vault[0].id), (vec![2, 6, 4, 5], MonsterId(3)));
}

#[test]
fn all_but_the_last_monster_can_be_released() {
    let setup = TestRules::built_in();
    let release = |id, profile: &Profile| {
        CampAction::Release { monsters: vec![MonsterId(id)] }.apply(profile, setup.rules())
    };
    let one_left = release(2, &setup.profile(1, 1, "twine")).unwrap();
    assert_eq!(ids(&one_left.team), [3]);
    assert_eq!(release(2, &one_left), Err(CampRefusal::NoSuchMonster));
    assert_eq!(release(3, &one_left), Err(CampRefusal::LastMonster));
}

#[test]
fn a_nickname_is_checked_and_can_be_taken_off() {
    let setup = TestRules::built_in();
    let rename = |name: &str, profile: &Profile| {
        CampAction::Rename { monster: MonsterId(2), name: name.into() }
            .apply(profile, setup.rules())
    };
    let named = rename(" Биск ", &setup.profile(1, 0, "twine")).unwrap();
    assert_eq!(named.team[0].name(&setup.content), "Биск");
    assert_eq!(rename("a\nb", &named), Err(NameError::Control(10).into()));
    assert_eq!(rename(" ", &named).unwrap().team[0].name(&setup.content), "Pebblepup");
}
