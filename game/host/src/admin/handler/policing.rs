//! Kicks, bans and mutes.

use gloam_quic::Fingerprint;
use gloam_rules::taming::Name;
use gloam_server::{AccessList, Reach};
use sqlx::AnyConnection;

use super::{CommandHandler, Result, database_failed};
use crate::admin::SERVER_TIMEOUT;
use crate::admin::name_lookup::NameLookup;
use crate::admin::reports::PlayerRow;
use crate::calendar::{Span, date, now_s};
use crate::hosted_server::HostedServer;
use crate::store::acts::ActRow;
use crate::store::bans::{Ban, BanKind, MAX_BANS};
use crate::target::Target;

impl CommandHandler {
    pub(super) fn bans(&self, kind: BanKind) -> Result<Vec<Ban>> {
        self.in_database(async move |db| kind.list(db).await)
    }

    pub(super) fn kick(&self, typed: &str, reason: String, reach: Reach) -> Result<String> {
        let mut players = self.players(reach)?;
        match literal(typed)? {
            Some(Target(subject)) => {
                let list = AccessList::from_iter([subject]);
                players.retain(|it| {
                    it.identity
                        .parse()
                        .is_ok_and(|Fingerprint(id)| list.find(id, it.address).is_some())
                });
            }
            None => {
                let mut lookup = NameLookup::of(typed);
                for PlayerRow { identity, name, .. } in &players {
                    name.iter().for_each(|name| lookup.consider(identity, name));
                }
                let meant = lookup.only()?;
                players.retain(|player| Some(&player.identity) == meant.as_ref());
            }
        }
        if players.is_empty() {
            return Err(format!("no player here is {typed:?}; `admin players` lists them"));
        }
        let words = if reason.is_empty() {
            "The host removed you.".to_owned()
        } else {
            format!("The host removed you: {reason}")
        };
        let identities = Vec::from_iter(players.iter().map(|player| player.identity.clone()));
        let outcome = format!("kicked {}", identities.join(", "));
        self.on_loop(move |game, now| {
            for Fingerprint(identity) in identities.iter().flat_map(|it| it.parse()) {
                game.server.expel(now, identity, &words, reach);
            }
        })?;
        let recorded = self.in_database(async move |db| {
            for PlayerRow { identity, name, .. } in &players {
                let (target, name) = (identity.clone(), name.clone().unwrap_or_default());
                ActRow { target, name, reason: reason.clone(), ..ActRow::by_host("kick") }
                    .record(db)
                    .await?;
            }
            Ok(())
        });
        Ok(recorded.map_or_else(
            |error| format!("{outcome}; that is only in the log, since {error}"),
            |()| outcome.clone(),
        ))
    }

    pub(super) fn ban(
        &self,
        kind: BanKind,
        typed: &str,
        reason: String,
        length: Option<Span>,
    ) -> Result<String> {
        let (target, name) = match literal(typed)? {
            Some(Target(subject)) => (subject.to_string(), String::new()),
            None => (self.owner_of(typed)?, typed.to_owned()),
        };
        // Rounded up, so that it is never shorter than was asked.
        let ends_s = length.map(|length| now_s() + length.seconds() + 1);
        let until = ends_s.map(|at| format!("until {}", date(at))).unwrap_or_default();
        let (act, done, _) = words(kind);
        let outcome = format!("{done} {target} {until}").trim_end().to_owned();
        let ban =
            Ban { target: target.clone(), name: name.clone(), reason: reason.clone(), ends_s };
        let act = ActRow { target, name, reason, detail: until, ..ActRow::by_host(act) };
        let is_added = self.change_bans(async move |db| match kind.add(db, &ban).await? {
            true => act.record(db).await.map(|()| true),
            false => Ok(false),
        })?;
        is_added.then_some(outcome).ok_or_else(|| {
            format!("there are {MAX_BANS} {} already; lift some first", words(kind).2)
        })
    }

    pub(super) fn unban(&self, kind: BanKind, typed: &str, reason: String) -> Result<String> {
        let (given, (act, done, list)) = (literal(typed)?, words(kind));
        let fits = |ban: &Ban| match &given {
            Some(Target(subject)) => ban.target == subject.to_string(),
            None => is_same_name(&ban.name, typed),
        };
        let targets = self.bans(kind)?.into_iter().filter(fits).map(|ban| ban.target).collect();
        let target = only(typed, targets)?
            .ok_or_else(|| format!("{typed:?} is not {done}; `admin {list}` lists who is"))?;
        let outcome = format!("un{done} {target}");
        let act = ActRow { target, reason, ..ActRow::by_host(&format!("un{act}")) };
        self.change_bans(async move |db| {
            kind.remove(db, &act.target).await?;
            act.record(db).await
        })?;
        Ok(outcome)
    }

    fn change_bans<T: Send + 'static>(
        &self,
        work: impl AsyncFn(&mut AnyConnection) -> sqlx::Result<T> + Send + 'static,
    ) -> Result<T> {
        let value = self.store.transact_on_bans(SERVER_TIMEOUT, work).map_err(database_failed)?;
        // They are stored, so a loop that is stuck now takes them up when it runs again.
        let _ = self.on_loop(HostedServer::apply_bans);
        Ok(value)
    }
}

/// The act, what it leaves someone, and the command that lists them.
fn words(kind: BanKind) -> (&'static str, &'static str, &'static str) {
    match kind {
        BanKind::Playing => ("ban", "banned", "bans"),
        BanKind::Speaking => ("mute", "muted", "mutes"),
    }
}

/// `None` for a name.
fn literal(typed: &str) -> Result<Option<Target>> {
    let is_like_a_network =
        typed.split_once('/').is_some_and(|(first, _)| first.parse::<Target>().is_ok());
    match typed.parse() {
        Err(advice) if is_like_a_network => Err(format!("{typed:?} is not a network; {advice}")),
        parsed => Ok(parsed.ok()),
    }
}

fn is_same_name(known: &str, typed: &str) -> bool {
    matches!((Name::new(known), Name::new(typed)), (Ok(a), Ok(b)) if a.folded() == b.folded())
}

/// Names are not unique, and a guess could punish the wrong player.
fn only(typed: &str, mut identities: Vec<String>) -> Result<Option<String>> {
    if identities.len() > 1 {
        let identities = identities.join("\n");
        return Err(format!("several are called {typed:?}; give one's identity:\n{identities}"));
    }
    Ok(identities.pop())
}
