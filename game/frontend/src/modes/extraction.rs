//! A round of Extraction on screen.

mod carried;
mod character;
mod contract_trail;
mod contracts;
mod draw_entities;
mod feedback;
mod friends;
mod hud;
mod items;
mod landmarks;
mod map_markers;
mod rivals;
mod sprites;
mod trail;

use std::sync::Arc;

use glam::Vec2;
use gloam_client::extraction::Scene;
use gloam_client::{ClientFrame, Run, Stage};
use gloam_engine::{Colour, Frame};
use gloam_protocol::{PingMark, Request, Roster};
use gloam_rules::extraction::{Action, Briefing, Inventory, Pathfinder, Phase, Survey, ThingKind};
use gloam_rules::taming::{ChainKind, Content, Key, RunEnd};
use gloam_rules::{MAX_SEATS, Tile, Tuning};

use self::contract_trail::ContractTrail;
use self::items::{ItemLine, UsedItem};
use self::rivals::Hunter;
use crate::art::atmosphere::Atmosphere;
use crate::art::palette::{DANGER, STORM};
use crate::art::sound::{Sounds, Soundscape};
use crate::controls::AimDevice;
use crate::controls::InputAction::{NextChain, NextContract, Pack, Primary, Remedy};
use crate::coordinates::{in_pixels, tile_at};
use crate::modes::hud::pings::Pings;
use crate::modes::round_view::RoundView;
use crate::modes::{FrameContext, MEMORY_S, ModeView, Overlays};
use crate::world::{Land, Weather, World};

/// A player who has stood still for this long stops facing the way that they last walked.
const IDLE_S: f32 = MEMORY_S as f32 - 1.0;

pub struct ExtractionView {
    round: RoundView,
    tuning: Arc<Tuning>,
    content: Arc<Content>,
    briefing: Briefing,
    roster: Arc<Roster>,
    /// Whether the player is spectating a friend, whose view this is.
    is_following: bool,
    /// Whether the player is spectating or watching a replay.
    is_only_watching: bool,
    /// Whether rivals still leave the player alone.
    is_newcomer: bool,

    scene: Scene,
    inventory: Inventory,
    survey: Arc<Survey>,
    pathfinder: Pathfinder,
    /// The contract to which the player has asked the trail to lead.
    contract_trail: Option<ContractTrail>,
    unannounced_contracts: Vec<Key>,
    item_lines: Vec<ItemLine>,
    used_item: Option<UsedItem>,
    hunter: Option<Hunter>,
    /// The offset from the player to the pointer, in the world's pixels.
    pointed_px: Vec2,
    /// The action that a click on the large map would send, as of the last frame drawn.
    pointed_mark: Option<Action>,
    in_fight: bool,
    is_over: bool,
    end: Option<RunEnd>,
    /// The direction in which each seat's player last walked.
    headings: [Vec2; MAX_SEATS],
    walked_at_s: [f32; MAX_SEATS],
    next_chain_key: String,
    mark_key: String,
    pack_key: String,
    remedy_key: String,
    contract_key: String,
    /// The keys that move the cursor on the large map, if the player points with keys.
    cursor_keys: Option<String>,
}

impl ExtractionView {
    /// Returns `None` unless the client is in a round of Extraction.
    pub fn new(client: &ClientFrame) -> Option<Self> {
        let scene = client.scene::<Run>()?.clone();
        let run = client.round::<Run>()?;
        let tuning = client.tuning()?;
        let rules = client.rules()?;
        let own_profile = client.profile().filter(|_| !client.is_only_watching());

        let mut round = RoundView::new(
            client,
            Land::cave(Arc::clone(&run.map)),
            scene.position_px.into(),
            character::opening(client.content()?.cave(run.briefing.cave)),
        );
        round
            .minimap
            .outline(&run.map, |tile| map_markers::unexplored_colour(&run.briefing.depth, tile));
        Some(Self {
            round,
            tuning: Arc::clone(tuning),
            content: Arc::clone(client.content()?),
            briefing: run.briefing,
            roster: client.roster().clone(),
            is_following: client.is_following(),
            is_only_watching: client.is_only_watching(),
            is_newcomer: own_profile.is_some_and(|profile| profile.journal.is_newcomer(rules)),
            scene,
            inventory: run.inventory.clone().unwrap_or_default(),
            survey: Arc::clone(&run.survey),
            pathfinder: Pathfinder::default(),
            contract_trail: None,
            unannounced_contracts: Vec::new(),
            item_lines: Vec::new(),
            used_item: None,
            hunter: None,
            pointed_px: Vec2::ZERO,
            pointed_mark: None,
            in_fight: false,
            is_over: false,
            end: None,
            headings: [Vec2::X; MAX_SEATS],
            walked_at_s: [client.now.as_secs_f32(); MAX_SEATS],
            next_chain_key: String::new(),
            mark_key: String::new(),
            pack_key: String::new(),
            remedy_key: String::new(),
            contract_key: String::new(),
            cursor_keys: None,
        })
    }
}

