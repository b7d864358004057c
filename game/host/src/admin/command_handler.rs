//! Carries out admin commands in the server's process.
//!
//! A command runs on its connection's thread, and waits there for the serve loop and for the store.
//! Neither of those ever waits for a command.

mod backups;
mod characters;
mod moderation;
mod pruning;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use gloam_discovery::Interfaces;
use gloam_server::Reach;
use gloam_server::storage::{StoreError, Totals};
use gloam_store::{AdminStore, cause_of};
use serde_json::{Value, json};

use super::command::{CharacterChange, Command, Order};
use super::reports::{PlayerRow, StatusReport};
use super::text_line::TextLine;
use crate::inviter::Inviter;
use crate::lifecycle::Lifecycle;
use crate::loop_queue::LoopHandle;

/// How long `status` waits for the database, before it reports the database as down.
const STATUS_TIMEOUT: Duration = Duration::from_secs(3);

/// An error is the sentence that the host reads.
type Result<T> = std::result::Result<T, String>;

pub(super) struct CommandHandler {
    pub game: LoopHandle,
    pub inviter: Arc<Inviter>,
    /// Reads the config again, and returns a sentence that says what changed.
    pub reload: Box<dyn Fn() -> Result<String> + Send + Sync>,
    pub store: AdminStore,
    pub data_dir: PathBuf,
}

impl CommandHandler {
    /// Carries out a command, and returns its result as JSON. A long command calls `progress` with
    /// the fraction that is done.
    pub fn answer(&self, command: Command, progress: impl FnMut(f32)) -> Result<Value> {
        Ok(match command {
            Command::Status => json!(self.status()?),
            Command::Players { in_fleet } => json!(self.players(self.reach(in_fleet)?)?),
            Command::Sanctions(kind) => json!(self.sanction_rows(kind)?),
            Command::Invite { is_new } => json!(self.invite(is_new)?),
            Command::Log { count } => json!(self.store.audit_log(count).map_err(database_failed)?),
            Command::Characters { first_id } => {
                json!(self.store.characters_from(first_id).map_err(database_failed)?)
            }
            Command::Show { character } => json!(self.show(&character)?),
            Command::Export { character } => json!(self.export(&character)?),
            Command::Backup => json!(self.back_up(progress)?),
            Command::BackedUp => json!(self.note_backup()?),
            Command::Order(order) => json!(self.execute_and_log(order, progress)?),
        })
    }

    fn execute_and_log(&self, order: Order, progress: impl FnMut(f32)) -> Result<String> {
        let is_deletion = matches!(order, Order::Change { change: CharacterChange::Delete, .. });
        let outcome = self.execute(order, progress)?;
        // The log must not keep the names of deleted characters. A deletion names its character in
        // the first line, and a prune lists its characters in the following lines.
        let summary = if is_deletion {
            "deleted a character"
        } else {
            outcome.lines().next().unwrap_or_default()
        };
        tracing::info!(outcome = summary, "admin order");
        Ok(outcome)
    }

    fn execute(&self, order: Order, progress: impl FnMut(f32)) -> Result<String> {
        match order {
            Order::Kick { target, reason, in_fleet } => {
                self.kick(&target, TextLine::or_empty(reason), self.reach(in_fleet)?)
            }
            Order::Impose { kind, target, reason, length } => {
                self.impose(kind, &target, TextLine::or_empty(reason), length)
            }
            Order::Lift { kind, target, reason } => {
                self.lift(kind, &target, TextLine::or_empty(reason))
            }
            Order::Say { text, in_fleet } => self.say(text, self.reach(in_fleet)?),
            Order::Drain { seconds } => self.drain(seconds),
            Order::CancelDrain => self.cancel_drain(),
            Order::Reload => (self.reload)(),
            Order::Import { document, replaces } => self.import(document, replaces),
            Order::Change { character, change, reason } => {
                self.change_character(&character, change, TextLine::or_empty(reason))
            }
            Order::Prune { runs, characters, is_dry_run } => {
                self.prune(runs, characters, is_dry_run, progress)
            }
        }
    }

    fn invite(&self, is_new: bool) -> Result<String> {
        if is_new || self.inviter.secret().is_none() {
            self.inviter.replace().map_err(|error| error.to_string())?;
            // The loop runs calls in order, so after this one the old invite no longer works.
            self.on_loop(|_, _| ())?;
            tracing::info!("made a new invite");
        }
        let own_ip = Interfaces::list().ok().as_ref().and_then(Interfaces::lan_ip);
        Ok(self.inviter.invite(own_ip).to_invite())
    }

