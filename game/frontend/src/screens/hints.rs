//! Short hints for a first run. Each comes when it matters, and never again once it is learned.

use egui::{Align2, Area, Id, RichText, Ui, vec2};
use gloam_client::{ClientFrame, Run};

use gloam_rules::extraction::{HURT_PCT, Mood, Phase, Sight, Thing, ThingKind, Threat};
use gloam_rules::taming::{FightOutcome, FightView, Happening, MoveOption, health_pct};
use gloam_rules::units::px;
use gloam_rules::{Tuning, Vec2};

use super::User;
use crate::controls::{AimDevice, Hold, InputAction, LocalControls};
use crate::screens::theme::{self, MUTED, Panel, Pen, TEAL, body, bold};
use crate::settings::Lesson;

/// The hint about moving is learned once the player is this far from the start.
const STROLL_PX: i32 = 240;
/// A monster this near is worth a throw.
const NEARBY_PX: i32 = 300;
/// A hint that asks for no action is learned once it has been shown for this long.
const READING_S: f32 = 12.0;

pub struct Hint {
    button: Option<String>,
    headline: &'static str,
    detail: String,
    /// Whether the hint goes above the player, because the monster that it refers to is below.
    is_high: bool,
}

#[derive(Default)]
pub struct Hints {
    start: Option<Vec2>,
    /// The lesson on the screen, and the time at which it appeared.
    showing: Option<(Lesson, f32)>,
}

impl Hints {
    /// Records in the settings what the player has learned, and returns the hint that is due.
    pub fn advise(
        &mut self,
        client: &ClientFrame,
        user: &mut User<'_>,
        is_cave_covered: bool,
    ) -> Option<Hint> {
        let run = client.round::<Run>().filter(|_| user.settings.hints)?;
        let sight = &client.scene::<Run>()?.sight;
        let tuning = client.tuning()?;
        let learned = &mut user.settings.learned;
        learned.extend(self.shown_by_deed(sight, run.fight.as_ref()));
        learned.extend(user.controls.follows_next_contract.then_some(Lesson::Contract));

        let timely = match run.fight.as_ref().filter(|fight| fight.outcome.is_none()) {
            Some(fight) => timely_in_fight(fight).into_iter().collect(),
            None if user.controls.shows_map => {
                learned.insert(Lesson::Trail);
                Vec::new()
            }
            None if is_cave_covered => Vec::new(),
            None => timely_in_cave(run, sight, tuning),
        };
        let before = self.showing.take();
        let lesson = timely.into_iter().find(|lesson| !learned.contains(lesson))?;
        let since_s =
            before.filter(|(same, _)| *same == lesson).map_or(user.now_s, |(_, since_s)| since_s);
        self.showing = Some((lesson, since_s));
        let needs_a_deed = matches!(
            lesson,
            Lesson::Move | Lesson::Throw | Lesson::Weaken | Lesson::Catch | Lesson::Flee
        );
        if !needs_a_deed && user.now_s > since_s + READING_S {
            learned.insert(lesson);
        }
        let below = nearby_monsters(run, sight)
            .any(|(monster, _)| monster.position.y > sight.runner.body.position.y);
        let is_high = below && matches!(lesson, Lesson::Throw | Lesson::Threat);
        Some(Hint { is_high, ..Hint::of(lesson, user.controls, run.fight.as_ref()) })
    }

    fn shown_by_deed(
        &mut self,
        sight: &Sight,
        fight: Option<&FightView>,
    ) -> impl Iterator<Item = Lesson> + use<> {
        let position = sight.runner.body.position;
        let has_moved = !self.start.get_or_insert(position).is_within(px(STROLL_PX), position);
        let mut log = fight.iter().flat_map(|fight| &fight.log);
        let has_caught = log.any(|event| matches!(event.happening, Happening::Caught(_)));
        let deeds = [
            (Lesson::Move, has_moved),
            (Lesson::Throw, sight.runner.throw_cooldown_ticks > 0),
            (Lesson::Weaken, has_caught),
            (Lesson::Catch, has_caught),
            (Lesson::Flee, fight.is_some_and(|view| view.outcome == Some(FightOutcome::Fled))),
        ];
        deeds.into_iter().filter_map(|(lesson, is_done)| is_done.then_some(lesson))
    }
}

