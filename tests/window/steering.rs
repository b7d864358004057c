//! Walks and aims in a round, by the keys and the pointer.
//!
//! The game's recording says where things were a second or two ago. The player's position now is
//! found by dead reckoning from there: the rules move the recorded body by the keys held since.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use gloam_client::{ClientFrame, ListedMode, Raid, Run, SceneThing};
use gloam_rules::units::px;
use gloam_rules::{Angle, Body, Input, Map, TICK_HZ, Tile, Vec2, extraction, robots};

use super::desktop::Desktop;
use super::recording::Recording;

/// A key is released this close to the point that the player is heading for.
const DEAD_ZONE_PX: i32 = 16;
const WALKING_KEYS: [(&str, Vec2); 4] = [
    ("d", Vec2::new(1, 0)),
    ("a", Vec2::new(-1, 0)),
    ("s", Vec2::new(0, 1)),
    ("w", Vec2::new(0, -1)),
];

#[derive(Default)]
pub struct Steering {
    held_keys: Vec<&'static str>,
    /// Each change of the held keys, oldest first, as the input that the game makes of them.
    inputs: Vec<(Instant, Input)>,
    /// When a key press would have had to be made to show in the recording's first frame. It is
    /// measured once in each round.
    recording_start: Option<Instant>,
}

impl Steering {
    fn input_at(&self, time: Instant) -> Input {
        let change = self.inputs.iter().rfind(|(changed_at, _)| *changed_at <= time);
        change.map_or(Input::default(), |&(_, input)| input)
    }
}

impl Desktop {
    /// Waits for a recording whose newest frame is wanted.
    #[track_caller]
    pub fn recording_where(&mut self, is_wanted: impl Fn(&ClientFrame) -> bool) -> Arc<Recording> {
        let mut found = None;
        self.until(|desktop| {
            found = desktop.recordings.newest().filter(|newest| is_wanted(&newest.newest_frame));
            found.is_some()
        });
        found.unwrap()
    }

    /// The newest recorded frame of a round of this mode.
    #[track_caller]
    pub fn recorded_frame<M: ListedMode>(&mut self) -> ClientFrame {
        self.recording_where(|frame| frame.scene::<M>().is_some()).newest_frame.clone()
    }

    pub fn briefing(&mut self) -> extraction::Briefing {
        self.recorded_frame::<Run>().round::<Run>().unwrap().briefing
    }

    pub fn match_sight(&mut self) -> robots::Sight {
        self.recorded_frame::<Raid>().scene::<Raid>().unwrap().sight.clone()
    }

    /// Waits until the recording covers the next `time` from now, or has ended.
    pub fn wait_until_recorded(&mut self, time: Duration) {
        let length = self.recording_start().elapsed() + time;
        self.until(|desktop| {
            let newest = desktop.recordings.newest();
            newest.is_some_and(|recording| recording.has_ended() || recording.length() >= length)
        });
    }

    /// Where the game last recorded the player. Assert on this, since [`Self::position`] is a guess.
    pub fn recorded_position(&mut self) -> Vec2 {
        let recording = self.recording_where(|frame| walker(frame).is_some());
        walker(&recording.newest_frame).unwrap().body.position
    }

    /// Where the player should be by now.
    pub fn position(&mut self) -> Vec2 {
        let start = self.recording_start();
        let recording = self.recording_where(|frame| walker(frame).is_some());
        let frame = &recording.newest_frame;
        let Walker { mut body, map, can_move } = walker(frame).unwrap();
        let mut time = start + recording.length();
        while can_move && !recording.has_ended() && time < Instant::now() {
            body.step(&self.steering.input_at(time), map, frame.tuning().unwrap());
            time += Duration::from_secs(1) / TICK_HZ;
        }
        body.position
    }

    /// Waits for the recording of a round that has just begun, and forgets any earlier round.
    pub fn begin_steering(&mut self) {
        self.hold(&[]);
        self.steering = Steering::default();
        self.on_window("mousemove --window", "300 170");
        self.until(|desktop| desktop.recordings.newest().is_some_and(|newest| !newest.has_ended()));
    }

    /// Matches the recording's clock to the test's: moves the pointer to the north-west, where it
    /// has not been before, and finds the frame at which the aim followed.
    fn recording_start(&mut self) -> Instant {
        if let Some(start) = self.steering.recording_start {
            return start;
        }
        let aims_north_west =
            |frame: &ClientFrame| Angle::WEST.0 < frame.aim.0 && frame.aim.0 < Angle::NORTH.0;
        self.recording_where(|frame| !aims_north_west(frame));
        self.on_window("mousemove --window", "5 5");
        let moved_at = Instant::now();
        let recording = self.recording_where(aims_north_west);
        let moved_after = recording.last_time_when(|frame| !aims_north_west(frame)).unwrap();
        *self.steering.recording_start.insert(moved_at - moved_after)
    }

