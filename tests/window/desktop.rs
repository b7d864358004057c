//! A virtual display with the game on it, worked by real key presses.

use std::collections::{HashSet, VecDeque};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use gloam_rules::units::px;
use gloam_rules::{Map, Tile, Vec2};
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use crate::harness::{eventually, gloamrun};

/// The window's titles once a round or a match is over.
const ENDINGS: [&str; 6] =
    ["Extracted", "Lost to the storm", "Defeated", "Victory", "Defeat", "Disconnected"];
pub const SHRUNK_CENTRE_PX: [i32; 2] = [160, 90];
const LOG_FILTER: &str =
    "gloam_frontend=debug,gloam_engine=trace,gloam_host=info,gloam_server=info";
const POLL: Duration = Duration::from_millis(40);
/// A key is let go this close to where the player is heading.
const DEAD_ZONE_PX: i32 = 16;

pub struct Killed(pub Child);

impl Drop for Killed {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[derive(Default)]
struct Log {
    /// Of play.
    frames: u64,
    /// Of any screen.
    shown_frames: u64,
    last_frame: String,
    other_lines: String,
}

pub struct Desktop {
    /// Only a failing test waits this long for anything.
    pub patience: Duration,
    game: Killed,
    _xvfb: Killed,
    data_dir: TempDir,
    pub display: String,
    window: String,
    log: Arc<Mutex<Log>>,
    held: Vec<&'static str>,
}

impl Desktop {
    /// Runs `gloamrun play` with these words, and gives its window the keys.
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
            .map(Killed)
            .expect("window tests need Xvfb and xdotool, which ./x test installs");
        let number = BufReader::new(xvfb.0.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.unwrap().unwrap());

        prepare(&display);
        let data_dir = TempDir::new().unwrap();
        command.arg("--data-dir").arg(data_dir.path()).stderr(Stdio::piped());
        command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY");
        command.env("GLOAMRUN_LOG", LOG_FILTER);
        let mut game = Killed(command.spawn().unwrap());
        let log = follow(BufReader::new(game.0.stderr.take().unwrap()));

        let (window, held) = Default::default();
        let patience = Duration::from_secs(300);
        let mut it = Self { patience, game, _xvfb: xvfb, data_dir, display, window, log, held };
        it.until(|it| {
            it.window = it.xdotool("search --onlyvisible --name ^Gloamrun");
            !it.window.is_empty()
        });
        it.on_window("windowfocus --sync", "");
        it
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
            assert!(is_hopeful, "{}\n{}", log.other_lines, log.last_frame);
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

    /// Waits for the game to exit well, and gives its data folder.
    pub fn wait_for_exit(mut self) -> TempDir {
        eventually(|| self.game.0.try_wait().unwrap().is_some());
        assert!(self.game.0.wait().unwrap().success());
        self.data_dir
    }

    pub fn has_logged(&self, words: &str) -> bool {
        self.log.lock().unwrap().other_lines.contains(words)
    }

    pub fn is_over(&self) -> bool {
        ENDINGS.contains(&&*self.screen())
    }

    /// Waits for frames of play, unless the play is over first.
    pub fn wait_frames(&mut self, count: u64) {
        let last = self.log.lock().unwrap().frames + count;
        self.until(|it| it.log.lock().unwrap().frames >= last || it.is_over());
    }

    /// Waits until the menus have taken what was pressed and have settled, however slow the frames.
    pub fn settle(&mut self) {
        let last = self.log.lock().unwrap().shown_frames + 5;
        self.until(|desktop| desktop.log.lock().unwrap().shown_frames >= last);
    }

    /// A value that the game logged, of its newest frame or else of its round.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> T {
        let log = self.log.lock().unwrap();
        let key = format!(" {name}=");
        let found = log.last_frame.split_once(&key).or(log.other_lines.rsplit_once(&key));
        let rest = found.expect(name).1;
        let value = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split('"').next(),
            None => rest.split_whitespace().next(),
        };
        serde_json::from_str(value.unwrap()).unwrap()
    }

    pub fn place(&self, name: &str) -> Vec2 {
        from_px(self.read(name))
    }

    pub fn position(&self) -> Vec2 {
        self.place("position_px")
    }

    pub fn nearest(&self, name: &str) -> Option<Vec2> {
        let places = self.read::<Vec<[f32; 2]>>(name).into_iter().map(from_px);
        let position = self.position();
        places.min_by_key(|place| place.distance_squared(position))
    }

    /// Holds these keys, and lets go of all others.
    pub fn hold(&mut self, keys: &[&'static str]) {
        let released = self.held.iter().filter(|key| !keys.contains(key));
        let pressed = keys.iter().filter(|key| !self.held.contains(key));
        let words: String = (released.map(|key| format!("keyup {key} ")))
            .chain(pressed.map(|key| format!("keydown {key} ")))
            .collect();
        if !words.is_empty() {
            self.xdotool(&words);
        }
        self.held = keys.to_vec();
    }

    /// Holds the keys that lead toward `goal` from here, and `also`.
    pub fn steer(&mut self, map: &Map, goal: Vec2, also: &[&'static str]) {
        let position = self.position();
        let way =
            next_tile(map, position.tile(), goal.tile()).map_or(goal, Tile::centre) - position;
        let slack = px(DEAD_ZONE_PX);
        let keys = [("d", way.x), ("a", -way.x), ("s", way.y), ("w", -way.y)];
        let keys = keys.into_iter().filter(|&(_, ahead)| ahead > slack).map(|(key, _)| key);
        self.hold(&keys.chain(also.iter().copied()).collect::<Vec<_>>());
    }

    /// Moves the pointer from the window's centre, where the player is, toward `target`.
    pub fn aim(&self, [x, y]: [i32; 2], target: Vec2) {
        let way = (target - self.position()).angle().vector(80);
        self.on_window("mousemove --window", &format!("{} {}", x + way.x, y + way.y));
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

fn from_px([x, y]: [f32; 2]) -> Vec2 {
    Vec2::from_px(x as i32, y as i32)
}

fn follow(stderr: impl BufRead + Send + 'static) -> Arc<Mutex<Log>> {
    let log = Arc::new(Mutex::new(Log::default()));
    let shared = Arc::clone(&log);
    thread::spawn(move || {
        for line in stderr.lines().map_while(Result::ok) {
            let mut log = shared.lock().unwrap();
            if line.contains(" frame ") {
                log.frames += 1;
                log.last_frame = line;
            } else if line.contains(" shown ") {
                log.shown_frames += 1;
            } else {
                log.other_lines += &(line + "\n");
            }
        }
    });
    log
}

/// The first step of the shortest walk, or none once there.
fn next_tile(map: &Map, from: Tile, goal: Tile) -> Option<Tile> {
    let mut reached = HashSet::from([(goal.x, goal.y)]);
    let mut frontier = VecDeque::from([goal]);
    while let Some(tile) = frontier.pop_front().filter(|_| from != goal) {
        for next in [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(dx, dy)| tile.offset(dx, dy)) {
            if next == from {
                return Some(tile);
            }
            if map.is_walkable(next) && reached.insert((next.x, next.y)) {
                frontier.push_back(next);
            }
        }
    }
    None
}
