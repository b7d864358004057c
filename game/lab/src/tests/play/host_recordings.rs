//! Compares what a host records of a seat with what that player recorded of their own screen.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use gloam_client::{ClientFrame, Raid, between, distance_px};
use gloam_protocol::{ChatChannel, Utterance};
use gloam_replay::{Ending, HostRecorder, Playhead, Recorder, Replay, ReplayFolder, ReplaySummary};
use tempfile::TempDir;

use super::*;
use crate::{Diagnosis, Report};

/// A round that its first player and their host both record.
struct RecordedRound {
    sim: Sim,
    recorder: Recorder,
    own_folder: TempDir,
    hosts_folder: TempDir,
}

struct Files {
    own: Arc<Replay>,
    hosts: Arc<Replay>,
    hosts_bytes: Vec<u8>,
}

impl RecordedRound {
    fn begin(mode: Mode, lag: &str) -> Self {
        let own_folder = TempDir::new().unwrap();
        let hosts_folder = TempDir::new().unwrap();
        let folder_at = |dir: &TempDir| ReplayFolder::chosen(dir.path(), None).unwrap();
        let mut sim = Sim::new(Config { fill: 8, countdown: secs(1), ..config(1) });
        sim.server().set_observer(Box::new(HostRecorder::start(folder_at(&hosts_folder)).unwrap()));
        sim.add(Player::bot("Wren", 1).in_mode(mode), link(lag));
        let recorder = Recorder::start(folder_at(&own_folder)).unwrap();
        sim.client(FIRST).record_to(recorder.blocking_sink());
        sim.warm_up();
        Self { sim, recorder, own_folder, hosts_folder }
    }

    fn finish(self) -> Files {
        drop(self.sim);
        self.recorder.finish().unwrap();
        let largest_file = |folder: &Path| {
            let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
            paths.max_by_key(|path| path.metadata().unwrap().len()).unwrap()
        };
        let hosts_path = largest_file(self.hosts_folder.path());
        let hosts = Replay::open(&hosts_path).unwrap();
        assert_eq!(ReplaySummary::read(&hosts_path).unwrap(), hosts.summary);
        Files {
            own: Replay::open(&largest_file(self.own_folder.path())).unwrap().into(),
            hosts: hosts.into(),
            hosts_bytes: std::fs::read(hosts_path).unwrap(),
        }
    }
}

/// What the comparison needs of a frame, in either mode.
struct Picture {
    /// The player's own time, on the round's clock.
    own_ticks: f32,
    own_px: [f32; 2],
    things_px: Vec<[f32; 2]>,
    own_bolts: usize,
}

impl Picture {
    fn of(frame: &ClientFrame) -> Option<Self> {
        let status = frame.status?;
        let (own_tick, fraction) = status.own_tick;
        let lead_ticks = (own_tick - status.newest_tick) as f32 + fraction;
        if let Some(scene) = frame.scene::<Run>() {
            return Some(Self {
                own_ticks: scene.sight.elapsed_ticks as f32 + lead_ticks,
                own_px: scene.position_px,
                things_px: scene.things.iter().map(|thing| thing.position_px).collect(),
                own_bolts: 0,
            });
        }
        let scene = frame.scene::<Raid>()?;
        Some(Self {
            own_ticks: scene.sight.elapsed_ticks as f32 + lead_ticks,
            own_px: scene.position_px,
            things_px: scene.things.iter().map(|thing| thing.position_px).collect(),
            own_bolts: scene.things.iter().filter(|thing| thing.is_predicted()).count(),
        })
    }

    fn all_of(replay: &Arc<Replay>) -> Vec<Self> {
        let mut playhead = Playhead::new(replay.clone());
        let mut pictures = Vec::new();
        while playhead.advance() {
            pictures.extend(Self::of(&playhead.frame()));
        }
        pictures
    }
}

fn percentile(mut values: Vec<f32>, pct: usize) -> f32 {
    values.sort_by(f32::total_cmp);
    values[values.len() * pct / 100]
}