/// The nearby monsters that no wall hides.
fn nearby_monsters<'a>(
    run: &'a Run,
    sight: &'a Sight,
) -> impl Iterator<Item = (&'a Thing, Threat)> {
    let here = sight.runner.body.position;
    let team = run.inventory.as_ref().map_or(&[][..], |inventory| &inventory.team);
    sight.things.iter().filter_map(move |thing| match thing.kind {
        ThingKind::Monster { level, mood, .. }
            if mood != Mood::Fighting
                && thing.position.is_within(px(NEARBY_PX), here)
                && run.map.is_clear_between(here, thing.position) =>
        {
            Some((thing, run.survey.threat(thing.id, level, team)))
        }
        _ => None,
    })
}

/// The lessons that apply in the cave now, the most urgent first.
fn timely_in_cave(run: &Run, sight: &Sight, tuning: &Tuning) -> Vec<Lesson> {
    let threat = nearby_monsters(run, sight).map(|(_, threat)| threat).max();
    let Some(inventory) = &run.inventory else { return Vec::new() };
    let is_hurt = health_pct(&inventory.team) < HURT_PCT;
    let is_calm = Phase::at(sight.elapsed_ticks, tuning) == Phase::Exploring;
    let lessons = [
        (Lesson::Move, true),
        (Lesson::Portal, !sight.portals.is_empty()),
        (Lesson::Zone, !is_calm),
        (Lesson::Threat, threat > Some(Threat::Fair)),
        (Lesson::Satchel, !inventory.satchel.is_empty()),
        (Lesson::Item, !inventory.bag.is_empty()),
        (Lesson::Hurt, is_hurt && is_calm),
        (Lesson::Throw, threat == Some(Threat::Fair) && !is_hurt && sight.runner.throws_left > 0),
        (Lesson::Contract, is_calm && inventory.contracts.iter().any(|one| !one.is_met())),
        (Lesson::Trail, is_calm && !run.survey.landmarks.is_empty()),
    ];
    lessons.into_iter().filter_map(|(lesson, is_timely)| is_timely.then_some(lesson)).collect()
}

fn timely_in_fight(fight: &FightView) -> Option<Lesson> {
    let can_catch = fight.catches.iter().any(|option| option.odds.is_ok());
    match fight.steps_up {
        Some(_) => None,
        None if fight.is_losing() => Some(Lesson::Flee),
        None if !can_catch => None,
        None if fight.is_ripe_for_a_catch() && fight.is_catch_likely() => Some(Lesson::Catch),
        None if can_be_weakened(fight) => Some(Lesson::Weaken),
        None => Some(Lesson::Catch),
    }
}

/// Whether some move would make a catch likelier without felling the foe.
fn can_be_weakened(fight: &FightView) -> bool {
    let spares =
        |option: &MoveOption| option.affordable && (1..fight.foe.hp).contains(&option.damage);
    u32::from(fight.foe.hp) * 4 >= fight.foe.max_hp.into() && fight.moves.iter().any(spares)
}

