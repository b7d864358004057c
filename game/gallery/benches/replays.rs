//! What replays cost: in bytes, in seeking, and in each frame and tick.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::uvec2;
use gloam_connect::GLOAMRUN;
use gloam_gallery::{BusyScene, OfflineGame, ReplayViewer, Viewer};
use gloam_lab::{MemoryServer, Nettest, Player, Scenario, Sim, parse_link};
use gloam_netcode::transport::{
    ClientAction, ClientApp, ClientEvent, PeerId, ServerAction, ServerApp, ServerEvent,
};
use gloam_protocol::{Mode, Request};
use gloam_quic::VirtualNetwork;
use gloam_replay::{HostRecorder, Recorder, Replay, ReplayFolder};
use gloam_rules::{MAX_SEATS, TICK_HZ, Tuning};
use gloam_server::{Config, Server};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const LINKS: [&str; 5] = ["lan", "wifi", "lte", "mobile", "satellite"];
const SEEDS: std::ops::RangeInclusive<u64> = 1..=3;
const LONG_MATCH: Duration = Duration::from_secs(20 * 60);
const SEEKS: u32 = 100;
const TIMED_S: u32 = 20;
const TIMED_RUNS: usize = 7;

fn main() -> Outcome {
    let scratch = tempfile::tempdir()?;
    sizes(scratch.path())?;
    seeking(&scratch.path().join("long"))?;
    costs(&scratch.path().join("timed"))
}

fn sizes(scratch: &Path) -> Outcome {
    println!("{:<12} {:>12} {:>10}", "kB a minute", "mean", "largest");
    for link in LINKS {
        let mut rates = Vec::new();
        for seed in SEEDS {
            let folder = scratch.join(format!("{link}-{seed}"));
            let recorder = Recorder::start(ReplayFolder::chosen(&folder, None)?)?;
            let links = parse_link(link)?.into();
            let seconds = Some(120);
            Nettest {
                scenario: Scenario::Robots,
                links,
                seconds,
                seed,
                compensates_lag: true,
                dodging: None,
            }
            .run_recorded(Some(&recorder));
            recorder.finish()?;
            for file in std::fs::read_dir(folder)? {
                let path = file?.path();
                let minutes = Replay::open(&path)?.summary.seconds() / 60.0;
                rates.push(path.metadata()?.len() as f64 / 1e3 / minutes);
            }
        }
        let mean = rates.iter().sum::<f64>() / rates.len() as f64;
        println!("{link:<12} {mean:>12.1} {:>10.1}", rates.into_iter().fold(0.0, f64::max));
    }
    Ok(())
}

fn seeking(folder: &Path) -> Outcome {
    let mut tuning = Tuning::default();
    tuning.reactor.target_points = 10_000;
    let recorder = Recorder::start(ReplayFolder::chosen(folder, None)?)?;
    let mut sim = Sim::new(Config { tuning: tuning.into(), ..OfflineGame::config() });
    let id = sim.add(Player::bot("Wren", 1).in_mode(Mode::Robots), parse_link("mobile")?);
    sim.client(id).record_to(recorder.blocking_sink());
    sim.warm_up().run(LONG_MATCH);
    drop(sim);
    recorder.finish()?;

    let path = std::fs::read_dir(folder)?.next().ok_or("nothing was recorded")??.path();
    let (replay, opening) = timed(|| Replay::open(&path));
    let replay = Arc::new(replay?);
    let minutes = replay.summary.seconds() / 60.0;
    println!("\nA match of {minutes:.0} minutes opens in {:.0} ms", in_ms(opening));
    let mut viewer = ReplayViewer::new(replay.clone(), uvec2(1280, 720))?;
    viewer.update(0.0).draw()?;
    let mut times: [Vec<Duration>; 3] = Default::default();
    for seek in 0..SEEKS {
        // 37 shares no factor with 100, so this goes everywhere, both ways.
        let frame = replay.frames() / SEEKS * (seek * 37 % SEEKS) + seek * 7 % 600;
        let seeking = timed(|| _ = viewer.seek(frame)).1;
        let to_picture = seeking + timed(|| viewer.draw()).1;
        let plain_frame = timed(|| viewer.update(1.0 / 60.0).draw()).1;
        times
            .iter_mut()
            .zip([seeking, to_picture, plain_frame])
            .for_each(|(all, time)| all.push(time));
    }
    println!("{:<28} {:>9} {:>9}", "ms", "median", "slowest");
    for (name, mut times) in
        ["A seek", "A seek and its picture", "Any other picture"].iter().zip(times)
    {
        times.sort();
        let [median, slowest] = [times.len() / 2, times.len() - 1].map(|at| in_ms(times[at]));
        println!("{name:<28} {median:>9.1} {slowest:>9.1}");
    }
    Ok(())
}

