//! A virtual display with the game on it, which a test operates by real key presses.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use gloam_rules::taming::RunEnd;
use tempfile::TempDir;

use super::recording::RecordingWatcher;
use super::steering::Steering;
use crate::harness::{eventually, gloamrun};

/// The window's titles during a round or a match.
const PLAYING_SCREENS: [&str; 3] = ["Round", "Fight", "Following"];
/// The window's titles once play is over, besides the labels of the ends of a run.
const OTHER_ENDINGS: [&str; 3] = ["Victory", "Defeat", "Disconnected"];
pub const SHRUNK_CENTRE_PX: [i32; 2] = [160, 90];
const LOG_FILTER: &str = "gloam_frontend=info,gloam_engine=trace,gloam_host=info,gloam_server=info";
const POLL: Duration = Duration::from_millis(40);

pub struct KillOnDrop(pub Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[derive(Default)]
struct Log {
    /// Frames that were run while the window was hidden, and so were not drawn.
    skipped_frames: u64,
    shown_frames: u64,
    other_lines: String,
}

pub struct Desktop {
    /// Only a failing test waits this long for anything.
    pub patience: Duration,
    game: KillOnDrop,
    _xvfb: KillOnDrop,
    data_dir: TempDir,
    pub display: String,
    window: String,
    log: Arc<Mutex<Log>>,
    pub(super) recordings: RecordingWatcher,
    pub(super) steering: Steering,
}

impl Desktop {
    /// Runs `gloamrun play` with these arguments, and gives its window the keyboard focus.
    pub fn play(words: &str) -> Self {
        Self::run(gloamrun(&format!("play {words}")))
    }

    pub fn run(command: Command) -> Self {
        Self::run_after(command, |_| {})
    }

    /// `prepare` is given the display's name before the game starts.
    pub fn run_after(mut command: Command, prepare: impl FnOnce(&str)) -> Self {
        let mut xvfb = Command::new("Xvfb")
            .args("-displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset".split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map(KillOnDrop)
            .expect("window tests need Xvfb and xdotool, which ./x test installs");
        let number = BufReader::new(xvfb.0.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.unwrap().unwrap());

        prepare(&display);
        let data_dir = TempDir::new().unwrap();
        command.arg("--data-dir").arg(data_dir.path()).stderr(Stdio::piped());
        command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY");
        command.env("GLOAMRUN_LOG", LOG_FILTER);
        let mut game = KillOnDrop(command.spawn().unwrap());
        let log = follow(BufReader::new(game.0.stderr.take().unwrap()));

        let mut desktop = Self {
            patience: Duration::from_secs(300),
            game,
            _xvfb: xvfb,
            recordings: RecordingWatcher::start(data_dir.path()),
            data_dir,
            display,
            window: String::new(),
            log,
            steering: Steering::default(),
        };
        desktop.until(|desktop| {
            desktop.window = desktop.xdotool("search --onlyvisible --name ^Gloamrun");
            !desktop.window.is_empty()
        });
        desktop.on_window("windowfocus --sync", "");
        desktop
    }

    pub fn xdotool(&self, words: &str) -> String {
        let mut xdotool = Command::new("xdotool");
        let output = xdotool.args(words.split_whitespace()).env("DISPLAY", &self.display).output();
        String::from_utf8_lossy(&output.unwrap().stdout).trim().to_owned()
    }

    pub fn on_window(&self, verb: &str, rest: &str) -> String {
        self.xdotool(&format!("{verb} {} {rest}", self.window))
    }

    /// The window's title, after the game's name.
    pub fn screen(&self) -> String {
        self.on_window("getwindowname", "").trim_start_matches("Gloamrun - ").to_owned()
    }

    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + self.patience;
        while !is_done(self) {
            let is_running = self.game.0.try_wait().unwrap().is_none();
            let log = self.log.lock().unwrap();
            let is_hopeful = is_running && Instant::now() < deadline;
            assert!(is_hopeful, "{}", log.other_lines);
            drop(log);
            thread::sleep(POLL);
        }
    }

    pub fn data_dir(&self) -> &Path {
        self.data_dir.path()
    }

    pub fn ask_to_close(&self) {
        super::x11::ask_to_close(&self.display, self.window.parse().unwrap());
    }

    /// Waits for the game to exit successfully, and returns its data folder.
    pub fn wait_for_exit(mut self) -> TempDir {
        eventually(|| self.game.0.try_wait().unwrap().is_some());
        assert!(self.game.0.wait().unwrap().success());
        self.data_dir
    }

    pub fn has_logged(&self, words: &str) -> bool {
        self.log.lock().unwrap().other_lines.contains(words)
    }

    pub fn is_over(&self) -> bool {
        let screen = self.screen();
        RunEnd::ALL.map(RunEnd::label).contains(&&*screen) || OTHER_ENDINGS.contains(&&*screen)
    }

    /// Waits until play has begun and this many more frames have run, shown or not. Returns early
    /// if play ends.
    pub fn wait_frames(&mut self, count: u64) {
        self.until(|desktop| PLAYING_SCREENS.contains(&&*desktop.screen()) || desktop.is_over());
        let last = self.frames_run() + count;
        self.until(|desktop| desktop.frames_run() >= last || desktop.is_over());
    }

    fn frames_run(&self) -> u64 {
        let log = self.log.lock().unwrap();
        log.shown_frames + log.skipped_frames
    }

    /// Waits until the menus have handled what was pressed and have settled, however slow the
    /// frames are.
    pub fn settle(&mut self) {
        let last = self.log.lock().unwrap().shown_frames + 5;
        self.until(|desktop| desktop.log.lock().unwrap().shown_frames >= last);
    }

    /// A software renderer keeps up in a small window, however busy the machine is.
    pub fn shrink(&self) {
        self.on_window("windowsize", "320 180");
    }

    /// Stands still for a picture at full size, without the net graph. It needs ImageMagick, and
    /// does nothing unless `GLOAMRUN_SCREENSHOTS` names a folder.
    pub fn screenshot(&mut self, name: &str) {
        self.xdotool("key F3");
        self.screenshot_as_it_is(name);
        self.xdotool("key F3");
    }

    pub fn screenshot_as_it_is(&mut self, name: &str) {
        let Some(folder) = std::env::var_os("GLOAMRUN_SCREENSHOTS") else { return };
        self.hold(&[]);
        self.on_window("windowsize", "1280 720");
        thread::sleep(Duration::from_millis(1200));
        let mut import = Command::new("import");
        import.args(["-display", &self.display, "-window", "root"]);
        assert!(
            import.arg(Path::new(&folder).join(format!("{name}.png"))).status().unwrap().success()
        );
        self.shrink();
    }
}

fn follow(stderr: impl BufRead + Send + 'static) -> Arc<Mutex<Log>> {
    let log = Arc::new(Mutex::new(Log::default()));
    let shared = Arc::clone(&log);
    thread::spawn(move || {
        for line in stderr.lines().map_while(Result::ok) {
            let mut log = shared.lock().unwrap();
            if line.contains("skipped a frame") {
                log.skipped_frames += 1;
            } else if line.contains(" shown ") {
                log.shown_frames += 1;
            } else {
                log.other_lines += &(line + "\n");
            }
        }
    });
    log
}
