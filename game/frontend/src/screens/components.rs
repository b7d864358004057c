//! Small displays that several screens share.

use egui::{Color32, Mesh, Painter, Pos2, Rect, Vec2, vec2};
use gloam_rules::taming::{
    Content, Element, Monster, Move, Purse, Reward, Rules, Trait, disturbs_text,
};

use super::portraits::Portraits;
use crate::art::creature::{self, MonsterLook};
use crate::screens::theme::{self, AMBER, MUTED, PARCHMENT, Pen, VIOLET, body, bold, icons};

pub fn share(part: impl Into<f64>, whole: impl Into<f64>) -> f32 {
    (part.into() / whole.into().max(1.0)) as f32
}

/// A count with its noun, as in "1 charge" and "2 charges".
pub fn counted(count: impl Into<u32>, noun: &str) -> String {
    match count.into() {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// Joins words as a sentence does, as in "a, b and c".
pub fn listed(words: &[String]) -> String {
    match words {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => words.concat(),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// What a contract or the bestiary pays, as in "120 gold and 2 Moss Salve".
pub fn reward(reward: &Reward, content: &Content) -> String {
    let mut parts = Vec::new();
    parts.extend((reward.gold > 0).then(|| format!("{} gold", reward.gold)));
    parts.extend((reward.essence > 0).then(|| format!("{} essence", reward.essence)));
    for same in reward.items.chunk_by(|first, second| first == second) {
        let kind = content.item_of(&same[0]);
        parts.extend(kind.map(|kind| format!("{} {}", same.len(), kind.name)));
    }
    listed(&parts)
}

/// The elements to which moves of this one do extra damage, if there are any.
pub fn strong_against(element: Element, rules: Rules) -> Option<String> {
    let is_weak = |foe: &Element| element.damage_pct(*foe, &rules.tuning.combat) > 100;
    let foes = Element::ALL.into_iter().filter(is_weak);
    let names = Vec::from_iter(foes.map(|foe| foe.name().to_owned()));
    (!names.is_empty()).then(|| listed(&names))
}

/// Reduces untrusted text to one plain line, cut off after `max_chars`.
pub fn plain(text: &str, max_chars: usize) -> String {
    let mut letters = text.chars().map(|letter| if disturbs_text(letter) { ' ' } else { letter });
    let mut line: String = letters.by_ref().take(max_chars).collect();
    line.extend(letters.next().map(|_| '…'));
    line
}

pub fn rgb(rgb: u32) -> Color32 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub fn health_bar(painter: &Painter, rect: Rect, hp: u16, max_hp: u16) {
    let share = share(hp, max_hp);
    theme::bar(painter, rect, share, theme::health_colour(share));
}

/// Gold and essence, written leftward from `right`.
pub fn purse(painter: &Painter, right: Pos2, purse: Purse) {
    gold(painter, essence(painter, right, purse), purse);
}

/// Like [`purse`], but leaves out an amount that is zero.
pub fn earnings(painter: &Painter, right: Pos2, earned: Purse) {
    let right = if earned.essence > 0 { essence(painter, right, earned) } else { right };
    if earned.gold > 0 {
        gold(painter, right, earned);
    }
}

/// Draws the essence, and returns the right edge for the gold beside it.
fn essence(painter: &Painter, right: Pos2, purse: Purse) -> Pos2 {
    let pen = Pen::new(bold(17.0), VIOLET).leftward();
    let left = pen.write(painter, right, format!("{} essence", purse.essence)).left_center();
    icons::at(painter, left - vec2(13.0, 0.0), 8.0).essence();
    left - vec2(40.0, 0.0)
}

fn gold(painter: &Painter, right: Pos2, purse: Purse) {
    let pen = Pen::new(bold(17.0), AMBER).leftward();
    let left = pen.write(painter, right, format!("{} gold", purse.gold)).left_center();
    icons::at(painter, left - vec2(14.0, 0.0), 8.0).gold();
}

/// A soft oval of light.
pub fn glow(painter: &Painter, centre: Pos2, radius: Vec2, colour: Color32) {
    const SPOKES: u32 = 32;
    let mut mesh = Mesh::default();
    mesh.colored_vertex(centre, colour);
    for spoke in 0..SPOKES {
        let direction = Vec2::angled(std::f32::consts::TAU * spoke as f32 / SPOKES as f32);
        mesh.colored_vertex(centre + direction * radius, Color32::TRANSPARENT);
        mesh.add_triangle(0, 1 + spoke, 1 + (spoke + 1) % SPOKES);
    }
    painter.add(mesh);
}

/// The light that a monster throws on the ground under its picture.
pub fn light_pool(painter: &Painter, monster: impl Into<MonsterLook>, picture: Rect) {
    let [red, green, blue] = creature::glow(monster);
    let feet = picture.lerp_inside(vec2(0.5, creature::GROUND - 0.01));
    let colour = Color32::from_rgb(red, green, blue).gamma_multiply(0.4);
    glow(painter, feet, picture.size() * vec2(0.5, 0.1), colour);
}

/// A monster's picture, with its name and a caption under it.
pub fn monster_tile(
    painter: &Painter,
    portraits: &mut Portraits,
    content: &Content,
    monster: &Monster,
    rect: Rect,
    caption: &str,
    tint: Color32,
) {
    let side = (rect.height() - 40.0).min(rect.width());
    let picture =
        Rect::from_center_size(rect.center_top() + vec2(0.0, side / 2.0), Vec2::splat(side));
    portraits.still(painter, MonsterLook::of(monster, content), picture, tint);
    let name = Pen::new(bold(14.0), PARCHMENT).centred().within(rect.width() - 8.0);
    name.write(painter, rect.center_bottom() - vec2(0.0, 32.0), monster.name(content));
    Pen::new(body(13.0), MUTED).centred().write(
        painter,
        rect.center_bottom() - vec2(0.0, 15.0),
        caption,
    );
}

/// The line under a move's name. `strength` is the move's damage or force, already formatted.
pub fn move_summary(known: &Move, strength: &str, innate: Option<Trait>, rules: Rules) -> String {
    let hit_pct = known.hit_pct(innate);
    let parts = [
        known.strikes().then(|| strength.to_owned()),
        known.effect.map(|effect| effect.describe(&rules.tuning.combat)),
        (hit_pct < 100 || known.effect.is_none()).then(|| format!("{hit_pct}% to hit")),
        known.inflicts.map(|affliction| {
            format!("{}% {}", affliction.chance_pct, affliction.status.adjective())
        }),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}