impl ModeView for ExtractionView {
    fn is_of(&self, client: &ClientFrame) -> bool {
        client.round::<Run>().is_some_and(|run| {
            Arc::ptr_eq(&self.round.land.map, &run.map) && run.briefing == self.briefing
        })
    }

    fn update(
        &mut self,
        client: &ClientFrame,
        context: &FrameContext<'_>,
        sounds: &mut Sounds,
        requests: &mut Vec<Request>,
    ) {
        self.round.advance(client, context);
        self.round.lantern_light = self.look_of(self.briefing.seat).lantern.light();
        context.controls.label(NextChain).clone_into(&mut self.next_chain_key);
        context.controls.label(Primary).clone_into(&mut self.mark_key);
        context.controls.label(Pack).clone_into(&mut self.pack_key);
        context.controls.label(Remedy).clone_into(&mut self.remedy_key);
        context.controls.label(NextContract).clone_into(&mut self.contract_key);
        let points_by_keys =
            context.controls.aim_device == AimDevice::Keys && !self.is_only_watching;
        self.cursor_keys = points_by_keys.then(|| context.controls.aim_label());
        self.pointed_px = context.controls.pointed_px;
        let Some(scene) = client.scene::<Run>().cloned() else {
            self.is_over = true;
            if let Stage::Results(report) = client.stage()
                && !self.is_following
            {
                self.announce_end(report.end, sounds);
            }
            return;
        };
        let before = std::mem::replace(&mut self.scene, scene);
        self.round.walk_to(self.scene.position_px.into(), &self.scene.sight.runner.body, sounds);
        self.announce_changes(&before, context, sounds);
        for notice in client.events::<Run>() {
            self.announce_notice(notice, sounds);
        }
        if let Some(run) = client.round::<Run>() {
            self.note_run(run, sounds);
            let step = run.step_chain(context.controls.chain_steps);
            requests.extend(
                step.filter(|_| !self.in_fight && !self.is_following).map(Request::in_room),
            );
        }
        requests.extend(
            self.pointed_mark.clone().filter(|_| context.controls.marks).map(Request::in_room),
        );
        if context.controls.follows_next_contract && !self.is_only_watching {
            self.follow_next_contract(sounds, requests);
        }
        if context.controls.pings && !self.is_following {
            let monsters = self.monsters().map(|monster| (PingMark::Monster, monster));
            let things = monsters.chain(self.portals().map(|portal| (PingMark::Portal, portal)));
            requests.push(Pings::request(self.position() + context.controls.pointed_px, things));
        }
        self.announce_contracts(sounds);
        self.watch_rivals(sounds);
        self.note_headings();
        self.recall(&[tile_at(self.position())]);
    }

    fn adopt_scene(&mut self, client: &ClientFrame) -> Option<Vec2> {
        self.scene = client.scene::<Run>()?.clone();
        Some(self.scene.position_px.into())
    }

    fn round_mut(&mut self) -> &mut RoundView {
        &mut self.round
    }

    fn recall(&mut self, trail: &[Tile]) {
        for &tile in trail {
            self.round.minimap.reveal(
                &self.round.land,
                tile,
                self.tuning.view.minimap_reveal_tiles,
            );
        }
    }

    fn targets_px(&self) -> Vec<Vec2> {
        self.round.clear_offsets(self.monsters())
    }

    fn has_map_to_mark(&self) -> bool {
        true
    }

    fn draw_behind_screen(&mut self, frame: &mut Frame<'_>) {
        self.draw_clock_and_danger(frame);
    }

    fn draw(&mut self, frame: &mut Frame<'_>, world: &mut World, overlays: Overlays) {
        self.round.shows_map = overlays.large_map;
        self.find_the_way(world.bakes_at_once);
        let draw_entities = |painter: &mut crate::world::WorldPainter<'_, '_>| {
            self.draw_entities(painter, overlays.ghosts)
        };
        let camera = self.round.draw_world(frame, world, self.weather(), draw_entities);
        if !self.is_over {
            self.draw_hud(frame, &camera);
        }
    }

