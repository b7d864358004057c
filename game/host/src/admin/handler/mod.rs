//! Carries out admin commands. It waits for the loop and the database; neither waits for it.

mod backups;
mod characters;
mod policing;
mod pruning;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use gloam_server::Reach;
use gloam_server::storage::{Answer, Query, StoreError, Totals};
use serde_json::{Value, json};
use sqlx::AnyConnection;

pub(super) use self::characters::export_of;
use super::SERVER_TIMEOUT;
use super::command::{CharacterChange, Command, Line, Order};
use super::reports::{PlayerRow, StatusReport};
use crate::hosted_server::HostedServer;
use crate::loop_queue::LoopHandle;
use gloam_store::{self as store, DatabaseUrl, StoreHandle, acts, postings};

/// How long `status` waits for the database, before it says that it is down.
const STATUS_TIMEOUT: Duration = Duration::from_secs(3);

type Result<T> = std::result::Result<T, String>;

pub struct CommandHandler {
    pub game: LoopHandle,
    pub reload: Box<dyn Fn() -> Result<String> + Send + Sync>,
    pub store: StoreHandle,
    pub database: DatabaseUrl,
    pub data_dir: PathBuf,
    /// The admin channel's own, in `data_dir`.
    pub folder: PathBuf,
}

impl CommandHandler {
    /// `progress` is told the share of a long command that is done.
    pub fn answer(&self, command: Command, progress: impl FnMut(f32)) -> Result<Value> {
        Ok(match command {
            Command::Status => json!(self.status()?),
            Command::Players { in_fleet } => json!(self.players(self.reach(in_fleet)?)?),
            Command::Bans(kind) => json!(self.ban_rows(kind)?),
            Command::Log { count } => {
                json!(self.in_database(async move |db| acts::newest(db, count).await)?)
            }
            Command::Characters { first_id } => json!(self.page(first_id)?),
            Command::Show { character } => json!(self.show(&character)?),
            Command::Export { character } => json!(self.export(&character)?),
            Command::Backup => json!(self.back_up(progress)?),
            Command::BackedUp => json!(self.note_backup()?),
            Command::Order(order) => {
                let is_deletion =
                    matches!(order, Order::Change { change: CharacterChange::Delete, .. });
                let outcome = self.execute(order, progress)?;
                // The log gets neither a deleted character's name, nor a list that follows.
                let summary = outcome.lines().next().filter(|_| !is_deletion);
                tracing::info!(outcome = summary.unwrap_or("deleted a character"), "admin order");
                json!(outcome)
            }
        })
    }

    fn execute(&self, order: Order, progress: impl FnMut(f32)) -> Result<String> {
        match order {
            Order::Kick { target, reason, in_fleet } => {
                self.kick(&target, Line::or_empty(reason), self.reach(in_fleet)?)
            }
            Order::Ban { kind, target, reason, length } => {
                self.ban(kind, &target, Line::or_empty(reason), length)
            }
            Order::Unban { kind, target, reason } => {
                self.unban(kind, &target, Line::or_empty(reason))
            }
            Order::Reload => (self.reload)(),
            Order::Say { text: Line(text), in_fleet } => {
                let reach = self.reach(in_fleet)?;
                self.on_loop(move |game, now| {
                    game.server.announce(now, &text, reach);
                    let siblings = game.server.siblings(now).into_iter().filter(|_| in_fleet);
                    let elsewhere: u32 = siblings.filter_map(|it| it.players).sum();
                    format!(
                        "players told: {}; text: {text}",
                        game.server.status().players + elsewhere as usize
                    )
                })
            }
            Order::Drain { seconds } => self.on_loop(move |game, now| {
                let limit = game.drain(now, seconds.map(|it| Duration::from_secs(it.into())));
                let rooms = game.server.status().rooms;
                let seconds = limit.as_secs();
                format!(
                    "draining: the server stops once its {rooms} rooms close, or in {seconds} s"
                )
            }),
            Order::CancelDrain => {
                if !self.on_loop(|game, _| game.server.cancel_drain())? {
                    return Err("the server is not draining".to_owned());
                }
                tracing::info!("the drain was cancelled");
                Ok("the drain is cancelled, and play goes on".to_owned())
            }
            Order::Import { document, replaces } => self.import(document, replaces),
            Order::Change { character, change, reason } => {
                self.change(&character, change, Line::or_empty(reason))
            }
            Order::Prune { runs, characters, only_counts } => {
                self.prune(runs, characters, only_counts, progress)
            }
        }
    }

    fn status(&self) -> Result<StatusReport> {
        let totals = self.totals();
        self.on_loop(move |HostedServer { server, .. }, now| StatusReport {
            players: server.status().players,
            rooms: server.status().rooms,
            characters: totals.as_ref().ok().map(|it| it.characters),
            monsters: totals.as_ref().ok().map(|it| it.monsters),
            runs_recorded: totals.as_ref().ok().map(|it| it.runs_recorded),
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

    /// A count changes nothing, so one that has begun need not be waited for.
    fn totals(&self) -> Result<Totals> {
        let store = self.store.clone();
        let (done, answer) = mpsc::channel();
        let count = move || _ = done.send(store.ask(Query::Count, STATUS_TIMEOUT));
        thread::Builder::new().name("admin".into()).spawn(count).map_err(|it| it.to_string())?;
        match answer.recv_timeout(STATUS_TIMEOUT) {
            Ok(Ok(Answer::Totals(totals))) => Ok(totals),
            Ok(Err(error)) => Err(store::cause_of(&error)),
            _ => Err(format!("no answer in {STATUS_TIMEOUT:?}")),
        }
    }

    fn reach(&self, in_fleet: bool) -> Result<Reach> {
        match in_fleet {
            false => Ok(Reach::ThisServer),
            true if self.on_loop(|game, _| game.server.fleet().is_some())? => Ok(Reach::Fleet),
            true => {
                Err("this server is in no fleet; leave out --fleet, or start it with that"
                    .to_owned())
            }
        }
    }

    fn players(&self, reach: Reach) -> Result<Vec<PlayerRow>> {
        let (own, fleet, siblings) = self.on_loop(|HostedServer { server, .. }, now| {
            (server.players(), server.fleet().cloned(), server.siblings(now))
        })?;
        let mut rows = BTreeMap::new();
        if let Some(fleet) = fleet.filter(|_| reach == Reach::Fleet) {
            let rolls = self.in_database(async move |db| postings::rolls(db, &fleet.name).await)?;
            let mut rolls = BTreeMap::from_iter(rolls);
            for sibling in siblings {
                let roll = rolls.remove(&sibling.address).into_iter().flatten();
                rows.extend(
                    roll.map(|it| (it.identity, PlayerRow::new(it, Some(sibling.address.clone())))),
                );
            }
        }
        rows.extend(own.into_iter().map(|it| (it.identity, PlayerRow::new(it, None))));
        Ok(rows.into_values().collect())
    }

    fn on_loop<T: Send + 'static>(
        &self,
        call: impl FnOnce(&mut HostedServer, Duration) -> T + Send + 'static,
    ) -> Result<T> {
        self.game.run(|end, now| call(&mut end.app, now))
    }

    fn in_database<T: Send + 'static>(
        &self,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T> + Send + 'static,
    ) -> Result<T> {
        self.store.transact(SERVER_TIMEOUT, work).map_err(database_failed)
    }
}

fn database_failed(error: StoreError) -> String {
    format!("the server's database failed: {}", store::cause_of(&error))
}
