//! Sentences about what sets a monster apart, and about what it has lived through.

use gloam_rules::Tuning;
use gloam_rules::taming::{Content, Monster, Origin};

use super::components::{counted, listed};

/// The monster's name and level. A monster with a nickname is given its species too.
pub fn full_name(monster: &Monster, content: &Content) -> String {
    let species = &content.species_of(&monster.species).name;
    match &monster.nickname {
        Some(nickname) => format!("{nickname} the {species}, level {}", monster.level),
        None => format!("{species}, level {}", monster.level),
    }
}

/// The monster's temperament and potential.
pub fn nature(monster: &Monster, content: &Content) -> String {
    let temperament = monster.temperament(content).map(|own| {
        format!("{}: more {}, less {}.", own.name, own.raises.name(), own.lowers.name())
    });
    let potential = match monster.individual.potential_pct {
        0 => "No extra potential.".to_owned(),
        pct => format!("Potential: +{pct}% to every stat."),
    };
    Vec::from_iter(temperament.into_iter().chain([potential])).join(" ")
}

/// Where the monster came from, the runs that it has survived and the guardians that it has beaten.
pub fn history(monster: &Monster, content: &Content, tuning: &Tuning) -> String {
    let history = &monster.history;
    let mut sentences = Vec::new();
    match history.origin {
        Origin::Unknown => sentences.push("An old companion.".to_owned()),
        Origin::Starter => sentences.push("A gift from camp.".to_owned()),
        Origin::Chosen => sentences.push("Your first monster.".to_owned()),
        Origin::Caught { biome, level } => {
            sentences
                .push(format!("Caught at level {level} in the {}.", tuning.biomes[biome].name));
        }
    }
    if history.runs_survived > 0 {
        sentences.push(format!("Came home from {}.", counted(history.runs_survived, "run")));
    }
    let beaten = history.guardians_beaten.iter().filter_map(|key| content.guardian_of(key));
    let beaten = Vec::from_iter(beaten.map(|guardian| guardian.name.to_string()));
    match beaten.len() {
        0 => {}
        1..=3 => sentences.push(format!("Beat {}.", listed(&beaten))),
        many => sentences.push(format!("Beat {many} guardians.")),
    }
    sentences.join(" ")
}

/// The names of the moves that the monster has learned since it had `old_level`.
pub fn moves_learned<'a>(monster: &Monster, old_level: u8, content: &'a Content) -> Vec<&'a str> {
    let before = Monster { level: old_level, ..monster.clone() };
    let learned = monster.moves_learned_since(&before, content);
    learned.into_iter().map(|key| content.move_of(key).name.as_str()).collect()
}
