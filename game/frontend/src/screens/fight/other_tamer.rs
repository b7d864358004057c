//! The rival or the friend in a fight.

use gloam_client::{ClientFrame, Run};
use gloam_protocol::Whereabouts;
use gloam_rules::extraction::ThingKind;
use gloam_rules::taming::FightView;

#[derive(Clone, Copy)]
pub struct OtherTamer<'a> {
    pub name: &'a str,
    /// Whether their link has stalled or is down, so that the timer may have to choose for them.
    pub has_lost_link: bool,
}

impl<'a> OtherTamer<'a> {
    pub fn in_fight(view: &FightView, client: &'a ClientFrame) -> Self {
        let entry = view.other_tamer.and_then(|seat| client.roster().get(seat.index())?.as_ref());
        let name = entry.map_or("Your friend", |entry| &entry.name);
        let mut things = client.scene::<Run>().into_iter().flat_map(|scene| &scene.sight.things);
        let is_stalled = things.any(|thing| match thing.kind {
            ThingKind::Player { seat, is_stalled, .. } => {
                is_stalled && Some(seat) == view.other_tamer
            }
            _ => false,
        });
        let mut members = client.social().party.iter().flat_map(|party| &party.members);
        let is_away = members.any(|member| {
            member.presence.name == name && member.presence.whereabouts == Whereabouts::Away
        });
        Self { name, has_lost_link: is_stalled || is_away }
    }
}