fn costs(folder: &Path) -> Outcome {
    let mut least = [[Duration::MAX; 2]; 4];
    for _ in 0..TIMED_RUNS {
        for (least, who) in least.iter_mut().zip([
            Records::Nobody,
            Records::Clients,
            Records::Elsewhere,
            Records::Host,
        ]) {
            let spent = time_match(who, folder)?;
            *least = [least[0].min(spent[0]), least[1].min(spent[1])];
        }
    }
    let [[tick, client], [shared_tick, taping_client], [stamping_tick, _], [host_tick, _]] =
        least.map(|spent| spent.map(in_ms));
    let frame = frame_ms()?;
    let frames = f64::from(TIMED_S * 60) * MAX_SEATS as f64;
    let ticks = f64::from(TIMED_S * TICK_HZ);
    println!("\n{:<36} {:>10} {:>10} {:>7}", "ms", "without", "with", "added");
    let row = |name: &str, without: f64, with: f64| {
        let added_pct = (with / without - 1.0) * 100.0;
        println!("{name:<36} {without:>10.4} {with:>10.4} {added_pct:>6.1}%");
    };
    row("A frame, and its client's work", frame + client / frames, frame + taping_client / frames);
    row("A tick, as all 16 record elsewhere", tick / ticks, stamping_tick / ticks);
    row("The same, recording in this process", tick / ticks, shared_tick / ticks);
    row("A tick, as the host records all 16", tick / ticks, host_tick / ticks);
    Ok(())
}

/// The CPU's part in the median frame of a brawl.
fn frame_ms() -> Outcome<f64> {
    let mut viewer = Viewer::of(uvec2(1280, 720), |egui| BusyScene::Brawl.start(egui))?;
    let mut times = Vec::new();
    for _ in 0..200 {
        viewer.game.run_network(OfflineGame::FRAME);
        let ((), updating) = timed(|| {
            viewer.game.update();
            viewer.window.run_menus(Vec::new(), |ui| viewer.game.menus(ui));
        });
        times.push(updating + viewer.render()?.preparation);
    }
    times.sort();
    Ok(in_ms(times[times.len() / 2]))
}

#[derive(Clone, Copy, PartialEq)]
enum Records {
    Nobody,
    Clients,
    /// The server does all that it does for clients that record, but they leave its CPU alone.
    Elsewhere,
    Host,
}

/// The time spent in the server and in its 16 clients, without QUIC.
fn time_match(who: Records, folder: &Path) -> Outcome<[Duration; 2]> {
    let folder = || ReplayFolder::chosen(folder, None);
    let mut server = Server::new(Config::new(1));
    if who == Records::Host {
        server.set_observer(Box::new(HostRecorder::start(folder()?)?));
    }
    let server = MemoryServer::new(server);
    let recorder = Recorder::start(folder()?)?;
    let mut net = VirtualNetwork::new(&GLOAMRUN, Timed(server, Duration::ZERO), 1);
    for seed in 0..MAX_SEATS as u64 {
        let mut player = Player::bot(&format!("Bot {seed}"), seed).in_mode(Mode::Robots);
        if who == Records::Clients {
            player.client.record_to(recorder.sink());
        }
        net.add_client(Timed(player, Duration::ZERO), parse_link("broadband")?);
    }
    net.run(Duration::from_secs(1));
    if who == Records::Elsewhere {
        for id in Vec::from_iter(net.client_ids()) {
            net.client_mut(id).0.client.request(Request::WantStamps(true));
        }
    }
    let mut spent_after = |seconds: u32| {
        net.run(Duration::from_secs(seconds.into()));
        [net.server().1, net.client_ids().map(|id| net.client(id).1).sum()]
    };
    let before = spent_after(8);
    let after = spent_after(TIMED_S);
    Ok([after[0] - before[0], after[1] - before[1]])
}

/// Sums the time spent in its calls.
struct Timed<T>(T, Duration);

impl<T> Timed<T> {
    fn call<R>(&mut self, work: impl FnOnce(&mut T) -> R) -> R {
        let (result, spent) = timed(|| work(&mut self.0));
        self.1 += spent;
        result
    }
}

impl ServerApp for Timed<MemoryServer> {
    fn handle(&mut self, now: Duration, peer: PeerId, event: ServerEvent<'_>) {
        self.call(|server| server.handle(now, peer, event));
    }

    fn update(&mut self, now: Duration) {
        self.call(|server| server.update(now));
    }

    fn poll(&mut self) -> Option<(PeerId, ServerAction)> {
        self.call(MemoryServer::poll)
    }

    fn next_wake(&self) -> Option<Duration> {
        self.0.next_wake()
    }
}

impl ClientApp for Timed<Player> {
    fn handle(&mut self, now: Duration, event: ClientEvent<'_>) {
        self.call(|client| client.handle(now, event));
    }

    fn update(&mut self, now: Duration) {
        self.call(|client| client.update(now));
    }

    fn poll(&mut self) -> Option<ClientAction> {
        self.call(Player::poll)
    }

    fn next_wake(&self) -> Option<Duration> {
        self.0.next_wake()
    }
}

fn timed<R>(work: impl FnOnce() -> R) -> (R, Duration) {
    let started = Instant::now();
    (work(), started.elapsed())
}

fn in_ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