impl Hint {
    fn of(lesson: Lesson, controls: &LocalControls, fight: Option<&FightView>) -> Self {
        let named = |action| Some(controls.label(action).to_owned());
        let moves = match controls.aim_device {
            AimDevice::Stick => controls.label(InputAction::Confirm).to_owned(),
            _ => Vec::from_iter(
                InputAction::CHOICES[..4].iter().map(|&choice| controls.label(choice)),
            )
            .join(" "),
        };
        let (button, headline, detail) = match lesson {
            Lesson::Move => (
                Some(controls.movement_label()),
                "Explore the cave",
                format!("{} {} to sprint.", if controls.is_toggle(Hold::Sprint) { "Press" } else { "Hold" }, controls.label(InputAction::Sprint)),
            ),
            Lesson::Throw => (
                Some(controls.label(InputAction::Primary).to_owned()),
                "Throw your chain at the monster",
                match controls.aim_device {
AimDevice::Keys => format!("Walk toward it, or aim with {}. A hit lets you strike first.", controls.aim_label()),
_ => format!("Aim with the {}. A hit lets you strike first.", controls.aim_label().to_lowercase()),
},
            ),
            Lesson::Weaken if fight.is_some_and(FightView::is_ripe_for_a_catch) => (
                Some(moves),
                "Weaken it gently",
                "Choose a move that does less damage than it has health. If it faints, it is gone."
                    .to_owned(),
            ),
            Lesson::Weaken => (
                Some(moves),
                "Weaken it first",
                "Each quarter of its health that it loses makes a catch likelier. If it faints, it is gone."
                    .to_owned(),
            ),
            Lesson::Catch if !fight.is_some_and(FightView::is_catch_likely) => (
                named(InputAction::Catch),
                "A catch is a long shot",
                "You cannot safely weaken it more. Try your luck, which costs only a turn, or win the fight.".to_owned(),
            ),
            Lesson::Catch => (
                named(InputAction::Catch),
                "Catch it now",
                "Another blow may fell it. A catch uses one charge of the chain, and a failed try none.".to_owned(),
            ),
            Lesson::Zone => (
                None,
                "Stay inside the circle on the map",
                "In the storm your danger rises, and at 100% the run is lost.".to_owned(),
            ),
            Lesson::Portal => (
                None,
                "Follow the trail to a portal",
                "Walk into it to get out with all that you have found.".to_owned(),
            ),
            Lesson::Trail => (
                Some(controls.label(InputAction::Map).to_owned()),
                if controls.is_toggle(Hold::Map) { "Press for the map" } else { "Hold for the map" },
                "The trail leads somewhere worth going. On the map you can choose where."
                    .to_owned(),
            ),
            Lesson::Hurt => (
                None,
                "Your team is hurt",
                "Keep clear of monsters. A spring heals, and the map shows them.".to_owned(),
            ),
            Lesson::Flee => (
                named(InputAction::Flee),
                "Flee from this one",
                "If your whole team faints, you lose it.".to_owned(),
            ),
            Lesson::Satchel => (
                None,
                "Your catch rides in the satchel",
                "It is yours once you are out. A defeat or a lost duel takes it.".to_owned(),
            ),
            Lesson::Item => (
                named(InputAction::Pack),
                "Open your pack",
                "There you can use what you carry, and choose which monster leads.".to_owned(),
            ),
            Lesson::Contract => (
                named(InputAction::NextContract),
                "Follow the trail to a contract",
                "Meet a contract at the top left, and get out, and it pays.".to_owned(),
            ),
            Lesson::Threat => (
                None,
                "A monster here is too strong for now",
                "Its label says so. Walk round it. Monsters grow stronger toward the middle of the cave.".to_owned(),
            ),
        };
        Self { button, headline, detail, is_high: false }
    }

    pub fn show_in_cave(&self, ui: &Ui) {
        let area = Area::new(Id::unique(self.headline)).interactable(false);
        let (side, inset) =
            if self.is_high { (Align2::CENTER_TOP, 104.0) } else { (Align2::CENTER_BOTTOM, -52.0) };
        area.anchor(side, vec2(0.0, inset)).show(ui.ctx(), |ui| {
            ui.set_max_width(480.0);
            ui.vertical(|ui| self.show(ui));
        });
    }

    pub fn show(&self, ui: &mut Ui) {
        Panel::SMALL.rim(TEAL).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            let pen = Pen::new(bold(19.0), TEAL);
            let indent = self
                .button
                .as_ref()
                .map_or(0.0, |button| theme::cap_width(ui.painter(), button) + 9.0);
            let (_, row) =
                ui.allocate_space(vec2(indent + pen.width_of(ui.painter(), self.headline), 24.0));
            if let Some(button) = &self.button {
                theme::key_cap(ui.painter(), row.left_center(), button);
            }
            pen.write(ui.painter(), row.left_center() + vec2(indent, 0.0), self.headline);
            ui.label(RichText::new(&self.detail).font(body(15.0)).color(MUTED));
        });
    }
}
