//! The marks that friends put on the world.

use glam::{Vec2, vec2};
use gloam_client::ClientFrame;
use gloam_engine::{Quad, TextStyle};
use gloam_protocol::{ChatChannel, Ping, PingMark, Request, Utterance};

use super::minimap::MapView;
use super::{Hud, LABEL};
use crate::art::palette::{AMBER, DANGER, PORTAL};
use crate::coordinates::in_pixels;
use crate::world::camera::Camera;

const SHOWN_S: f32 = 7.0;
/// A ping this near to something marks that thing.
const SNAP_PX: f32 = 90.0;

/// The newest ping of each player, with the player's name and the ping's age in seconds.
#[derive(Default)]
pub struct Pings(Vec<(String, Ping, f32)>);

impl Pings {
    pub fn of(client: &ClientFrame) -> Self {
        let mut pings = Vec::<(String, _, _)>::new();
        for heard in client.social().lines.iter().rev() {
            let age_s = client.now.saturating_sub(heard.at).as_secs_f32();
            if let Utterance::Ping(ping) = heard.line.said
                && age_s < SHOWN_S
                && !pings.iter().any(|(name, ..)| *name == heard.line.name)
            {
                pings.push((heard.line.name.clone(), ping, age_s));
            }
        }
        Self(pings)
    }

    /// The request to ping the nearest of `things`, or the place itself if none is near.
    pub fn request(pointed: Vec2, things: impl Iterator<Item = (PingMark, Vec2)>) -> Request {
        let near = things.filter(|(_, at)| at.distance(pointed) < SNAP_PX);
        let nearest = near.min_by_key(|(_, at)| at.distance(pointed) as u32);
        let (mark, at) = nearest.unwrap_or((PingMark::Place, pointed));
        let position = gloam_rules::Vec2::from_px(at.x as i32, at.y as i32);
        Request::Say(ChatChannel::Team, Utterance::Ping(Ping { mark, position }))
    }

    pub fn draw(&self, hud: &mut Hud<'_, '_>, camera: &Camera, map_view: &MapView) {
        for (name, ping, age_s) in &self.0 {
            let colour = match ping.mark {
                PingMark::Place => AMBER,
                PingMark::Monster | PingMark::Enemy => DANGER,
                PingMark::Portal => PORTAL,
            };
            let place = in_pixels(ping.position);
            let colour = colour.faded((SHOWN_S - age_s).min(1.0));
            hud.gem(map_view.place(place), 6.0, colour);
            hud.compass(camera, place, &[&format!("{name}’s ping")], colour);
            let at = (place - camera.view.origin) / camera.size * hud.size;
            let ripple = age_s.fract();
            hud.add(
                Quad::circle(at, 14.0 + 30.0 * ripple, colour.faded(1.0 - ripple)).outline(3.0),
            );
            hud.arrow(at - vec2(0.0, 44.0 + 6.0 * hud.pulse(1.5)), Vec2::Y, 26.0, colour);
            hud.text(
                name,
                at - vec2(0.0, 76.0),
                TextStyle { size: 14.0, ..LABEL.coloured(colour) },
            );
        }
    }
}
