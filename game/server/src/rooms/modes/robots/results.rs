//! The scoreboard, and what a finished match gives each player.

use gloam_protocol::Record;
use gloam_protocol::robots::{MatchResult, RoomReply, ScoreRow};
use gloam_rules::robots::Team;
use gloam_rules::{MAX_SEATS, Seat};

use super::RobotsMode;
use crate::entrant::Exit;
use crate::rooms::game_mode::GameEvent;

impl RobotsMode {
    pub(super) fn scoreboard(&self, viewer: Seat) -> Vec<ScoreRow> {
        let row = |seat| {
            let team = self.game.team_of(seat)?;
            let counts = self.game.deed_counts(seat, viewer);
            let round_trip_ms = self.person(seat).and_then(|person| person.round_trip_ms);
            Some(ScoreRow { seat, team, counts, round_trip_ms })
        };
        (0..MAX_SEATS as u8).map(Seat).filter_map(row).collect()
    }

    /// Ends the match for every player, each with their own result.
    pub(super) fn finish_all(&mut self) {
        for seat in self.people() {
            self.events.push(GameEvent::Exit(seat, self.finish(seat).unwrap_or(Exit::Left)));
        }
    }

    /// Returns a seat's result as the match stands. If no team has won yet, the leading team wins.
    pub(super) fn finish(&self, seat: Seat) -> Option<Exit> {
        let scores = self.game.standings().map(|standing| standing.score);
        let leads = |team: &Team| scores[team.index()] > scores[team.other().index()];
        let result = MatchResult {
            winner: self.game.winner().or(Team::BOTH.into_iter().find(leads)),
            own_team: self.game.team_of(seat)?,
            scores,
            length_ticks: self.won_at_tick.unwrap_or(self.game.elapsed_ticks()),
            own_seat: seat,
            scoreboard: self.scoreboard(seat),
        };
        let counts = self.game.deed_counts(seat, seat);
        let gain = Record {
            matches: 1,
            wins: result.is_victory().into(),
            cores: counts.cores.into(),
            captures: counts.captures.into(),
            robots: counts.robots.into(),
            kills: counts.kills.into(),
            deaths: counts.deaths.into(),
            ..Record::default()
        };
        Some(Exit::Finished(Box::new(RoomReply::MatchOver(result).into()), gain))
    }
}
