//! `admin kick`, and the commands that impose, lift and list bans and mutes.

use gloam_quic::Fingerprint;
use gloam_server::{Reach, Subject};
use gloam_store::calendar::{now_s, rfc3339};
use gloam_store::{AuditEntry, MAX_SANCTIONS, Sanction, SanctionKind, SanctionRefusal};

use super::{CommandHandler, Result, database_failed};
use crate::admin::character_index::CharacterIndex;
use crate::admin::command::{Interpretation, Selector};
use crate::admin::lookup::{self, PlayerName, list_characters};
use crate::admin::reports::{PlayerRow, SanctionRow, describe_target};
use crate::admin::time_span::TimeSpan;
use crate::lifecycle::Lifecycle;

impl CommandHandler {
    pub(super) fn sanctions(&self, kind: SanctionKind) -> Result<Vec<Sanction>> {
        self.store.sanctions(kind).map_err(database_failed)
    }

    pub(super) fn sanction_rows(&self, kind: SanctionKind) -> Result<Vec<SanctionRow>> {
        let index = self.character_index()?;
        let bans = self.sanctions(SanctionKind::Ban)?;
        let row = |sanction: Sanction| SanctionRow {
            name: name_on(&sanction, &index).to_owned(),
            last_address: index.last_address_of(&sanction.target),
            same_address: index.neighbours(&sanction.target, &bans),
            target: sanction.target,
            reason: sanction.reason,
            until: sanction.ends_s.map(rfc3339),
        };
        Ok(self.sanctions(kind)?.into_iter().map(row).collect())
    }

    /// Disconnects the selected players. This works even while the database is down.
    pub(super) fn kick(&self, selector: &Selector, reason: String, reach: Reach) -> Result<String> {
        let players = self.connected_players(selector, reach)?;
        let message = if reason.is_empty() {
            "The host removed you.".to_owned()
        } else {
            format!("The host removed you: {reason}")
        };
        let identities: Vec<Fingerprint> =
            players.iter().filter_map(|player| player.identity.parse().ok()).collect();
        self.on_loop(move |game, now| {
            for Fingerprint(identity) in identities {
                game.server.expel(now, identity, &message, reach);
            }
        })?;

        let mut descriptions = Vec::new();
        let mut entries = Vec::new();
        for PlayerRow { identity: target, name, .. } in players {
            let name = name.unwrap_or_default();
            descriptions.push(describe_target(&target, &name));
            let reason = reason.clone();
            entries.push(AuditEntry { target, name, reason, ..AuditEntry::by_host("kick") });
        }
        let outcome = format!("kicked {}", descriptions.join(", "));
        match self.store.add_to_audit_log(entries).map_err(database_failed) {
            Ok(()) => Ok(outcome),
            Err(error) => Ok(format!("{outcome}; that is only in the log, since {error}")),
        }
    }

    /// The connected players whom `selector` means. Fails if there is none.
    fn connected_players(&self, selector: &Selector, reach: Reach) -> Result<Vec<PlayerRow>> {
        let mut players = self.players(reach)?;
        let names = players.iter().filter_map(|player| {
            Some(PlayerName { identity: &player.identity, name: player.name.as_ref()? })
        });
        let subject = lookup::subject(selector, names)?;
        // The text reads as an address, but it may be the name of a player who has just left. A
        // second lookup among the stored names refuses it if so. That lookup is skipped if the
        // database is down.
        if selector.interpretation == Interpretation::Either
            && matches!(subject, Some(Subject::Address(_) | Subject::Network(_)))
            && let Ok(index) = self.character_index()
        {
            lookup::subject(selector, index.names())?;
        }
        players.retain(|player| subject.is_some_and(|subject| covers(subject, player)));
        if players.is_empty() {
            let typed = selector.text.as_str();
            return Err(format!("no player here is {typed:?}; `admin players` lists them"));
        }
        Ok(players)
    }

