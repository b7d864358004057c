//! How fast the busiest scenes are drawn. It opens a window, so it needs a display.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use glam::{UVec2, uvec2};
use gloam_engine::{Display, Error, Frame, InputState, WindowApp};
use gloam_gallery::{BusyScene, OfflineGame, Viewer};

const SCENES: [BusyScene; 4] = [
    BusyScene::Crowd,
    BusyScene::Brawl,
    BusyScene::Trek { map_tiles: 64 },
    BusyScene::Trek { map_tiles: 1024 },
];
const WARM_UP: Duration = Duration::from_secs(1);
const WATCHED: Duration = Duration::from_secs(5);
const PREPARED_FRAMES: usize = 300;
const LARGE: UVec2 = uvec2(3840, 2160);

fn main() -> Result<(), Error> {
    println!("{:<26} {:>9} {:>12}", "1280 x 720 window", "frames/s", "of clearing");
    gloam_engine::run("Gloamrun benchmark", FrameRateTest::new)?;

    for size in [uvec2(1280, 720), LARGE] {
        let title = format!("Preparing {} x {}", size.x, size.y);
        println!("\n{title:<26} {:>9} {:>9} {:>9} {:>11}", "median", "99%", "worst", "draw calls");
        for scene in SCENES {
            let Timings { preparation, most_draw_calls, .. } = time(scene, size)?;
            let [median, slow, worst] = [50, 99, 100].map(|pct| percentile_ms(&preparation, pct));
            println!(
                "{:<26} {median:>6.2} ms {slow:>6.2} ms {worst:>6.2} ms {most_draw_calls:>11}",
                name_of(Some(scene))
            );
        }
    }

    println!("\nHigh preset at 3840 x 2160, until the GPU has finished");
    if gloam_engine::Offscreen::new(1, 1)?.gpu().is_software() {
        println!("Not measured: this machine has no GPU.");
        return Ok(());
    }
    for scene in SCENES {
        let median = percentile_ms(&time(scene, LARGE)?.drawing, 50);
        println!("{:<26} {median:>6.2} ms", name_of(Some(scene)));
    }
    Ok(())
}

fn name_of(scene: Option<BusyScene>) -> String {
    scene.map_or("Clearing".to_owned(), |scene| format!("{scene:?}"))
}

fn percentile_ms(times: &[Duration], pct: usize) -> f64 {
    let mut times = times.to_vec();
    times.sort();
    times[(times.len() - 1) * pct / 100].as_secs_f64() * 1e3
}

#[derive(Default)]
struct Timings {
    /// The thread's own CPU time, from reading the client to submitting the commands.
    preparation: Vec<Duration>,
    drawing: Vec<Duration>,
    most_draw_calls: usize,
}

/// Times a scene offscreen. No frame overlaps the next there, so a software renderer's threads do
/// not count as the CPU's preparation.
fn time(scene: BusyScene, size: UVec2) -> Result<Timings, Error> {
    let mut viewer = Viewer::of(size, |egui| scene.start(egui))?;
    viewer.window = viewer.window.in_real_time();
    viewer.settle()?;
    let mut timings = Timings::default();
    for _ in 0..PREPARED_FRAMES {
        viewer.game.run_network(OfflineGame::FRAME);
        let started = Instant::now();
        let cpu_time = ThreadTime::now();
        viewer.game.update();
        viewer.window.run_menus(Vec::new(), |ui| viewer.game.menus(ui));
        let updating = started.elapsed();
        let cost = viewer.render()?;
        timings.preparation.push(cpu_time.elapsed());
        timings.drawing.push(started.elapsed() - updating - cost.preparation);
        timings.most_draw_calls = timings.most_draw_calls.max(cost.draw_calls);
    }
    Ok(timings)
}

/// An app that draws empty frames, and then each scene, as fast as it can. The server and its bots
/// share the thread.
struct FrameRateTest {
    laps: std::vec::IntoIter<(BusyScene, OfflineGame)>,
    lap: Option<(BusyScene, OfflineGame)>,
    lap_started: Instant,
    last_frame: Instant,
    frames: u32,
    clearing_per_s: Option<f64>,
}

impl FrameRateTest {
    fn new(egui: &egui::Context) -> Self {
        let laps = Vec::from(SCENES.map(|scene| (scene, scene.start(egui)))).into_iter();
        let now = Instant::now();
        Self { laps, lap: None, lap_started: now, last_frame: now, frames: 0, clearing_per_s: None }
    }

    fn end_lap(&mut self) -> ControlFlow<()> {
        let per_s = f64::from(std::mem::take(&mut self.frames)) / WATCHED.as_secs_f64();
        let ratio = *self.clearing_per_s.get_or_insert(per_s) / per_s;
        let name = name_of(self.lap.as_ref().map(|lap| lap.0));
        println!("{name:<26} {per_s:>9.1} {:>12}", format!("1/{ratio:.1}"));
        self.lap = self.laps.next();
        self.lap_started = Instant::now();
        if self.lap.is_some() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

impl WindowApp for FrameRateTest {
    fn title(&self) -> String {
        name_of(self.lap.as_ref().map(|lap| lap.0))
    }

    fn display(&self) -> Display {
        Display { vsync: false, ..Display::default() }
    }

    fn update(&mut self, _: &InputState) -> ControlFlow<()> {
        let last_frame = std::mem::replace(&mut self.last_frame, Instant::now());
        if let Some((_, game)) = &mut self.lap {
            game.run_network(self.last_frame - last_frame);
            game.update();
        }
        if self.lap_started.elapsed() > WARM_UP + WATCHED {
            return self.end_lap();
        }
        self.frames += u32::from(self.lap_started.elapsed() > WARM_UP);
        ControlFlow::Continue(())
    }

    fn menus(&mut self, ui: &mut egui::Ui) {
        if let Some((_, game)) = &mut self.lap {
            game.menus(ui);
        }
    }

    fn draw(&mut self, frame: &mut Frame<'_>) {
        if let Some((_, game)) = &mut self.lap {
            game.draw(frame);
        }
    }
}
