//! Kicks, bans and mutes.

use gloam_quic::Fingerprint;
use gloam_server::{Reach, Subject};
use sqlx::AnyConnection;

use super::{CommandHandler, Result, database_failed};
use crate::admin::SERVER_TIMEOUT;
use crate::admin::command::{Reading, Whom};
use crate::admin::directory::{Directory, labelled};
use crate::admin::lookup::{self, Named, list_characters};
use crate::admin::reports::{BanRow, PlayerRow};
use crate::hosted_server::HostedServer;
use gloam_store::acts::ActRow;
use gloam_store::bans::{Ban, BanKind, BanRefusal, MAX_BANS};
use gloam_store::calendar::{Span, date, now_s};

impl CommandHandler {
    pub(super) fn bans(&self, kind: BanKind) -> Result<Vec<Ban>> {
        self.in_database(async move |db| kind.list(db).await)
    }

    pub(super) fn ban_rows(&self, kind: BanKind) -> Result<Vec<BanRow>> {
        let directory = self.directory()?;
        let banned = self.bans(BanKind::Playing)?;
        let row = |ban: Ban| BanRow {
            name: name_on(&ban, &directory).to_owned(),
            last_address: directory.last_address_of(&ban.target),
            same_address: directory.neighbours(&ban.target, &banned),
            target: ban.target,
            reason: ban.reason,
            until: ban.ends_s.map(date),
        };
        Ok(self.bans(kind)?.into_iter().map(row).collect())
    }

    pub(super) fn kick(&self, whom: &Whom, reason: String, reach: Reach) -> Result<String> {
        let mut players = self.players(reach)?;
        let names = players.iter().filter_map(|player| {
            Some(Named { identity: &player.identity, name: player.name.as_ref()? })
        });
        let subject = lookup::subject(whom, names)?;
        // The player with that name may have just left. A kick must also work without the database.
        if whom.reading == Reading::Either
            && matches!(subject, Some(Subject::Address(_) | Subject::Network(_)))
            && let Ok(directory) = self.directory()
        {
            lookup::subject(whom, directory.names())?;
        }
        players.retain(|player| subject.is_some_and(|subject| is_covered(player, subject)));
        if players.is_empty() {
            let typed = whom.word.as_str();
            return Err(format!("no player here is {typed:?}; `admin players` lists them"));
        }
        let words = if reason.is_empty() {
            "The host removed you.".to_owned()
        } else {
            format!("The host removed you: {reason}")
        };
        let identities = Vec::from_iter(players.iter().map(|player| player.identity.clone()));
        let kicked = players
            .iter()
            .map(|player| labelled(&player.identity, player.name.as_deref().unwrap_or_default()));
        let outcome = format!("kicked {}", Vec::from_iter(kicked).join(", "));
        self.on_loop(move |game, now| {
            for Fingerprint(identity) in identities.iter().flat_map(|it| it.parse()) {
                game.server.expel(now, identity, &words, reach);
            }
        })?;
        let recorded = self.in_database(async move |db| {
            for PlayerRow { identity, name, .. } in &players {
                let target = identity.clone();
                let name = name.clone().unwrap_or_default();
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
        whom: &Whom,
        reason: String,
        length: Option<Span>,
    ) -> Result<String> {
        let directory = self.directory()?;
        let subject = lookup::subject(whom, directory.names())?.ok_or_else(|| {
            let typed = whom.word.as_str();
            format!("no character is called {typed:?}; give a name, an identity or an IP address")
        })?;
        let target = subject.to_string();
        let name = lookup::name_meant(whom, &target, directory.names());
        let name = name.unwrap_or(directory.name_of(&target)).to_owned();
        // Rounded up, so that it is never shorter than was asked.
        let ends_s = length.map(|length| now_s() + length.seconds() + 1);
        let ban = Ban { target, name, reason, ends_s };

        let who = labelled(&ban.target, &ban.name);
        let outcome = format!("{} {who} {}", kind.participle(), ban.term());
        let act = ActRow {
            target: ban.target.clone(),
            name: ban.name.clone(),
            reason: ban.reason.clone(),
            detail: ends_s.map(|_| ban.term()).unwrap_or_default(),
            ..ActRow::by_host(kind.verb())
        };
        let added = self.change_bans(async move |db| match kind.add(db, &ban).await? {
            Ok(()) => act.record(db).await.map(Ok),
            refusal => Ok(refusal),
        })?;
        match added {
            Ok(()) => Ok(outcome + &reach_of(subject, &directory)),
            Err(BanRefusal::Outlasted(standing)) => Err(format!(
                "{who} is already {} {}, and that stays; to shorten it, `admin un{}` first",
                kind.participle(),
                standing.term(),
                kind.verb()
            )),
            Err(BanRefusal::TooMany) => {
                Err(format!("there are {MAX_BANS} {} already; lift some first", kind.table()))
            }
        }
    }

    /// Lifts only the target's own, since one on an address or a network keeps out others too.
    pub(super) fn unban(&self, kind: BanKind, whom: &Whom, reason: String) -> Result<String> {
        let directory = self.directory()?;
        let bans = self.bans(kind)?;
        let not_banned = || {
            let typed = whom.word.as_str();
            format!("{typed:?} is not {}; `admin {}` lists who is", kind.participle(), kind.table())
        };
        let subject =
            lookup::subject(whom, directory.names_under(&bans))?.ok_or_else(not_banned)?;
        let target = subject.to_string();
        let mut applying = directory.applying(subject, &bans);
        let own = applying.extract_if(.., |ban| ban.target == target).next();
        let others = String::from_iter(applying.iter().map(|ban| {
            let verb = kind.verb();
            let target = &ban.target;
            format!(
                "\nthe {verb} of {target}, {}, applies; `admin un{verb} {target}` lifts it",
                ban.term()
            )
        }));
        let name = own.map_or(directory.name_of(&target), |ban| name_on(ban, &directory));
        let who = labelled(&target, name);
        match own {
            None if others.is_empty() => return Err(not_banned()),
            None => return Err(format!("{who} has no {} of its own, but{others}", kind.verb())),
            Some(_) => {}
        }
        let lifting = ActRow::by_host(&format!("un{}", kind.verb()));
        let act = ActRow { target, name: name.to_owned(), reason, ..lifting };
        self.change_bans(async move |db| {
            kind.remove(db, &act.target).await?;
            act.record(db).await
        })?;
        Ok(format!("un{} {who}{others}", kind.participle()))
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

fn is_covered(player: &PlayerRow, subject: Subject) -> bool {
    subject.to_string() == player.identity || subject.covers(Subject::Address(player.address))
}

/// Earlier releases stored no name with a ban that was made by identity.
fn name_on<'a>(ban: &'a Ban, directory: &'a Directory) -> &'a str {
    if ban.name.is_empty() { directory.name_of(&ban.target) } else { &ban.name }
}

/// Lines that give an identity's last address, or the players who last came from a network.
fn reach_of(subject: Subject, directory: &Directory) -> String {
    if let Some(address) = directory.last_address_of(&subject.to_string()) {
        return format!("\nthey last came from {address}, which this does not cover");
    }
    match &directory.last_seen_in(subject)[..] {
        [] => String::new(),
        players => format!("\nthese players last came from there:{}", list_characters(players)),
    }
}
