//! Writes the prompt that describes a turn, and converts the model's answer into a ruling.

use gloam_rules::taming::{
    Blow, Combatant, Corner, FightEvent, Happening, HitBounds, InvalidRuling, Move, Question,
    Ruling, Status, Who,
};
use serde::Deserialize;

use crate::chat::Prompt;
use crate::schema::Schema;

const SYSTEM: &str = "You judge one turn of a fight between monsters in a dark cave. Keep to \
    the result that you are given. You may make each hit a little weaker or stronger, as the moves \
    deserve. Narrate the turn in one short, vivid sentence that names the monsters, without \
    numbers. Answer in JSON only.";
const HIT_FIELDS: [&str; 3] = ["first_hit", "second_hit", "third_hit"];
const NO_STATUS: &str = "none";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Answer {
    narration: String,
    first_hit: Option<Hit>,
    second_hit: Option<Hit>,
    third_hit: Option<Hit>,
    wild_next_move: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Hit {
    damage: u16,
    status: String,
}

pub(super) fn prompt(question: &Question) -> Prompt {
    let mut lines = vec!["Monsters:".to_owned()];
    for (corner, monster) in &question.monsters {
        lines.push(describe_monster(role(question, corner.seen_from(Corner::First)), monster));
    }
    let mut fields = vec![("narration", Schema::sentence("one sentence"))];
    let hits = HIT_FIELDS.into_iter().zip(open_hits(question));
    fields.extend(hits.map(|(field, (_, bounds))| (field, hit_schema(bounds))));
    if !question.wild_moves.is_empty() {
        let moves = question.wild_moves.iter().map(|(_, known)| known);
        lines.push("Moves that the wild monster could use in the next turn:".to_owned());
        lines.extend(moves.clone().map(describe_move));
        fields.push(("wild_next_move", Schema::one_of(moves.map(|known| &known.name))));
    }
    let schema = Schema::Object(fields);
    lines.push(format!("Answer as {schema}"));
    lines.push("The result of this turn:".to_owned());
    lines.extend(question.story.iter().filter_map(|event| describe_event(question, event)));
    Prompt { system: SYSTEM, user: lines.join("\n"), schema }
}

pub(super) fn ruling(question: &Question, answer: Answer) -> Result<Ruling, InvalidRuling> {
    let narration = Some(answer.narration.trim().to_owned());
    let mut ruling = Ruling { narration, ..Ruling::default() };
    let mut open = open_hits(question);
    for hit in [answer.first_hit, answer.second_hit, answer.third_hit] {
        let target = open.next();
        let Some(Hit { damage, status }) = hit else { continue };
        let (corner, bounds) = target.ok_or(InvalidRuling::NoSuchHit)?;
        let inflicts =
            bounds.inflicts.iter().find(|&&allowed| status.eq_ignore_ascii_case(word_for(allowed)));
        let inflicts = *inflicts.ok_or(InvalidRuling::Status)?;
        ruling.blows[corner.index()] = Some(Blow { damage, inflicts });
    }
    if let Some(name) = answer.wild_next_move {
        let named =
            question.wild_moves.iter().find(|(_, known)| known.name.eq_ignore_ascii_case(&name));
        ruling.wild_next_move = Some(named.ok_or(InvalidRuling::Move)?.0);
    }
    question.check(&ruling).map(|()| ruling)
}

/// The hits that a ruling may change, each with its attacker, in the order in which they land.
fn open_hits(question: &Question) -> impl Iterator<Item = (Corner, &HitBounds)> {
    let hits =
        question.story.iter().filter(|event| matches!(event.happening, Happening::Hit { .. }));
    let attackers = hits.map(|hit| Corner::from(hit.other));
    attackers.filter_map(|corner| Some((corner, question.bounds(corner)?)))
}

fn hit_schema(HitBounds { damage, inflicts }: &HitBounds) -> Schema {
    Schema::Object(vec![
        ("damage", Schema::Integer((*damage.start()).into()..=(*damage.end()).into())),
        ("status", Schema::one_of(inflicts.iter().copied().map(word_for))),
    ])
}

fn describe_monster(role: &str, monster: &Combatant) -> String {
    let Combatant { species_name, level, hp, max_hp, .. } = monster;
    let mut facts = vec![monster.element.name().to_owned()];
    facts.extend(monster.innate.map(|innate| innate.name().to_lowercase()));
    facts.extend(monster.temperament.as_ref().map(|name| name.to_lowercase()));
    facts.push(format!("level {level}"));
    facts.push(format!("{hp} of {max_hp} HP"));
    facts.extend(monster.status.map(|status| status.adjective().to_owned()));
    facts.extend(monster.charm.as_ref().map(|name| format!("holding {name}")));
    let mut line = format!("The {role} {species_name}: {}.", facts.join(", "));
    if !monster.moves.is_empty() {
        line += &format!(" It knows {}.", monster.moves.join(", "));
    }
    line
}

/// A move's line in the list from which the model chooses the wild monster's next move.
fn describe_move(known: &Move) -> String {
    let effect = known.effect.map(|effect| format!(" ({})", effect.summary())).unwrap_or_default();
    format!("{}{effect}: {}", known.name, known.description)
}

fn word_for(status: Option<Status>) -> &'static str {
    status.map_or(NO_STATUS, Status::adjective)
}

/// The word by which the prompt refers to a side. Both players of a duel read the same narration,
/// so neither monster can be "yours".
fn role(question: &Question, who: Who) -> &'static str {
    match (question.duel, who) {
        (false, Who::You) => "tame",
        (_, Who::Ally) => "allied",
        (false, Who::Foe) => "wild",
        (true, Who::You) => "challenging",
        (true, Who::Foe) => "defending",
    }
}

fn describe_event(question: &Question, event: &FightEvent) -> Option<String> {
    let what = match &event.happening {
        Happening::Used { .. } => {
            let used = &question.attacks[Corner::from(event.who).index()].as_ref()?.used;
            format!("uses {}. {}", used.name, used.description)
        }
        Happening::Hit { damage, critical: true, .. } => {
            format!("loses {damage} HP to a critical hit.")
        }
        Happening::Hit { damage, .. } => format!("loses {damage} HP."),
        Happening::Afflicted(status) => format!("is now {}.", status.adjective()),
        Happening::LostTurn(status) => format!("is {} and cannot attack.", status.adjective()),
        Happening::Missed => "misses.".to_owned(),
        Happening::Fainted => "faints.".to_owned(),
        Happening::Entered { .. } => "enters the fight.".to_owned(),
        Happening::Caught(_) => "is caught by a spirit chain.".to_owned(),
        Happening::BrokeFree => "slips out of a spirit chain.".to_owned(),
        Happening::Fled => "gets away with its tamer.".to_owned(),
        Happening::CouldNotFlee => "tries to get away, and fails.".to_owned(),
        Happening::WindsUp { name, .. } => format!("winds up {name} for the next turn."),
        Happening::Blocked => "blocks most of the blow.".to_owned(),
        Happening::Healed { health, .. } => format!("regains {health} HP."),
        Happening::Shifted(shift) => {
            format!("has its {} {}.", shift.stat(), if shift.is_up { "raised" } else { "lowered" })
        }
        Happening::Showed(innate) => format!("proves {}.", innate.name().to_lowercase()),
        Happening::Stung { damage, .. } => format!("is hurt by its own blow, for {damage} HP."),
        _ => return None,
    };
    Some(format!("The {} {} {what}", role(question, event.who), event.monster))
}