    fn soundscape(&self) -> Soundscape {
        const STORM_EARSHOT_PX: f32 = 700.0;
        if self.is_over {
            return Soundscape::MENUS;
        }
        let tension: f32 = match self.phase() {
            Phase::Exploring => 0.0,
            Phase::Closing => 0.5,
            Phase::LastStretch => 1.0,
        };
        let shelter_px = |(centre, radius)| radius - self.position().distance(centre);
        let storm = self.calm().map_or(0.0, |calm| 1.0 - shelter_px(calm) / STORM_EARSHOT_PX);
        Soundscape {
            biome: Some(self.round.biome()),
            atmosphere: Atmosphere::of(self.character()),
            tension: tension.max(if self.in_fight { 0.7 } else { 0.0 }),
            storm: storm.clamp(0.0, 1.0),
        }
    }
}

impl ExtractionView {
    fn note_run(&mut self, run: &Run, sounds: &mut Sounds) {
        if let Some(inventory) =
            run.inventory.as_ref().filter(|&inventory| *inventory != self.inventory)
        {
            self.announce_loot(inventory);
            let before = std::mem::replace(&mut self.inventory, inventory.clone());
            self.note_met_contracts(&before);
        }
        let before = std::mem::replace(&mut self.survey, Arc::clone(&run.survey));
        self.announce_survey(&before, sounds);
        self.announce_rising(&before, sounds);
        let in_fight = run.is_fighting();
        if in_fight && !self.in_fight {
            self.announce_encounter(
                run.fight.as_ref().is_some_and(|fight| fight.foe.is_guardian),
                sounds,
            );
        }
        self.in_fight = in_fight;
    }

    fn note_headings(&mut self) {
        let others = self.scene.things.iter().filter_map(|seen| match seen.thing.kind {
            ThingKind::Player { seat, .. } => Some((seat, Vec2::from(seen.velocity_px_per_s))),
            _ => None,
        });
        let own = (self.briefing.seat, in_pixels(self.scene.sight.runner.body.velocity));
        for (seat, velocity) in others.chain([own]).filter(|(_, velocity)| velocity.length() > 1.0)
        {
            if let Some(heading) = self.headings.get_mut(seat.index()) {
                *heading = velocity.normalize();
                self.walked_at_s[seat.index()] = self.round.seconds;
            }
        }
        for (seat, heading) in self.headings.iter_mut().enumerate() {
            if self.round.seconds > self.walked_at_s[seat] + IDLE_S {
                *heading =
                    if seat == self.briefing.seat.index() { self.round.aim } else { Vec2::X };
            }
        }
    }

    fn position(&self) -> Vec2 {
        self.round.position
    }

    fn portals(&self) -> impl Iterator<Item = Vec2> {
        self.scene.sight.portals.iter().copied().map(in_pixels)
    }

    fn monsters(&self) -> impl Iterator<Item = Vec2> {
        let monsters = self
            .scene
            .things
            .iter()
            .filter(|seen| matches!(seen.thing.kind, ThingKind::Monster { .. }));
        monsters.map(|seen| seen.position_px.into())
    }

    fn phase(&self) -> Phase {
        Phase::at(self.scene.sight.elapsed_ticks, &self.tuning)
    }

    fn danger(&self) -> f32 {
        f32::from(self.scene.sight.danger_permille) / 1000.0
    }

    fn is_in_storm(&self) -> bool {
        !self.scene.sight.is_inside_zone(&self.briefing.zone)
    }

    /// The centre and radius of the safe circle, once the storm has begun to close.
    fn calm(&self) -> Option<(Vec2, f32)> {
        let circle = (in_pixels(self.briefing.zone.centre), self.scene.zone_radius_px);
        (self.phase() > Phase::Exploring).then_some(circle)
    }

    fn chain_kind(&self, index: u8) -> &ChainKind {
        self.content.chains.get(usize::from(index)).unwrap_or(self.content.basic_chain())
    }

    fn weather(&self) -> Weather {
        let danger = self.danger();
        let mut weather = Weather {
            calm: self.calm(),
            saturation: (1.0 - danger * 1.6).max(0.0),
            vignette: STORM.mix(DANGER, danger).shaded(0.14),
            vignette_reach: danger.sqrt() * 0.85,
            ..self.calm_weather()
        };
        if self.phase() == Phase::LastStretch {
            let throb =
                0.5 + 0.5 * (self.round.seconds * 3.0).sin() * f32::from(self.round.flashes);
            weather.dusk_tint = Colour([1.25 + 0.25 * throb, 0.82, 0.8, 1.0]);
        }
        weather
    }
}
