//! The window's event loop, which paces frames and recovers from a lost GPU.

use std::ops::ControlFlow::{self, Continue};
use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{self, ActiveEventLoop, EventLoop};
use winit::window::{Fullscreen, Icon, Window, WindowId};

use crate::adapters::AdapterPreference;
use crate::display::{self, Display};
use crate::frame::Renderer;
use crate::pads::Pads;
use crate::quit_shortcut::QuitShortcut;
use crate::surface::Surface;
use crate::{Error, Frame, InputState, Pace, Texture};

const FIRST_SIZE: LogicalSize<u32> = LogicalSize::new(1280, 720);
/// The time between updates while nothing can be shown.
const HIDDEN_FRAME: Duration = Duration::from_millis(50);
/// The time between tries to reopen the GPU. A driver that resets takes a while to come back.
const REOPEN_INTERVAL: Duration = Duration::from_secs(1);
/// The game gives up once no GPU has shown anything in this many tries.
const MAX_REOPENINGS: u32 = 20;

/// What the window runs. It is dropped when the window closes.
pub trait WindowApp {
    /// The window's icon, as a PNG with 8 bits each of red, green, blue and alpha.
    const ICON: Option<&'static [u8]> = None;

    fn title(&self) -> String;
    fn display(&self) -> Display {
        Display::default()
    }
    /// Is called at the start of each frame, also while the window is hidden. Returning `Break`
    /// closes the window.
    fn update(&mut self, input: &InputState) -> ControlFlow<()>;
    /// Is called when the player asks to close the window. Returning false keeps it open.
    fn may_close(&mut self) -> bool {
        true
    }
    /// Lays out the menus, which may take more than one call in a frame.
    fn menus(&mut self, ui: &mut egui::Ui);
    fn draw(&mut self, frame: &mut Frame<'_>);
}

/// Opens a window and runs the game that `start` makes, until either of them ends.
pub fn run<G: WindowApp>(
    title: &str,
    start: impl FnOnce(&egui::Context) -> G,
) -> Result<(), Error> {
    let no_display = |error: winit::error::EventLoopError| Error::NoDisplay(cause_of(&error));
    let mut app = App { title, start: Some(start), open: None, result: Ok(()) };
    let mut event_loop = EventLoop::builder();
    // The default menu's Quit ends the process at once, so `QuitShortcut` takes its place.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut event_loop, false);
    event_loop.build().map_err(no_display)?.run_app(&mut app).map_err(no_display)?;
    app.result
}

/// winit starts its messages with a place in its own source, which tells a player nothing.
fn cause_of(error: &impl std::fmt::Display) -> String {
    let message = error.to_string();
    let cause = message.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    cause.map_or(&*message, |(_, cause)| cause).trim_end_matches('.').to_owned()
}

struct App<'a, G, F> {
    title: &'a str,
    start: Option<F>,
    open: Option<OpenWindow<G>>,
    result: Result<(), Error>,
}

impl<G, F> App<'_, G, F> {
    fn follow(&mut self, event_loop: &ActiveEventLoop, flow: Result<ControlFlow<()>, Error>) {
        if !matches!(flow, Ok(Continue(()))) {
            self.result = flow.map(drop);
            event_loop.exit();
        }
    }
}

