//! Turns client frames into pictures and sound, whether the frames come from a live client or a
//! replay.

use glam::Vec2;
use gloam_client::{ClientFrame, Intents, Stage, frame_time};
use gloam_engine::{Audio, Frame, InputState};
use gloam_rules::Biome;

use crate::art::sound::{Sounds, Soundscape, Volumes};
use crate::controls::{CapturedInput, ControlContext, LocalControls};
use crate::modes::{FrameContext, ModeView, Overlays, start_over, view_of};
use crate::screens::theme;
use crate::screens::{IdentityPage, MenuCommand, MenuState, Screens, User};
use crate::settings::PlayerSettings;
use crate::world::World;
use crate::world::backdrop::Backdrop;

/// In each frame call [`read_controls`](Self::read_controls), [`update`](Self::update),
/// [`menus`](Self::menus) and [`draw`](Self::draw). Before `update` and after `menus`, give the
/// client what [`take_intents`](Self::take_intents) returns.
///
/// The presenter never touches the client itself, so inputs leave on time however slow it is.
pub struct Presenter {
    pub settings: PlayerSettings,
    pub screens: Screens,
    pub(super) identity: IdentityPage,

    /// This frame's input, kept for the menus.
    input: InputState,
    controls: LocalControls,
    captured: CapturedInput,
    window_centre: Vec2,
    intents: Intents,

    world: World,
    gpus: Vec<String>,
    backdrop: Backdrop,
    pub(super) round: Option<Box<dyn ModeView>>,
    pub(super) sounds: Sounds,
    seconds: f32,
    /// The time of the last frame, on its client's clock.
    client_seconds: f32,
}

impl Presenter {
    pub fn new(egui: &egui::Context, audio: Audio, settings: PlayerSettings) -> Self {
        theme::install(egui);
        Self {
            settings,
            screens: Screens::default(),
            identity: IdentityPage::default(),
            input: InputState::default(),
            controls: LocalControls::default(),
            captured: CapturedInput::default(),
            window_centre: Vec2::ZERO,
            intents: Intents::default(),
            world: World::default(),
            gpus: Vec::new(),
            backdrop: Backdrop::new([Biome::Forest, Biome::Crystal]),
            round: None,
            sounds: Sounds::new(audio),
            seconds: 0.0,
            client_seconds: 0.0,
        }
    }

    pub fn read_controls(&mut self, input: &InputState) -> &mut Self {
        self.input.clone_from(input);
        let targets_px = self.round.as_ref().map(|round| round.targets_px()).unwrap_or_default();
        let context = ControlContext {
            bindings: &self.settings.bindings,
            toggles: &self.settings.toggles,
            captured: self.captured,
            player_on_screen: self.window_centre,
            targets_px: &targets_px,
            now_s: self.seconds,
        };
        self.controls.read(input, &context);

        self.intents.controls = Some(self.controls.input);
        self
    }

    pub fn take_intents(&mut self) -> Intents {
        std::mem::take(&mut self.intents)
    }

    /// Handles a new frame. `seconds` counts from the window's opening.
    pub fn update(&mut self, seconds: f32, client: Option<&ClientFrame>) {
        match client {
            Some(client) => {
                self.follow(client);
                let pause = self.screens.update_pause(client, self.input.has_focus(), seconds);
                self.intents.requests.extend(pause);
            }
            None => self.round = None,
        }
        self.pass_time(seconds);
    }

    pub(super) fn follow(&mut self, client: &ClientFrame) {
        let seconds = client.now.as_secs_f32();
        let frame_seconds =
            (seconds - std::mem::replace(&mut self.client_seconds, seconds)).max(0.0);
        if let Some(cue) = self.screens.handle_events(client) {
            self.sounds.play(cue);
        }
        self.world.bakes_at_once = client.is_replay();
        self.round = view_of(client, self.round.take());
        if let Some(round) = self.round.as_mut().filter(|_| *client.stage() != Stage::Loading) {
            let controls = &self.controls;
            let settings = &self.settings;
            let context = FrameContext { seconds, frame_seconds, controls, settings };
            round.update(client, &context, &mut self.sounds, &mut self.intents.requests);
        }
    }

    /// Forgets everything before this frame. Call `follow` with the same frame next.
    pub(super) fn start_over(&mut self, client: &ClientFrame) {
        self.client_seconds = client.now.saturating_sub(frame_time(1)).as_secs_f32();
        self.screens.start_over();
        if let Some(round) = &mut self.round {
            start_over(round, client);
        }
    }

    /// Advances the window's clock and the sound, and returns the time since the last call.
    pub(super) fn pass_time(&mut self, seconds: f32) -> f32 {
        let frame_seconds = seconds - std::mem::replace(&mut self.seconds, seconds);
        let scape = self.round.as_ref().map_or(Soundscape::MENUS, |round| round.soundscape());
        self.sounds.set_volumes(Volumes::from(&self.settings));
        self.sounds.advance(frame_seconds, scape);
        frame_seconds
    }

    pub fn menus(&mut self, ui: &mut egui::Ui, state: MenuState<'_>) -> Option<MenuCommand> {
        let is_playing = matches!(state, MenuState::Playing { .. });
        let Self { settings, identity, input, controls, gpus, seconds, intents, .. } = self;
        let command = self.screens.show(
            ui,
            state,
            User { settings, identity, input, controls, gpus, now_s: *seconds },
            intents,
        );
        // A second pass of the same frame must not see its presses again.
        self.input.end_frame();
        theme::take_cues(ui.ctx()).into_iter().for_each(|cue| self.sounds.play(cue));
        self.captured = CapturedInput {
            keys: self.screens.holds_controls() || !self.screens.is_in_round(),
            pointer: ui.ctx().egui_wants_pointer_input(),
            map_clicks: self.round.as_ref().is_some_and(|round| round.has_map_to_mark()),
        };
        let is_aiming =
            self.round.is_some() && is_playing && !self.captured.keys && !self.captured.pointer;
        if is_aiming {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
        }
        command
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>) {
        self.window_centre = frame.size().as_vec2() / 2.0;
        frame.gpu().choices().clone_into(&mut self.gpus);
        self.world.quality = self.settings.quality;
        self.world.now_s = self.seconds;
        let overlays = Overlays {
            ghosts: self.screens.net_graph.shows_ghosts(),
            large_map: self.controls.shows_map,
        };
        match &mut self.round {
            Some(round) if self.screens.covers_cave() => round.draw_behind_screen(frame),
            Some(round) => round.draw(frame, &mut self.world, overlays),
            None => self.backdrop.draw(frame, &mut self.world, self.seconds),
        }
    }
}