    pub fn nearest_portal(&mut self) -> Option<Vec2> {
        let portals = self.recorded_frame::<Run>().scene::<Run>()?.sight.portals.clone();
        self.nearest(portals)
    }

    pub fn nearest_monster(&mut self) -> Option<Vec2> {
        let frame = self.recorded_frame::<Run>();
        let is_monster =
            |thing: &extraction::Thing| matches!(thing.kind, extraction::ThingKind::Monster { .. });
        self.nearest_thing(&frame.scene::<Run>()?.things, is_monster)
    }

    /// Where the nearest wanted thing is by now, if it has kept its velocity.
    pub fn nearest_thing<T>(
        &mut self,
        things: &[SceneThing<T>],
        is_wanted: impl Fn(&T) -> bool,
    ) -> Option<Vec2> {
        let elapsed = self.recording_start().elapsed();
        let age_s = elapsed.saturating_sub(self.recordings.newest()?.length()).as_secs_f32();
        let extrapolate = |seen: &SceneThing<T>| {
            let along = |axis: usize| seen.position_px[axis] + seen.velocity_px_per_s[axis] * age_s;
            Vec2::from_px(along(0) as i32, along(1) as i32)
        };
        self.nearest(things.iter().filter(|seen| is_wanted(&seen.thing)).map(extrapolate))
    }

    fn nearest(&mut self, places: impl IntoIterator<Item = Vec2>) -> Option<Vec2> {
        let position = self.position();
        places.into_iter().min_by_key(|place| place.distance_squared(position))
    }

    /// Holds these keys, and releases all others.
    pub fn hold(&mut self, keys: &[&'static str]) {
        let held = &self.steering.held_keys;
        let released = held.iter().filter(|key| !keys.contains(key));
        let pressed = keys.iter().filter(|key| !held.contains(key));
        let words: String = (released.map(|key| format!("keyup {key} ")))
            .chain(pressed.map(|key| format!("keydown {key} ")))
            .collect();
        if !words.is_empty() {
            self.xdotool(&words);
            self.steering.inputs.push((Instant::now(), input_of(keys)));
        }
        self.steering.held_keys = keys.to_vec();
    }

    /// Holds the keys that lead toward `goal` from here, and the keys in `also`.
    pub fn steer(&mut self, map: &Map, goal: Vec2, also: &[&'static str]) {
        let position = self.position();
        let waypoint = next_tile(map, position.tile(), goal.tile()).map_or(goal, Tile::centre);
        let mut keys = also.to_vec();
        for (key, direction) in WALKING_KEYS {
            if (waypoint - position).dot(direction) > px(DEAD_ZONE_PX).into() {
                keys.push(key);
            }
        }
        self.hold(&keys);
    }

    /// Moves the pointer from the window's centre, where the player is drawn, toward `target`.
    pub fn aim(&mut self, [centre_x, centre_y]: [i32; 2], target: Vec2) {
        let way = (target - self.position()).angle().vector(80);
        self.on_window("mousemove --window", &format!("{} {}", centre_x + way.x, centre_y + way.y));
    }
}

/// The player in one frame of either mode.
struct Walker<'a> {
    body: Body,
    map: &'a Map,
    can_move: bool,
}

fn walker(frame: &ClientFrame) -> Option<Walker<'_>> {
    let drawn_at =
        |[x, y]: [f32; 2], body| Body { position: Vec2::from_px(x as i32, y as i32), ..body };
    if let Some(scene) = frame.scene::<Run>() {
        let runner = scene.sight.runner;
        let map = &frame.round::<Run>()?.map;
        return Some(Walker {
            body: drawn_at(scene.position_px, runner.body),
            map,
            can_move: !runner.held,
        });
    }
    let scene = frame.scene::<Raid>()?;
    let raider = scene.sight.raider;
    let map = frame.round::<Raid>()?.arena.map_for(raider.team);
    Some(Walker { body: drawn_at(scene.position_px, raider.body), map, can_move: raider.alive })
}

fn input_of(keys: &[&str]) -> Input {
    let held = WALKING_KEYS.iter().filter(|(key, _)| keys.contains(key));
    let direction = held.fold(Vec2::ZERO, |sum, &(_, direction)| sum + direction);
    Input {
        heading: (direction != Vec2::ZERO).then(|| direction.angle()),
        sprint: keys.contains(&"shift"),
        ..Input::default()
    }
}

/// The first step of the shortest walk to `goal`, or `None` if `from` is the goal or has no way to it.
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