impl<G: WindowApp, F: FnOnce(&egui::Context) -> G> ApplicationHandler for App<'_, G, F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(start) = self.start.take() else { return };
        match OpenWindow::new(event_loop, self.title, start) {
            Ok(open) => self.open = Some(open),
            Err(error) => self.follow(event_loop, Err(error)),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        let is_quit = cfg!(target_os = "macos") && open.quit_shortcut.is_completed_by(&event);
        let event = if is_quit { WindowEvent::CloseRequested } else { event };
        open.input.handle(&event);
        let _ = open.egui_input.on_window_event(&open.window, &event);
        match event {
            WindowEvent::CloseRequested if open.game.may_close() => event_loop.exit(),
            WindowEvent::CloseRequested => {
                // The game wants to ask a question first, so the window must be visible.
                open.window.set_minimized(false);
                open.window.focus_window();
            }
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Occluded(occluded) => open.occluded = occluded,
            WindowEvent::RedrawRequested if !event_loop.exiting() => {
                let flow = open.run_frame_if_due();
                self.follow(event_loop, flow);
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = self.open.as_mut().filter(|_| !event_loop.exiting()) else { return };
        let flow = open.ask_for_frame_if_due();
        let wake = open.redraw_asked_at.map_or(open.next_frame, |at| at + HIDDEN_FRAME);
        event_loop.set_control_flow(event_loop::ControlFlow::WaitUntil(wake));
        self.follow(event_loop, Ok(flow));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface and the clipboard must be dropped while the display is still connected.
        self.open = None;
    }
}

struct OpenWindow<G> {
    game: G,
    renderer: Renderer,
    /// This is `None` from the loss of a device until another is open.
    surface: Option<Surface>,
    gpu_preference: AdapterPreference,
    egui_input: egui_winit::State,
    window: Arc<Window>,
    input: InputState,
    quit_shortcut: QuitShortcut,
    pads: Pads,
    title: String,
    display: Display,
    occluded: bool,
    next_frame: Instant,
    redraw_asked_at: Option<Instant>,
    /// The tries to reopen the GPU since a frame was last shown.
    reopenings: u32,
    reopened_at: Instant,
    /// The error that has kept frames from being shown.
    loss: Option<Error>,
}

impl<G: WindowApp> OpenWindow<G> {
    fn new(
        event_loop: &ActiveEventLoop,
        title: &str,
        start: impl FnOnce(&egui::Context) -> G,
    ) -> Result<Self, Error> {
        let attributes = Window::default_attributes().with_title(title).with_inner_size(FIRST_SIZE);
        // Desktops find a window's entry, and under Wayland its icon, by this name.
        #[cfg(target_os = "linux")]
        let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
            attributes,
            title.to_lowercase(),
            title.to_lowercase(),
        );
        let window = event_loop.create_window(attributes.with_window_icon(G::ICON.and_then(icon)));
        let window = Arc::new(window.map_err(|error| Error::NoDisplay(cause_of(&error)))?);
        let renderer = Renderer::new(Pace::RealTime);
        let game = start(&renderer.menus.context);
        let display = Display { gpu: game.display().gpu, ..Display::default() };
        let gpu_preference = AdapterPreference::new(display.gpu.clone());
        let surface = Surface::open(Arc::clone(&window), &gpu_preference)?;
        let egui_input = egui_winit::State::new(
            renderer.menus.context.clone(),
            egui::ViewportId::ROOT,
            &window,
            Some(window.scale_factor() as f32),
            None,
            Some(surface.gpu.max_texture_side() as usize),
        );
        Ok(Self {
            game,
            renderer,
            surface: Some(surface),
            gpu_preference,
            egui_input,
            window,
            input: InputState::default(),
            quit_shortcut: QuitShortcut::default(),
            pads: Pads::open(),
            title: title.to_owned(),
            display,
            redraw_asked_at: None,
            reopenings: 0,
            reopened_at: Instant::now(),
            loss: None,
            occluded: false,
            next_frame: Instant::now(),
        })
    }

    /// Requests a redraw, and updates the game if the last request has gone unanswered. Wayland
    /// never says that a window is hidden, and only leaves the request unanswered.
    fn ask_for_frame_if_due(&mut self) -> ControlFlow<()> {
        let now = Instant::now();
        if now < self.redraw_asked_at.map_or(self.next_frame, |at| at + HIDDEN_FRAME) {
            return Continue(());
        }
        self.window.request_redraw();
        let is_unanswered = self.redraw_asked_at.replace(now).is_some();
        if !is_unanswered {
            return Continue(());
        }
        tracing::trace!("skipped a frame, since the display has not asked for one");
        self.update_game()
    }

    fn run_frame_if_due(&mut self) -> Result<ControlFlow<()>, Error> {
        let started = Instant::now();
        if started < self.next_frame {
            return Ok(Continue(()));
        }
        self.redraw_asked_at = None;
        self.update_display();
        self.reopen_gpu_if_lost(started)?;
        // Waiting for the display comes first, so that what is then drawn is fresh.
        let visible = self.surface.as_mut().filter(|_| !self.occluded);
        let picture = visible.map(Surface::acquire).transpose()?.flatten();
        let flow = self.update_game();
        if picture.is_none() {
            tracing::trace!("skipped a frame, since there is nothing to draw on");
        }
        // A failure here is a lost device, which the next frame deals with.
        let period = picture.and_then(|picture| self.show(picture)).unwrap_or(HIDDEN_FRAME);
        self.next_frame = display::next_frame(self.next_frame, started, period);
        Ok(flow)
    }

    fn update_game(&mut self) -> ControlFlow<()> {
        while let Some(event) = self.pads.poll() {
            self.input.handle_pad(event);
        }
        let flow = self.game.update(&self.input);
        self.input.end_frame();
        self.update_title();
        flow
    }

    fn reopen_gpu_if_lost(&mut self, now: Instant) -> Result<(), Error> {
        if let Some(surface) = &self.surface
            && let Err(loss) = surface.gpu.check()
        {
            self.gpu_preference.note_loss(&surface.gpu.name, now - surface.opened_at);
            tracing::warn!("opening the GPU again, after {loss:?}");
            // Everything on the old device must be dropped before a new device is requested.
            self.surface = None;
            self.loss = Some(loss);
        }
        let is_waiting = self.reopenings > 0 && now < self.reopened_at + REOPEN_INTERVAL;
        if self.surface.is_some() || is_waiting {
            return Ok(());
        }
        self.reopenings += 1;
        self.reopened_at = now;
        match Surface::open(Arc::clone(&self.window), &self.gpu_preference) {
            Ok(surface) => self.surface = Some(surface),
            Err(error) => self.loss = self.loss.take().or(Some(error)),
        }
        self.loss.take_if(|_| self.reopenings > MAX_REOPENINGS).map_or(Ok(()), Err)
    }

    fn update_display(&mut self) {
        let display = self.game.display();
        if display.full_screen != self.display.full_screen {
            self.window.set_fullscreen(display.full_screen.then_some(Fullscreen::Borderless(None)));
        }
        if display.gpu != self.display.gpu {
            self.surface = None;
            self.gpu_preference = AdapterPreference::new(display.gpu.clone());
        }
        if let Some(surface) = &mut self.surface {
            surface.set_vsync(display.vsync);
        }
        self.display = display;
    }

    /// Draws and presents a frame. Returns the time until the next frame, if this one was shown.
    fn show(&mut self, picture: wgpu::SurfaceTexture) -> Option<Duration> {
        let game = &mut self.game;
        let renderer = &mut self.renderer;
        let gpu = &self.surface.as_ref()?.gpu;
        let menu_input = self.egui_input.take_egui_input(&self.window);
        let output = renderer.menus.run(gpu, menu_input, |ui| game.menus(ui));
        self.egui_input.handle_platform_output(&self.window, output.platform);
        if output.wants_paste {
            let text = self.egui_input.clipboard_text().unwrap_or_default();
            self.egui_input.egui_input_mut().events.push(egui::Event::Paste(text));
        }
        let screen = Texture::new(&picture.texture);
        let cost = renderer.render(gpu, &screen, |frame| game.draw(frame)).ok()?;
        self.window.pre_present_notify();
        gpu.queue.present(picture);
        tracing::trace!(cost.draw_calls, ?cost.preparation, "shown");
        self.reopenings = 0;
        self.loss = None;
        Some(self.display.frame_period(self.input.has_focus(), gpu.is_software()))
    }

    fn update_title(&mut self) {
        let title = self.game.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }
}

fn icon(png: &[u8]) -> Option<Icon> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let size = reader.next_frame(&mut pixels).ok()?;
    Icon::from_rgba(pixels, size.width, size.height).ok()
}
