//! Checks `docs/rules.md` against the tuning table and the content.

use super::*;
use crate::tuning::Tunable;
use crate::{Biome, TICK_HZ};

const PAGE: &str = include_str!("../../../../../docs/rules.md");

/// Returns the rows that the page should have but lacks.
fn disagreements(setup: &TestRules) -> Vec<String> {
    let settings: Vec<String> = setup.tuning.tunables().iter().map(setting_cells).collect();
    let rows = [
        settings,
        biome_rows(setup),
        chain_rows(setup),
        species_rows(setup),
        learnset_rows(setup),
        move_rows(setup),
    ];
    let missing = rows.concat().into_iter().filter(|row| !PAGE.contains(row));
    missing.map(|row| format!("missing: {row}")).collect()
}

fn setting_cells(Tunable { name, value, .. }: &Tunable) -> String {
    const UNITS: [(&str, &str); 5] = [
        ("_px_per_s", " px/s"),
        ("_px", " px"),
        ("_pct", "%"),
        ("_ms", " ms"),
        ("_tiles", " tiles"),
    ];
    if name.ends_with("_ticks") {
        let seconds = (*value as f64 / f64::from(TICK_HZ) * 100.0).round() / 100.0;
        return format!("| {seconds} s | `{name}` |");
    }
    let quantity = name.trim_end_matches("_per_level");
    let unit =
        UNITS.iter().find(|(suffix, _)| quantity.ends_with(suffix)).map_or("", |&(_, unit)| unit);
    format!("| {value}{unit} | `{name}` |")
}

fn row(cells: &[&dyn ToString]) -> String {
    format!("| {} |", cells.iter().map(|cell| cell.to_string()).collect::<Vec<_>>().join(" | "))
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn biome_rows(setup: &TestRules) -> Vec<String> {
    let biomes = Biome::ALL.iter().map(|&biome| &setup.tuning.biomes[biome]);
    biomes.map(|biome| row(&[&biome.name, &format!("{}%", biome.speed_pct)])).collect()
}

fn chain_rows(setup: &TestRules) -> Vec<String> {
    let chain_row = |kind: &ChainKind| {
        let endless = kind.special == Some(Special::Endless);
        row(&[
            &kind.name,
            &kind.tier,
            &format!("{}%", kind.catch_pct),
            &kind.max_rarity,
            &format!("{} px", kind.range_px),
            &format!("{} px/s", kind.speed_px_per_s),
            &kind.charges,
            if endless { &"endless" } else { &kind.throws },
            &kind.gold.map_or("not sold".into(), |gold| gold.to_string()),
            &kind.chest_weight,
        ])
    };
    setup.content.chains.iter().map(chain_row).collect()
}

fn species_rows(setup: &TestRules) -> Vec<String> {
    let species_row = |species: &Species| {
        row(&[
            &format!("{}{}", species.name, if species.starter { " (starter)" } else { "" }),
            &species.element.name(),
            &species.rarity,
            &list(species.innate.iter().chain(&species.other_traits).map(|innate| innate.name())),
            &source_of(species, setup),
            &list(species.stats.at(1).named().map(|(_, stat)| stat)),
        ])
    };
    setup.content.species.iter().map(species_row).collect()
}

/// Where a species lives, or how it is raised.
fn source_of(species: &Species, setup: &TestRules) -> String {
    if !species.can_be_owned() {
        return "only a guardian".to_owned();
    }
    let Some(Evolution { species: earlier, level, material }) = &species.evolves_from else {
        return list(species.biomes.iter().map(|&biome| &setup.tuning.biomes[biome].name));
    };
    let material = material.as_ref().and_then(|key| setup.content.item_of(key));
    let material = material.map(|kind| format!(", with {}", kind.name)).unwrap_or_default();
    format!("{} at level {level}{material}", setup.content.species_of(earlier).name)
}

fn learnset_rows(setup: &TestRules) -> Vec<String> {
    let name = |key| &setup.content.move_of(key).name;
    let rows = setup.content.species.iter().map(|species| {
        let lessons = species.learns.iter();
        let lessons = lessons.map(|lesson| format!("{} ({})", name(&lesson.known), lesson.level));
        row(&[&species.name, &list(species.moves.iter().map(name)), &list(lessons)])
    });
    rows.collect()
}

fn move_rows(setup: &TestRules) -> Vec<String> {
    let move_row = |known: &Move| {
        row(&[
            &known.name,
            &known.element.name(),
            &format!("{:?}", known.kind),
            &known.force,
            &format!("{}%", known.accuracy_pct),
            &known.energy,
            &known.inflicts.map_or("none".into(), |affliction| {
                format!("{:?} {}%", affliction.status, affliction.chance_pct)
            }),
            &known.effect.map_or("none".into(), |effect| format!("{effect:?}")),
        ])
    };
    setup.content.moves.iter().chain([&setup.content.last_resort]).map(move_row).collect()
}

#[test]
fn the_rules_reference_agrees_with_the_game() {
    let disagreements = disagreements(&TestRules::built_in());
    assert!(disagreements.is_empty(), "update docs/rules.md:\n{}", disagreements.join("\n"));
    assert!(PAGE.contains(&format!("1 to {} characters", Name::MAX_CHARS)));
}

#[test]
fn the_check_notices_a_changed_number() {
    let changes: [fn(&mut TestRules); 5] = [
        |setup| setup.tuning.round.danger_fill_ticks += 1,
        |setup| setup.tuning.taming.catch.under_half_pct += 1,
        |setup| setup.content.chains[2].range_px += 1,
        |setup| setup.content.moves[4].energy += 1,
        |setup| setup.species(OURS).stats.luck.base += 1,
    ];
    let unchanged = disagreements(&TestRules::built_in());
    for change in changes {
        let mut setup = TestRules::built_in();
        change(&mut setup);
        assert_ne!(disagreements(&setup), unchanged);
    }
}
