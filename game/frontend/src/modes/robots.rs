//! A match of Robot Destruction on screen.

mod bases;
mod draw_entities;
mod feed;
mod feedback;
mod hud;
mod objective;
mod robot_sprite;
mod scoreboard;
mod sprites;

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;
use gloam_client::robots::Scene;
use gloam_client::{ClientFrame, Raid};
use gloam_engine::{Colour, Frame};
use gloam_protocol::robots::RoomRequest;
use gloam_protocol::{PingMark, Request, Roster};
use gloam_rules::robots::{Arena, CoreState, Kit, Raider, Sight, Stance, Team};
use gloam_rules::taming::Content;
use gloam_rules::{Seat, TICK_HZ, ThingId, Tile, Tuning};

use self::feed::Feed;
use self::scoreboard::Scoreboard;
use crate::art::sound::{Cue, Sounds, Soundscape};
use crate::controls::InputAction;
use crate::coordinates::in_pixels;
use crate::modes::hud::pings::Pings;
use crate::modes::round_view::RoundView;
use crate::modes::{FrameContext, ModeView, Overlays};
use crate::world::{Land, Weather, World, WorldPainter};

const HIT_FLASH_SECONDS: f32 = 0.14;
const GLIDE_SECONDS: f32 = 1.5;
const GLIDE_ENDS_EARLY_SECONDS: f32 = 0.3;

pub struct RobotsView {
    round: RoundView,
    arena: Arc<Arena>,
    tuning: Arc<Tuning>,
    content: Arc<Content>,
    roster: Arc<Roster>,
    seat: Seat,
    scene: Scene,
    is_over: bool,
    /// Whether the viewer follows another player, and so has no team.
    is_following: bool,
    /// The kit that the player has chosen. The rules switch to it in the spawn room.
    wanted_kit: Kit,
    keys: KeyNames,
    thing_histories: HashMap<ThingId, ThingHistory>,
    hurt_seconds: f32,
    scoreboard: Scoreboard,
    feed: Feed,
}

#[derive(Default)]
struct KeyNames {
    ability: String,
    drop: String,
    next_kit: String,
}

/// The recent events of one thing, which its animations depend on.
#[derive(Clone, Copy)]
struct ThingHistory {
    appeared_seconds: f32,
    hurt_seconds: f32,
    spoke_seconds: f32,
    /// The tick at which the robot last spoke, which selects its line.
    spoke_tick: u32,
    faces_left: bool,
}

impl ThingHistory {
    const LONG_AGO: f32 = -1e3;
    const BLANK: Self = Self {
        appeared_seconds: Self::LONG_AGO,
        hurt_seconds: Self::LONG_AGO,
        spoke_seconds: Self::LONG_AGO,
        spoke_tick: 0,
        faces_left: false,
    };
}

pub fn team_rgb(team: Team) -> u32 {
    match team {
        Team::Ember => 0xff7a38,
        Team::Frost => 0x4cb4ff,
    }
}

/// Whether the raider may change kits, in which case the HUD shows the cards of the kits.
pub fn may_choose_kit(raider: &Raider, arena: &Arena) -> bool {
    !raider.alive || raider.is_in_spawn_room(arena)
}

fn team_colour(team: Team) -> Colour {
    Colour::hex(team_rgb(team))
}

impl RobotsView {
    /// Returns `None` unless the client is in a match.
    pub fn new(client: &ClientFrame) -> Option<Self> {
        let scene = client.scene::<Raid>()?.clone();
        let raid = client.round::<Raid>()?;
        let tuning = client.tuning()?;
        let map = raid.arena.map();
        let opening = feedback::opening(scene.sight.raider.team, tuning);
        let mut round = RoundView::new(
            client,
            Land::arena(Arc::new(map.clone())),
            scene.position_px.into(),
            opening,
        );
        round.minimap.reveal(&round.land, Tile::new(0, 0), map.width_tiles() + map.height_tiles());
        Some(Self {
            round,
            arena: Arc::clone(&raid.arena),
            tuning: Arc::clone(tuning),
            content: Arc::clone(client.content()?),
            roster: client.roster().clone(),
            seat: raid.seat,
            is_over: false,
            is_following: client.is_following(),
            wanted_kit: scene.sight.raider.kit,
            keys: KeyNames::default(),
            thing_histories: HashMap::new(),
            hurt_seconds: ThingHistory::LONG_AGO,
            scoreboard: Scoreboard::new(&scene.sight),
            feed: Feed::default(),
            scene,
        })
    }
}

impl ModeView for RobotsView {
    fn is_of(&self, client: &ClientFrame) -> bool {
        client.round::<Raid>().is_some_and(|raid| Arc::ptr_eq(&self.arena, &raid.arena))
    }

    fn update(
        &mut self,
        client: &ClientFrame,
        context: &FrameContext<'_>,
        sounds: &mut Sounds,
        requests: &mut Vec<Request>,
    ) {
        self.round.advance(client, context);
        self.scoreboard.advance(&self.scene.sight, context.frame_seconds);
        let Some(scene) = client.scene::<Raid>().cloned() else {
            self.is_over = true;
            return;
        };
        self.roster = client.roster().clone();
        let before = std::mem::replace(&mut self.scene, scene);
        if self.raider().stance == Stance::Leaping {
            self.round.position = self.scene.position_px.into();
        } else {
            self.round.walk_to(
                self.scene.position_px.into(),
                &self.scene.sight.raider.body,
                sounds,
            );
        }
        self.announce(&before, sounds);
        self.announce_impacts(client.events::<Raid>(), sounds);
        if self.raider().kit != before.sight.raider.kit {
            self.wanted_kit = self.raider().kit;
        }
        if !client.is_only_watching() {
            self.choose_kit(context, sounds, requests);
        }
        self.feed.killer.take_if(|_| self.scene.sight.raider.alive && !before.sight.raider.alive);
        if let Some(raid) = client.round::<Raid>() {
            self.feed.follow(raid, &self.roster, context.seconds);
        }
        if context.controls.pings && !client.is_only_watching() {
            let enemies = self.enemies().map(|enemy| (PingMark::Enemy, enemy));
            requests
                .push(Pings::request(self.round.position + context.controls.pointed_px, enemies));
        }
        let [ability, drop, next_kit] =
            [InputAction::Ability, InputAction::Drop, InputAction::NextChain]
                .map(|action| context.controls.label(action).to_owned());
        self.keys = KeyNames { ability, drop, next_kit };
    }

