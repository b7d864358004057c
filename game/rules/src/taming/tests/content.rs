//! Tests of the built-in content, and of the errors in faulty content.

use std::collections::HashSet;

use super::*;
use crate::Biome;

#[test]
fn species_cover_every_element_rarity_and_biome() {
    for rarity in 1..=Species::MAX_RARITY {
        let peers =
            || CONTENT.species.iter().filter(move |kind| kind.rarity == rarity && kind.is_wild());
        for element in Element::ALL {
            assert!(peers().any(|peer| peer.element == element), "{element:?} at rarity {rarity}");
        }
        for biome in Biome::ALL {
            assert!(
                peers().any(|peer| peer.biomes.contains(&biome)),
                "{biome:?} at rarity {rarity}"
            );
        }
    }
}

#[test]
fn no_two_species_are_built_from_the_same_parts() {
    let parts = |Genes { body, limbs, crest, tail, wings, maturity, .. }| {
        (body, limbs, crest, tail, wings, maturity)
    };
    let outlines: HashSet<_> = CONTENT.species.iter().map(|species| parts(species.genes)).collect();
    assert_eq!(outlines.len(), CONTENT.species.len());
}

#[test]
fn curves_agree_with_floating_point() {
    for (a, b) in [1, 107, 250, 4999].into_iter().flat_map(|a| (0..=200).map(move |b| (a, b))) {
        for level in [1, 2, 7, 16, 20, 32, 81, 100] {
            let exact = 9.0 + f64::from(a) / 100.0 * f64::from(level).powf(f64::from(b) / 100.0);
            let curve = Curve { base: 9, a: Hundredths(a), b: Hundredths(b) };
            assert_eq!(curve.at(level), (exact + 1e-9) as u16, "{curve:?} at {level}");
        }
    }
}

#[test]
fn the_xp_curve_agrees_with_floating_point_and_ends() {
    let rewards = RewardTuning::default();
    for level in 1..rewards.max_level {
        let exact = 100.0 * 1.12f64.powi(i32::from(level) - 1) + 135.0 * f64::from(level - 1);
        assert_eq!(rewards.xp_for_next_level(level), Some(exact.round() as u32));
    }
    let mut monster = Monster::new(MonsterId(1), OURS.into(), 1);
    for (xp, level, left) in [(99, 1, 99), (1, 2, 0), (247 + 395 + 5, 4, 5), (u32::MAX, 50, 0)] {
        monster.gain_xp(xp, &rewards, &CONTENT);
        assert_eq!((monster.level, monster.xp), (level, left));
    }
}

#[test]
fn chests_follow_the_weights() {
    let roll = |seed| CONTENT.roll_chest(1..=5, &mut seeded(seed));
    for (tier, pct) in [(1, 40), (2, 28), (3, 16), (4, 8), (5, 4)] {
        assert_frequency(pct, |seed| Some(roll(seed)) == CONTENT.chain_of_tier(tier));
    }
    assert_frequency(4, |seed| roll(seed).special.is_some());
}

/// The error after the first `from` in one of the files has become `to`.
fn error_after(from: &str, to: &str) -> String {
    let ContentFiles { species, moves, chains, .. } = ContentFiles::BUILT_IN;
    let [species, moves, chains] = &[species, moves, chains].map(|text| text.replacen(from, to, 1));
    Content::parse(ContentFiles { species, moves, chains, ..ContentFiles::BUILT_IN })
        .unwrap_err()
        .to_string()
}

#[test]
fn an_error_names_the_file_the_line_and_the_cause() {
    for (from, to, expected) in [
        (
            "rarity = 1",
            "rarity = 6",
            r#"species.toml, line 9: "cindermouse": rarity must be from 1 to 5, not 6"#,
        ),
        (
            r#"["coal-bite""#,
            r#"["spit""#,
            r#"species.toml, line 14: "cindermouse": no move has the key "spit""#,
        ),
        (
            r#"key = "sootchick""#,
            r#"key = "dripfin""#,
            r#"species.toml, line 86: "dripfin": this key is used twice"#,
        ),
        (
            "Sleeps in",
            r"Sleeps\nin",
            r#"species.toml, line 7: "cindermouse": lore must be one line"#,
        ),
        ("lore =", "lure =", "species.toml, line 7: unknown field `lure`"),
        (
            "b = 0.9 }",
            "b = 0.955 }",
            "species.toml, line 22: expected a number from 0 to 655 with at most two",
        ),
        ("energy = 0", "energy = 1", r#"moves.toml, line 12: "flail": last_resort must have"#),
        ("tier = 1", "tier = 2", "chains.toml: one chain must have tier = 1"),
        (
            "charges = 1",
            "charges = 0",
            r#"chains.toml, line 13: "twine": charges must be from 1 to 99, not 0"#,
        ),
    ] {
        let error = error_after(from, to);
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn files_saved_on_windows_read_the_same() {
    let ContentFiles { species, moves, chains, .. } = ContentFiles::BUILT_IN;
    let resave = |text: &str| format!("\u{FEFF}{}", text.lines().collect::<Vec<_>>().join("\r\n"));
    let [species, moves, chains] = &[species, moves, chains].map(resave);
    assert_eq!(
        Content::parse(ContentFiles { species, moves, chains, ..ContentFiles::BUILT_IN }).as_ref(),
        Ok(&*CONTENT)
    );
}

#[test]
fn a_monster_and_a_chain_outlast_the_removal_of_their_content() {
    let mut setup = TestRules::built_in();
    let before = setup.profile(1, 1, "silver");
    setup.content.species.retain(|species| species.key.0 != OURS);
    setup.content.chains.retain(|kind| kind.key.0 != "silver");
    let rules = setup.rules();
    assert_eq!(before.team[0].name(rules.content), "Veiled One");
    assert_eq!(before.chains[0].crafting(rules), None);

    let mut test_fight =
        setup.fight(Expedition::begin(&before, rules), &[setup.wild(THEIRS, 0)], 1);
    test_fight.play(ATTACK);
    let mut after = before.clone();
    end_run(&mut after, test_fight.expedition(), RunEnd::Extracted, rules, &mut seeded(1));
    after.team[0].history.runs_survived -= 1;
    assert_eq!((after.team, after.vault, after.chains), (before.team, before.vault, before.chains));
}

#[test]
fn every_species_meets_the_balance_targets() {
    let report = balance::simulate(TestRules::built_in().rules(), 400, 7);
    assert!(report.0.iter().all(balance::SpeciesTally::meets_targets), "{report}");
}

#[test]
fn the_balance_report_catches_a_species_that_is_too_strong() {
    let mut setup = TestRules::built_in();
    setup.content.species.retain(|species| species.rarity == 2);
    setup.species("kilnback").stats.strength =
        Curve { base: 38, a: Hundredths(211), b: Hundredths(100) };
    let kilnback = &balance::simulate(setup.rules(), 120, 7).0[0];
    assert!(kilnback.wins * 100 > kilnback.fights * 65 && !kilnback.meets_targets());
}
