//! Many bots against a real server, each with its own socket and identity.

use std::io;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use gloam_client::SharedMaps;
use gloam_connect::{GLOAMRUN, ServerAddress, TrustError, known_servers, player_key};
use gloam_link::Link;
use gloam_protocol::Mode;
use gloam_quic::udp::ClientPool;
use gloam_quic::{Credentials, Dial, LookupError};

use gloam_replay::Recorder;

use crate::links::Links;
use crate::meter::{METER_PERIOD, Meter};
use crate::party_plan::PartyPlan;
use crate::player::Player;
use crate::report::{Report, RunLabel};
use crate::tally::Tally;

#[derive(Clone, Debug)]
pub struct Swarm {
    pub address: ServerAddress,
    pub count: usize,
    /// How long to play. With `None`, the swarm plays until it is stopped.
    pub length: Option<Duration>,
    /// The time between one bot's first connection attempt and the next bot's.
    pub spacing: Duration,
    pub mode: Mode,
    pub party: Option<PartyPlan>,
    pub password: Option<String>,
    pub links: Links,
    pub seed: u64,
    /// The folder that keeps the bots' identities and the server's fingerprint between runs.
    pub data_dir: Option<PathBuf>,
}

pub struct SwarmResult {
    pub report: Report,
    /// For each bot that never connected, why.
    pub failures: Vec<String>,
    /// For each bot that lost its connection, why.
    pub losses: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum SwarmError {
    #[error(transparent)]
    Lookup(#[from] LookupError),
    #[error(transparent)]
    Trust(#[from] TrustError),
    #[error("cannot run the bots: {0}")]
    System(#[from] io::Error),
}

impl Swarm {
    /// Plays until the time is up, `stop` is set or no bot has a connection left.
    pub fn run(
        &self,
        stop: &AtomicBool,
        recorder: Option<&Recorder>,
    ) -> Result<SwarmResult, SwarmError> {
        let dials = self.dials()?;
        let began = Instant::now();
        let threads = thread::available_parallelism().map_or(1, NonZero::get).min(self.count);
        let groups = thread::scope(|scope| {
            let spawn = |first: usize| {
                let dials = dials.iter().cloned().enumerate().skip(first).step_by(threads);
                scope.spawn(|| self.play(dials, stop, recorder))
            };
            let running: Vec<_> = (0..threads).map(spawn).collect();
            let ended = running.into_iter().map(|thread| thread.join());
            ended
                .map(|group| group.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect::<io::Result<Vec<_>>>()
        })?;

        let mut bots = Vec::from_iter(groups.into_iter().flatten());
        bots.sort_by_key(|&(index, ..)| index);
        let (welcomed, failed): (Vec<_>, Vec<_>) =
            bots.iter().map(|(.., bot)| bot).partition(|bot| bot.was_welcomed());
        let unanswered = format!("{} had not answered when the run ended", self.address.name());
        let tallies = Vec::from_iter(bots.iter().map(|(_, tally, bot)| (tally, bot)));
        let seconds = self.length.unwrap_or(Duration::MAX).min(began.elapsed()).as_secs() as u32;
        let run = Some(RunLabel::new("bots", &self.links, self.seed, seconds));
        Ok(SwarmResult {
            report: Report { run, ..Report::of_clients(&tallies) },
            failures: failed
                .iter()
                .map(|bot| bot.close_reason().unwrap_or(&unanswered).into())
                .collect(),
            losses: welcomed.iter().filter_map(|bot| bot.close_reason().map(Into::into)).collect(),
        })
    }

    fn dials(&self) -> Result<Vec<Dial>, SwarmError> {
        let trust = match &self.data_dir {
            Some(folder) => known_servers::load_trust(&self.address, folder)?,
            None => self.address.trust(),
        };
        let shared = self.address.dial(Credentials::random(&GLOAMRUN), trust)?;
        let dial = |number: usize| {
            let credentials = match &self.data_dir {
                Some(folder) => player_key::load_or_create_file(
                    &folder.join("bots").join(format!("{number}.pem")),
                )?,
                None => Credentials::random(&GLOAMRUN),
            };
            Ok(Dial { credentials, ..shared.clone() })
        };
        (1..=self.count).map(dial).collect()
    }

    /// Runs one thread's share of the bots, and returns each with its index.
    fn play(
        &self,
        dials: impl Iterator<Item = (usize, Dial)>,
        stop: &AtomicBool,
        recorder: Option<&Recorder>,
    ) -> io::Result<Vec<(usize, Tally, Player)>> {
        let mut pool = ClientPool::new()?;
        let mut meters = Vec::new();
        let mut dials = dials.peekable();
        let maps = SharedMaps::default();
        let mut changes = self.links.changes.clone();
        loop {
            while let Some((index, dial)) =
                dials.next_if(|&(index, _)| self.spacing * index as u32 <= pool.now())
            {
                let seed = self.seed.rotate_left(32) ^ index as u64;
                let bot = Player::bot(&format!("Bot {}", index + 1), seed).in_mode(self.mode);
                let secret = self.address.secret.map(|secret| secret.reveal());
                let password = secret.or(self.password.clone());
                let mut bot = bot.with_password(password).in_party(self.party.clone());
                bot.client.share_maps(&maps);
                if let Some(recorder) = recorder {
                    bot.client.record_to(recorder.sink());
                }
                pool.add(bot, Link::new(self.links.of(index), self.seed, index as u64), dial);
                meters.push((index, Meter::default(), Tally::default()));
            }
            if stop.load(Ordering::Relaxed)
                || self.length.is_some_and(|length| pool.now() >= length)
                || (dials.peek().is_none()
                    && pool.clients().all(|end| end.app.close_reason().is_some()))
            {
                break;
            }
            let next_look = pool.now() + METER_PERIOD;
            while let Some(wait) = next_look.checked_sub(pool.now()) {
                pool.turn(wait)?;
            }
            let now = pool.now();
            let changed = changes.take_due(now);
            for (end, (index, meter, tally)) in pool.clients_mut().zip(&mut meters) {
                if let Some(link) = changed.as_ref().filter(|_| self.links.is_common(*index)) {
                    end.set_link(link.clone());
                }
                let link = end.stats();
                meter.read(now, &mut end.app, link, tally);
            }
        }
        meters.iter_mut().for_each(|(_, meter, tally)| meter.finish(tally));
        // The bots are not told of their own shutdown, so it does not count as a disconnect.
        let bots = meters.into_iter().zip(pool.shut_down("the bots have finished")?);
        Ok(bots.map(|((index, _, tally), bot)| (index, tally, bot)).collect())
    }
}
