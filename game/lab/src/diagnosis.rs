//! Computes the figures of a player's game and link from a replay.

mod link;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use gloam_client::figures::ScreenMeter;
use gloam_client::robots::HitCounts;
use gloam_client::{ClientFrame, FRAMES_PER_S, Raid, frame_time};
use gloam_netcode::transport::PathState;
use gloam_protocol::Mode;
use gloam_replay::{Ending, Playhead, Replay};
use gloam_rules::robots::{Feat, ThingKind};
use serde::Serialize;

pub(crate) use self::link::LinkFigures;
use crate::links::measured_link;
use crate::meter::WARM_UP;
use crate::nettest::{MAX_POINTS, shell_word};
use crate::report::{Report, aligned, rounded, rows};
use crate::tally::Tally;

/// The figures of one replay. Scripts rely on this JSON, so fields may only be added.
#[derive(Serialize)]
pub struct Diagnosis {
    mode: &'static str,
    pub seconds: f64,
    /// Whether the file has its end record, and no damage.
    pub complete: bool,
    player: String,
    recorded_by: &'static str,
    release: String,
    /// This field and `nearest_spec` are `None` if the replay has no record of any packet.
    pub(crate) link: Option<LinkFigures>,
    pub nearest_spec: Option<String>,
    pub report: Report,
    #[serde(skip)]
    pub(crate) total: Tally,
    /// Consecutive stretches of the replay, each with the second at which it ends.
    #[serde(skip)]
    pub(crate) timeline: Vec<(u32, Tally)>,
    #[serde(skip)]
    pub(crate) replay: Arc<Replay>,
    #[serde(skip)]
    file: String,
}

impl Diagnosis {
    pub fn of(replay: Arc<Replay>, file: &str) -> Self {
        let (timeline, reconnects) = tally(&replay);
        let total = Tally::sum(timeline.iter().map(|(_, tally)| tally));
        let summary = &replay.summary;
        let is_gone = summary.ending == Some(Ending::Disconnected);
        let mut report = Report {
            clients: 1,
            connected: (!is_gone).into(),
            disconnects: reconnects + u32::from(is_gone),
            reconnects,
            ..Report::new(&total, [])
        };
        match &summary.ending {
            Some(Ending::Run(run)) => report.outcomes.count(run.end),
            Some(Ending::Match(result)) => report.outcomes.count_match(result),
            _ => report.outcomes.disconnect += u32::from(is_gone),
        }
        let link = LinkFigures::of(&measured_link(&replay));
        Self {
            mode: summary.mode.key(),
            seconds: rounded(summary.seconds()),
            complete: summary.ending.is_some(),
            player: summary.heading.player.clone(),
            recorded_by: if summary.heading.is_from_host { "host" } else { "player" },
            release: summary.heading.release.clone(),
            nearest_spec: link.as_ref().map(|link| link.nearest_spec().to_string()),
            link,
            report,
            total,
            timeline,
            replay,
            file: file.to_owned(),
        }
    }

    pub(crate) fn title(&self) -> String {
        let player = &self.player;
        let mode = self.mode;
        let seconds = self.seconds;
        let by = self.recorded_by;
        let cut = if self.complete { "" } else { ", cut short" };
        format!("{player} in {mode} for {seconds:.0} s{cut}, recorded by the {by}")
    }

    /// The commands that reproduce the replay's link, each with a description.
    pub(crate) fn commands(&self) -> Vec<(&'static str, String)> {
        let Some(nearest) = &self.nearest_spec else { return Vec::new() };
        let scenario = if self.replay.summary.mode == Mode::Robots { "robots" } else { "crowd" };
        let command =
            |lag| format!("gloamrun nettest --scenario {scenario} --lag {}", shell_word(lag));
        vec![
            ("To run this link again", command(format!("replay={}", self.file))),
            ("The nearest plain link", command(nearest.clone())),
        ]
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figures = aligned(&rows(&[("value".to_owned(), &self.report)]));
        write!(formatter, "{}\n\n{figures}", self.title())?;
        if let Some(link) = &self.link {
            write!(formatter, "\n\n{}\n", aligned(&link.rows()))?;
        }
        self.commands()
            .iter()
            .try_for_each(|(what, command)| write!(formatter, "\n{what}: {command}"))
    }
}

