//! What the views of both modes have in common: the camera, effects, footsteps and the minimap.

use glam::{Vec2, vec2};
use gloam_client::{ClientFrame, Stage, frame_from};
use gloam_engine::{Colour, Frame, Quad};
use gloam_rules::{Biome, Body, TICK_HZ};

use crate::art::palette::{AMBER, PARCHMENT};
use crate::art::sound::{Cue, Sounds};
use crate::art::tamer::TamerLook;
use crate::controls::AimDevice;
use crate::coordinates::{direction_of, in_pixels, tile_at};
use crate::modes::FrameContext;
use crate::modes::hud::minimap::{MapView, Minimap};
use crate::modes::hud::pings::Pings;
use crate::modes::hud::{Banner, Layout};
use crate::world::camera::Camera;
use crate::world::effects::Effects;
use crate::world::{Land, Weather, World, WorldPainter, WorldParams};

const STRIDE_PX: f32 = 52.0;
/// The keys' aim snaps to nothing farther away than this.
const TARGET_RANGE_PX: f32 = 480.0;

pub struct RoundView {
    pub land: Land,
    pub effects: Effects,
    pub banner: Banner,
    pub minimap: Minimap,
    pub pings: Pings,
    /// Where the player is drawn.
    pub position: Vec2,
    pub aim: Vec2,
    pub lantern_light: Colour,
    pub seconds: f32,
    /// Whether the large map is open. It is set when a frame is drawn, so it works in a paused
    /// replay too.
    pub shows_map: bool,
    /// Whether things may blink and flash.
    pub flashes: bool,
    shakes: bool,
    /// The offset from the player at which the keys aim, unless the player aims with something else.
    reticle_px: Option<Vec2>,
    text_scale: f32,
    frame_seconds: f32,
}

impl RoundView {
    /// `opening` greets the player. One who follows another player is told that instead.
    pub fn new(client: &ClientFrame, land: Land, position: Vec2, opening: Banner) -> Self {
        let banner = if client.is_following() {
            Banner::new("Following", "You see just what this player sees.", AMBER)
        } else {
            opening
        };
        Self {
            minimap: Minimap::new(&land.map),
            land,
            effects: Effects::default(),
            banner,
            pings: Pings::default(),
            position,
            aim: Vec2::X,
            lantern_light: TamerLook::PLAIN.lantern.light(),
            seconds: 0.0,
            shows_map: false,
            flashes: false,
            shakes: false,
            reticle_px: None,
            text_scale: 1.0,
            frame_seconds: 0.0,
        }
    }

    /// Takes over the resources that are slow to rebuild from an older view of the same round.
    pub fn inherit(&mut self, older: &mut Self) {
        self.land = older.land.clone();
        self.minimap.inherit(&mut older.minimap);
    }

    pub fn advance(&mut self, client: &ClientFrame, context: &FrameContext<'_>) {
        self.pings = Pings::of(client);
        self.seconds = context.seconds;
        self.frame_seconds = context.frame_seconds;
        self.effects.advance(context.frame_seconds, frame_from(client.now));
        self.banner.advance(context.frame_seconds);
        self.aim = direction_of(client.aim);
        let controls = context.controls;
        let is_pointing_elsewhere = controls.shows_map || controls.shows_phrases;
        let has_reticle = controls.aim_device == AimDevice::Keys && !is_pointing_elsewhere;
        let is_playing = *client.stage() == Stage::Round && !client.is_only_watching();
        self.reticle_px = (has_reticle && is_playing).then_some(controls.pointed_px);
        self.flashes = context.settings.flashes;
        self.shakes = context.settings.shake;
        self.text_scale = context.settings.text_scale();
    }

    /// Moves the player, with a footfall at each stride.
    pub fn walk_to(&mut self, position: Vec2, body: &Body, sounds: &mut Sounds) {
        let strides_per_s = in_pixels(body.velocity).length() * TICK_HZ as f32 / STRIDE_PX;
        let strides = |seconds: f32| (seconds * strides_per_s).floor();
        let has_moved = std::mem::replace(&mut self.position, position) != position;
        if !has_moved || strides(self.seconds) == strides(self.seconds - self.frame_seconds) {
            return;
        }
        let foot = position + vec2(0.0, 7.0);
        let pitch = 1.0 + 0.15 * (self.seconds * 37.0).sin();
        if matches!(self.biome(), Biome::Shallows | Biome::Swamp) {
            self.effects.ripple(foot, Colour::hex(0xd0f4ff));
            sounds.play_pitched(Cue::Splash, Vec2::ZERO, pitch);
        } else {
            self.effects.dust(foot, self.land.minimap_colour(tile_at(position)));
            sounds.play_pitched(Cue::Footstep, Vec2::ZERO, pitch);
        }
    }

    /// The offsets from the player of those places that are in range, and not behind a wall.
    pub fn clear_offsets(&self, places: impl Iterator<Item = Vec2>) -> Vec<Vec2> {
        let exact = |place: Vec2| gloam_rules::Vec2::from_px(place.x as i32, place.y as i32);
        let near = places.filter(|place| place.distance(self.position) < TARGET_RANGE_PX);
        let clear = near
            .filter(|&place| self.land.map.is_clear_between(exact(self.position), exact(place)));
        clear.map(|place| place - self.position).collect()
    }

    pub fn biome(&self) -> Biome {
        self.land.map.biome(tile_at(self.position))
    }

    /// Draws the land around the player, with what `draw_entities` puts on it.
    pub fn draw_world(
        &self,
        frame: &mut Frame<'_>,
        world: &mut World,
        mut weather: Weather,
        draw_entities: impl FnOnce(&mut WorldPainter<'_, '_>),
    ) -> Camera {
        let jolt = if self.shakes { self.effects.jolt_px(self.seconds) } else { Vec2::ZERO };
        let camera = Camera::looking_at(self.position + jolt, frame.size());
        if self.flashes {
            weather.flash = self.effects.flash_light();
        }
        let seconds = self.seconds;
        let lantern = self.position;
        let lantern_light = self.lantern_light;
        world.draw(
            frame,
            &WorldParams {
                land: &self.land,
                camera,
                seconds,
                lantern,
                lantern_light,
                weather,
                text_scale: self.text_scale,
            },
            |painter| {
                draw_entities(painter);
                self.effects.draw(painter);
                if let Some(offset) = self.reticle_px {
                    draw_reticle(painter, self.position + offset);
                }
            },
        );
        camera
    }

    pub fn layout(&self, frame: &Frame<'_>) -> Layout {
        Layout::new(frame, self.text_scale, self.seconds, self.flashes)
    }

    /// The large map while it is open, and otherwise a minimap of `reach_px` around the player.
    pub fn map_view(&self, layout: &Layout, reach_px: f32) -> MapView {
        if self.shows_map {
            let middle = in_pixels(self.land.map.middle());
            MapView::spread(layout, middle, middle.length() * 0.96)
        } else {
            MapView::corner(layout, self.position, reach_px)
        }
    }
}

/// Draws the four ticks that stand in for the pointer.
fn draw_reticle(painter: &mut WorldPainter<'_, '_>, at: Vec2) {
    for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        painter.float(Quad::line(at + side * 7.0, at + side * 14.0, 2.0, PARCHMENT.faded(0.7)));
    }
}