    /// Bans or mutes the selected target, permanently if there is no `length`.
    pub(super) fn impose(
        &self,
        kind: SanctionKind,
        selector: &Selector,
        reason: String,
        length: Option<TimeSpan>,
    ) -> Result<String> {
        let index = self.character_index()?;
        let subject = lookup::subject(selector, index.names())?.ok_or_else(|| {
            let typed = selector.text.as_str();
            format!("no character is called {typed:?}; give a name, an identity or an IP address")
        })?;
        let target = subject.to_string();
        let name = lookup::stored_spelling(selector, &target, index.names())
            .unwrap_or(index.name_of(&target))
            .to_owned();
        // `now_s` rounds down, and the extra second keeps the sanction from being shorter than asked.
        let ends_s = length.map(|length| now_s() + length.seconds() + 1);
        let sanction = Sanction { target, name, reason, ends_s };

        let who = describe_target(&sanction.target, &sanction.name);
        let term = sanction.term();
        let imposed = self.store.impose(kind, sanction).map_err(database_failed)?;
        self.apply_sanctions();
        match imposed {
            Ok(()) => {
                let coverage = describe_coverage(subject, &index);
                Ok(format!("{} {who} {term}{coverage}", kind.past_participle()))
            }
            Err(SanctionRefusal::LongerExists(existing)) => Err(format!(
                "{who} is already {} {}, and that stays; to shorten it, `admin {}` first",
                kind.past_participle(),
                existing.term(),
                kind.lifting_verb()
            )),
            Err(SanctionRefusal::TooMany) => {
                Err(format!("there are {MAX_SANCTIONS} {} already; lift some first", kind.plural()))
            }
        }
    }

    /// Lifts the target's own ban or mute. A sanction of an address or a network that also covers
    /// the target is only reported, because lifting it would let other players in too.
    pub(super) fn lift(
        &self,
        kind: SanctionKind,
        selector: &Selector,
        reason: String,
    ) -> Result<String> {
        let index = self.character_index()?;
        let sanctions = self.sanctions(kind)?;
        let not_sanctioned = || {
            let typed = selector.text.as_str();
            let state = kind.past_participle();
            format!("{typed:?} is not {state}; `admin {}` lists who is", kind.plural())
        };
        let subject = lookup::subject(selector, index.sanctioned_names(&sanctions))?
            .ok_or_else(not_sanctioned)?;
        let target = subject.to_string();

        let mut own = None;
        let mut other_lines = String::new();
        for sanction in index.sanctions_covering(subject, &sanctions) {
            if sanction.target == target {
                own = Some(sanction);
            } else {
                other_lines += &describe_remaining(kind, sanction);
            }
        }
        let Some(own) = own else {
            if other_lines.is_empty() {
                return Err(not_sanctioned());
            }
            let who = describe_target(&target, index.name_of(&target));
            return Err(format!("{who} has no {} of its own, but{other_lines}", kind.verb()));
        };

        let name = name_on(own, &index);
        let who = describe_target(&target, name);
        self.store.lift(kind, target, name.to_owned(), reason).map_err(database_failed)?;
        self.apply_sanctions();
        Ok(format!("un{} {who}{other_lines}", kind.past_participle()))
    }

    /// Makes the server apply the stored bans and mutes now, so that they are in force when the
    /// command returns.
    fn apply_sanctions(&self) {
        // If the loop is stuck, it applies them by itself once it runs again.
        let _ = self.on_loop(Lifecycle::apply_bans);
    }
}

fn covers(subject: Subject, player: &PlayerRow) -> bool {
    subject.to_string() == player.identity || subject.covers(Subject::Address(player.address))
}

/// The name to show with a sanction. Earlier releases stored none with a ban that was made by
/// identity, and then it is that of the identity's last character.
fn name_on<'a>(sanction: &'a Sanction, index: &'a CharacterIndex) -> &'a str {
    if sanction.name.is_empty() { index.name_of(&sanction.target) } else { &sanction.name }
}

/// Lines to append to the outcome of a new sanction. For an identity they give its last address,
/// and for an address or a network they list the players who last came from there.
fn describe_coverage(subject: Subject, index: &CharacterIndex) -> String {
    if let Some(address) = index.last_address_of(&subject.to_string()) {
        return format!("\nthey last came from {address}, which this does not cover");
    }
    let players = index.last_seen_in(subject);
    if players.is_empty() {
        return String::new();
    }
    format!("\nthese players last came from there:{}", list_characters(&players))
}

/// A line about a sanction that still covers a target after its own has been lifted.
fn describe_remaining(kind: SanctionKind, sanction: &Sanction) -> String {
    let verb = kind.verb();
    let lifting_verb = kind.lifting_verb();
    let target = &sanction.target;
    let term = sanction.term();
    format!("\nthe {verb} of {target}, {term}, applies; `admin {lifting_verb} {target}` lifts it")
}