#[test]
fn a_hosts_file_shows_what_the_player_saw() {
    for mode in Mode::ALL {
        let mut round = RecordedRound::begin(mode, "rtt=100ms,jitter=10ms,loss=1%");
        round.sim.run(secs(40));
        let files = round.finish();
        let own = Picture::all_of(&files.own);
        let hosts = Picture::all_of(&files.hosts);

        let mut own_errors_px = Vec::new();
        let mut thing_errors_px = Vec::new();
        for picture in &own {
            // The two files' frames are not taken at the same moments.
            let next = hosts.partition_point(|other| other.own_ticks <= picture.own_ticks).max(1);
            let Some([before, after]) = hosts.get(next - 1..=next) else { continue };
            let share =
                (picture.own_ticks - before.own_ticks) / (after.own_ticks - before.own_ticks);
            let hosts_px = between(before.own_px, after.own_px, share);
            own_errors_px.push(distance_px(picture.own_px, hosts_px));
            let nearest = if share < 0.5 { before } else { after };
            for &thing_px in &picture.things_px {
                let errors_px = nearest.things_px.iter().map(|&px| distance_px(px, thing_px));
                thing_errors_px.push(errors_px.fold(f32::INFINITY, f32::min));
            }
        }
        let own_error_px = percentile(own_errors_px, 95);
        assert!(own_error_px < 1.0, "{mode}: {own_error_px}");
        // The nearest frame may be a quarter of a tick away, in which a sprinter goes under 3 px.
        let thing_error_px = percentile(thing_errors_px, 75);
        assert!(thing_error_px < 4.0, "{mode}: {thing_error_px}");

        let [own_bolts, hosts_bolts] = [&own, &hosts]
            .map(|pictures| pictures.iter().map(|picture| picture.own_bolts).sum::<usize>());
        assert_eq!(own_bolts > 0, mode == Mode::Robots);
        assert!(own_bolts.abs_diff(hosts_bolts) <= own_bolts / 4, "{own_bolts}, {hosts_bolts}");
    }
}

#[test]
fn a_hosts_file_diagnoses_the_link_as_the_players_does() {
    let mut round =
        RecordedRound::begin(Mode::Robots, "rtt=120ms,jitter=20ms,loss=4%,stall=2s/12s");
    round.sim.run(secs(60));
    let files = round.finish();
    let [own, hosts] = [files.own, files.hosts].map(|replay| Diagnosis::of(replay, ""));
    let figures = |report: &Report| {
        let Report { rtt_ms, starved_frames_pct, held_pct, longest_gap_ms, .. } = report;
        [rtt_ms.p50, *starved_frames_pct, *held_pct, *longest_gap_ms, report.snapshots_per_s]
    };
    let own_figures = figures(&own.report);
    let hosts_figures = figures(&hosts.report);
    for (own, hosts) in own_figures.into_iter().zip(hosts_figures) {
        assert!(
            own > 0.0 && (own - hosts).abs() <= own * 0.2,
            "{own_figures:?}, {hosts_figures:?}"
        );
    }
    let [own_link, hosts_link] = [own, hosts].map(|diagnosis| diagnosis.replay.link.clone());
    // The player's file begins when their client learns of the match, which can be a packet later.
    for [own, hosts] in [[&own_link.up, &hosts_link.up], [&own_link.down, &hosts_link.down]] {
        let [own, hosts] =
            [own, hosts].map(|fates| Vec::from_iter(fates.iter().map(|fate| fate.delay_ms)));
        assert!(hosts[..1501].windows(1500).any(|delays_ms| delays_ms == &own[..1500]));
    }
}

#[test]
fn a_hosts_file_has_the_runs_report_and_no_chat() {
    let mut round = RecordedRound::begin(Mode::Extraction, "lan");
    let line = Request::Say(ChatChannel::Room, Utterance::Text("meet at noon".into()));
    round.sim.ask(FIRST, line).run(secs(6)).ask(FIRST, Request::LeaveRun).run(millis(200));
    let files = round.finish();
    assert!(matches!(files.hosts.summary.ending, Some(Ending::Run(_))));
    assert_eq!(files.hosts.summary.ending, files.own.summary.ending);

    let mut streams = &files.hosts_bytes[18..];
    let mut records = Vec::new();
    while !streams.is_empty() {
        flate2::bufread::ZlibDecoder::new(&mut streams).read_to_end(&mut records).unwrap();
    }
    let holds = |text: &[u8]| records.windows(text.len()).any(|bytes| bytes == text);
    assert!(holds(b"Wren") && !holds(b"meet at noon"));
}