    fn say(&self, text: TextLine, reach: Reach) -> Result<String> {
        self.on_loop(move |Lifecycle { server, .. }, now| {
            let text = text.as_str();
            server.announce(now, text, reach);
            let mut players = server.status().players;
            if reach == Reach::Fleet {
                for sibling in server.siblings(now) {
                    players += sibling.players.unwrap_or(0) as usize;
                }
            }
            format!("players told: {players}; text: {text}")
        })
    }

    fn drain(&self, limit_s: Option<u32>) -> Result<String> {
        let limit = limit_s.map(|seconds| Duration::from_secs(seconds.into()));
        self.on_loop(move |game, now| {
            let seconds = game.drain(now, limit).as_secs();
            let rooms = game.server.status().rooms;
            format!("draining: the server stops once its {rooms} rooms close, or in {seconds} s")
        })
    }

    fn cancel_drain(&self) -> Result<String> {
        let was_draining = self.on_loop(|game, _| game.cancel_drain())?;
        if !was_draining {
            return Err("the server is not draining".to_owned());
        }
        tracing::info!("the drain was cancelled");
        Ok("the drain is cancelled, and play goes on".to_owned())
    }

    fn status(&self) -> Result<StatusReport> {
        let totals = self.totals();
        let known_totals = totals.as_ref().ok().copied();
        self.on_loop(move |Lifecycle { server, .. }, now| StatusReport {
            players: server.status().players,
            rooms: server.status().rooms,
            characters: known_totals.map(|totals| totals.characters),
            monsters: known_totals.map(|totals| totals.monsters),
            runs_recorded: known_totals.map(|totals| totals.runs_recorded),
            database_up: totals.is_ok(),
            database_problem: totals.err(),
            pending_saves: server.pending_saves(),
            queued: server.status().queued.iter().sum(),
            draining: server.is_draining(),
            drain_seconds_left: server.drain_deadline().map(|at| at.saturating_sub(now).as_secs()),
            fleet: server.fleet().map(|fleet| fleet.name.clone()),
            siblings: server.siblings(now).into_iter().map(Into::into).collect(),
        })
    }

    /// Counts what is stored, within [`STATUS_TIMEOUT`]. A call to the store cannot time out once
    /// its request has begun. So another thread makes the call, and is abandoned on a timeout.
    fn totals(&self) -> Result<Totals> {
        let store = self.store.clone();
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new()
            .name("admin".into())
            .spawn(move || sender.send(store.totals(STATUS_TIMEOUT)))
            .map_err(|error| error.to_string())?;
        match receiver.recv_timeout(STATUS_TIMEOUT) {
            Ok(totals) => totals.map_err(|error| cause_of(&error)),
            Err(_) => Err(format!("no answer in {STATUS_TIMEOUT:?}")),
        }
    }

    /// Which servers a command concerns. Fails if the host asked for a fleet and there is none.
    fn reach(&self, in_fleet: bool) -> Result<Reach> {
        if !in_fleet {
            Ok(Reach::ThisServer)
        } else if self.on_loop(|game, _| game.server.fleet().is_some())? {
            Ok(Reach::Fleet)
        } else {
            Err("this server is in no fleet; leave out --fleet, or start it with that".to_owned())
        }
    }

    /// The connected players, ordered by identity. The siblings' lists may be a few seconds old, so
    /// a player who is also on this server is listed as being here.
    fn players(&self, reach: Reach) -> Result<Vec<PlayerRow>> {
        let (own_players, fleet, siblings) = self.on_loop(|Lifecycle { server, .. }, now| {
            (server.players(), server.fleet().cloned(), server.siblings(now))
        })?;
        let mut rows = BTreeMap::new();
        if reach == Reach::Fleet
            && let Some(fleet) = fleet
        {
            let mut by_server = self.store.fleet_players(fleet.name).map_err(database_failed)?;
            for sibling in siblings {
                for player in by_server.remove(&sibling.address).unwrap_or_default() {
                    let server = Some(sibling.address.clone());
                    rows.insert(player.identity, PlayerRow::new(player, server));
                }
            }
        }
        for player in own_players {
            rows.insert(player.identity, PlayerRow::new(player, None));
        }
        Ok(rows.into_values().collect())
    }

    /// Runs `call` on the serve loop's thread, with the loop's present time, and waits for its
    /// result.
    fn on_loop<T: Send + 'static>(
        &self,
        call: impl FnOnce(&mut Lifecycle<gloam_store::Store>, Duration) -> T + Send + 'static,
    ) -> Result<T> {
        self.game.run(|end, now| call(&mut end.app.lifecycle, now))
    }
}

fn database_failed(error: StoreError) -> String {
    format!("the server's database failed: {}", cause_of(&error))
}