    fn targets_px(&self) -> Vec<Vec2> {
        self.round.clear_offsets(self.enemies())
    }

    fn adopt_scene(&mut self, client: &ClientFrame) -> Option<Vec2> {
        self.scene = client.scene::<Raid>()?.clone();
        Some(self.scene.position_px.into())
    }

    fn round_mut(&mut self) -> &mut RoundView {
        &mut self.round
    }

    fn draw(&mut self, frame: &mut Frame<'_>, world: &mut World, overlays: Overlays) {
        self.round.shows_map = overlays.large_map;
        self.round.position = self.camera_before_respawn().unwrap_or(self.round.position);
        let draw_entities =
            |painter: &mut WorldPainter<'_, '_>| self.draw_entities(painter, overlays.ghosts);
        let camera = self.round.draw_world(frame, world, self.weather(), draw_entities);
        if !self.is_over {
            self.draw_hud(frame, &camera);
        }
    }

    /// The music is more tense while a core is away from home, and when a team nears the target.
    fn soundscape(&self) -> Soundscape {
        if self.is_over {
            return Soundscape::MENUS;
        }
        let is_tense = self.sight().standings.iter().any(|standing| {
            matches!(standing.core, CoreState::Charging | CoreState::Carried | CoreState::Dropped)
                || standing.score >= self.tuning.reactor.target_points / 5 * 4
        });
        let tension = if is_tense { 1.0 } else { 0.5 };
        Soundscape { biome: Some(self.round.biome()), tension, ..Soundscape::MENUS }
    }
}

impl RobotsView {
    fn choose_kit(
        &mut self,
        context: &FrameContext<'_>,
        sounds: &mut Sounds,
        requests: &mut Vec<Request>,
    ) {
        let stepped =
            (self.wanted_kit as i32 + context.controls.chain_steps).rem_euclid(4) as usize;
        let chosen = Kit::ALL[context.controls.slot.unwrap_or(stepped)];
        if self.may_choose_kit() && chosen != self.wanted_kit {
            self.wanted_kit = chosen;
            requests.push(Request::in_room(RoomRequest::ChooseKit(chosen)));
            sounds.play(Cue::MenuConfirm);
        }
    }

    fn enemies(&self) -> impl Iterator<Item = Vec2> {
        let things = self.scene.things.iter();
        let enemies = things.filter(|seen| seen.thing.kind.stops_bolts_of(self.team()));
        enemies.map(|seen| seen.position_px.into())
    }

    fn may_choose_kit(&self) -> bool {
        may_choose_kit(self.raider(), &self.arena)
    }

    /// Where the camera is while the player is knocked out. It glides to the spawn room just before
    /// the respawn, since after a jump the ground would stay dark until it had been baked.
    fn camera_before_respawn(&self) -> Option<Vec2> {
        let respawn_tick = self.sight().respawn_tick.filter(|_| !self.raider().alive)?;
        let spawn_room = &self.arena.base(self.team()).spawn_room;
        let spawn = in_pixels(spawn_room.get(spawn_room.len() / 2)?.centre());
        let glide_left_s = self.seconds_until(respawn_tick) - GLIDE_ENDS_EARLY_SECONDS;
        let share = (1.0 - glide_left_s / GLIDE_SECONDS).clamp(0.0, 1.0);
        Some(Vec2::from(self.scene.position_px).lerp(spawn, share * share * (3.0 - 2.0 * share)))
    }

    fn sight(&self) -> &Sight {
        &self.scene.sight
    }

    fn raider(&self) -> &Raider {
        &self.scene.sight.raider
    }

    fn team(&self) -> Team {
        self.raider().team
    }

    fn history(&self, id: ThingId) -> ThingHistory {
        self.thing_histories.get(&id).copied().unwrap_or(ThingHistory::BLANK)
    }

    /// The strength of the white flash on a thing that was hit at `hurt_seconds`.
    fn hit_flash(&self, hurt_seconds: f32) -> f32 {
        let fading = 1.0 - (self.round.seconds - hurt_seconds) / HIT_FLASH_SECONDS;
        if self.round.flashes { fading.max(0.0) } else { 0.0 }
    }

    fn seconds_until(&self, tick: u32) -> f32 {
        (tick as f32 / TICK_HZ as f32 - self.scene.elapsed_s).max(0.0)
    }

    fn weather(&self) -> Weather {
        let (saturation, dusk_tint) = match self.raider().stance {
            _ if !self.raider().alive => (0.15, Colour::WHITE.shaded(0.8)),
            Stance::Phased => (0.5, Colour([1.1, 0.95, 1.5, 1.0])),
            Stance::Cloaked => (0.6, Colour::WHITE.shaded(0.75)),
            _ => (1.0, Colour::WHITE),
        };
        Weather { saturation, dusk_tint, ..Weather::FAIR }
    }
}