/// Counts a replay's frames as a meter counts a live client's. Also returns the number of
/// reconnects.
fn tally(replay: &Arc<Replay>) -> (Vec<(u32, Tally)>, u32) {
    let frames = replay.summary.recorded_frames;
    let step_s = frames.div_ceil(FRAMES_PER_S).div_ceil(MAX_POINTS);
    let stretches = 1..=frames.div_ceil(step_s * FRAMES_PER_S);
    let mut timeline = Vec::from_iter(stretches.map(|number| (number * step_s, Tally::default())));
    let mut playhead = Playhead::new(replay.clone());
    let mut counter = FrameCounter::default();
    let mut rejoins = replay.rejoin_jumps_px().iter().peekable();
    for index in 0..frames {
        let mut uncounted = Tally::default();
        let tally = if frame_time(index.into()) < WARM_UP {
            &mut uncounted
        } else {
            &mut timeline[(index / (step_s * FRAMES_PER_S)) as usize].1
        };
        counter.count(&playhead.frame(), tally);
        tally.record_jump(rejoins.next_if(|(at, _)| *at == index).map(|(_, px)| *px));
        if index + 1 == frames {
            tally.record_silence(counter.silence);
        }
        playhead.advance();
    }
    (timeline, counter.reconnects)
}

/// Turns the running totals in each frame into increments.
#[derive(Default)]
struct FrameCounter {
    path: PathState,
    screen: ScreenMeter,
    hits: HitCounts,
    last_deed: u32,
    silence: Duration,
    is_cut_off: bool,
    reconnects: u32,
}

impl FrameCounter {
    fn count(&mut self, frame: &ClientFrame, tally: &mut Tally) {
        let before = std::mem::replace(&mut self.path, frame.path);
        let added = |now: u64, before: u64| now.saturating_sub(before).min(u32::MAX.into());
        tally.time += frame_time(1);
        tally.up_bytes += added(frame.path.sent_bytes, before.sent_bytes);
        tally.down_bytes += added(frame.path.received_bytes, before.received_bytes);
        tally.frames += 1;
        tally.starved_frames += u64::from(frame.status.is_none_or(|status| status.starved));
        tally.held_frames += u64::from(frame.status.is_none_or(|status| status.held));
        self.silence += frame_time(1);
        if std::mem::replace(&mut self.is_cut_off, frame.reconnecting.is_some()) && !self.is_cut_off
        {
            self.reconnects += 1;
            tally.record_silence(std::mem::take(&mut self.silence));
        }
        for stats in &frame.snapshot_stats {
            self.silence = Duration::ZERO;
            tally.record(stats);
        }
        tally.record_reading(&self.screen.read(frame));
        if let Some(raid) = frame.round::<Raid>() {
            self.count_shots(frame, raid, tally);
        }
    }

    fn count_shots(&mut self, frame: &ClientFrame, raid: &Raid, tally: &mut Tally) {
        tally.counts_shots = true;
        tally.counts_harm = raid.harm.is_some();
        let targets = frame.events::<Raid>().iter().filter_map(|impact| impact.target);
        tally.screen_hits +=
            targets.filter(|thing| matches!(thing.kind, ThingKind::Raider { .. })).count() as u64;
        let before = std::mem::replace(&mut self.hits, raid.hits);
        tally.server_hits += u64::from(raid.hits.judged.saturating_sub(before.judged));
        tally.unseen_hits += u64::from(raid.hits.unseen.saturating_sub(before.unseen));
        let known = std::mem::replace(
            &mut self.last_deed,
            raid.feed.back().map_or(0, |&(number, _)| number),
        );
        for (_, deed) in raid.feed.iter().filter(|(number, _)| *number > known) {
            tally.kills += u64::from(deed.by == raid.seat && matches!(deed.feat, Feat::Killed(_)));
            tally.deaths += u64::from(deed.feat == Feat::Killed(raid.seat));
        }
    }
}
