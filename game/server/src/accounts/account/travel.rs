//! The jobs for a traveller, whose player's own computer does the saving. The account only checks
//! the copy that it is given, and sends back the result of each trip.

use gloam_protocol::{
    MAX_TRAVELLER_BYTES, Message, Reply, RunSummary, TravelReply, Traveller, TravellerPart,
    TripResult,
};
use gloam_rules::taming::{Expedition, Rules, RunEnd, RunOutcome, end_run};

use super::{Account, AccountEvent, Context, NextStep, Place};
use crate::storage::RunRecord;

impl Account {
    /// Tells a new connection that travellers are welcome, and how the player's last trip ended.
    pub(super) fn offer_travel(&mut self, context: &mut Context) {
        if !context.accepts_travellers {
            return;
        }
        self.send(Reply::Travel(TravelReply::Offered), context);
        if let Some(ended) = context.held_results.of(self.owner) {
            self.send(Reply::Travel(ended), context);
        }
    }

    /// Collects the parts of a traveller. After the last, the player enters camp or a queue with it.
    pub(super) fn receive_traveller(
        &mut self,
        part: TravellerPart,
        context: &mut Context,
    ) -> Result<NextStep, String> {
        if !context.accepts_travellers {
            return Err("This server does not accept solo characters.".to_owned());
        }
        if self.traveller_bytes.len() + part.bytes.len() > MAX_TRAVELLER_BYTES {
            self.traveller_bytes = Vec::new();
            return Err("That character is too large to bring.".to_owned());
        }
        self.traveller_bytes.extend(part.bytes);
        if !part.is_last {
            return Ok(NextStep::Done);
        }
        let traveller = Traveller::decode(&std::mem::take(&mut self.traveller_bytes))
            .map_err(|error| error.to_string())?;
        if let Err(refusal) = self.check_traveller(&traveller, context) {
            if let Some(trip) = traveller.trip {
                self.send(Reply::Travel(TravelReply::Ended(trip.id, TripResult::Void)), context);
            }
            return Err(refusal);
        }

        // A client stores a result before it does anything else.
        context.held_results.forget(self.owner);
        self.character = None;
        self.traveller = Some(traveller.clone());
        let Traveller { name, profile, trip } = traveller;
        match trip {
            Some(trip) => Ok(self.join_queue(trip.mode, name, profile)),
            None => {
                tracing::info!(identity = %self.owner, name = self.name(), "traveller arrived");
                self.show_camp(context);
                Ok(NextStep::Done)
            }
        }
    }

    fn check_traveller(&self, traveller: &Traveller, context: &Context) -> Result<(), String> {
        self.require_idle()?;
        let Traveller { name, profile, .. } = traveller;
        profile.check().map_err(|cause| format!("That character cannot be played: {cause}."))?;
        let nicknames = profile.team.iter().filter_map(|monster| monster.nickname.as_ref());
        nicknames.chain([name]).try_for_each(|name| context.config.check_name(name.as_str()))
    }

    pub(super) fn end_travellers_run(
        &mut self,
        end: RunEnd,
        expedition: Expedition,
        rules: Rules,
        context: &mut Context,
    ) {
        let Some(Traveller { profile, .. }) = &mut self.traveller else { return };
        // The party is told what the run brought, which only ending it on the copy can show.
        let run = RunRecord::from(&end_run(profile, &expedition, end, rules, &mut context.rng));
        let summary = RunSummary { end, gold: run.gold, catches: run.monsters_caught };
        context.events.push_back(AccountEvent::RunSaved(self.owner, summary));
        self.end_trip(TripResult::Run(Box::new(RunOutcome::of(expedition, end))), context);
    }

    /// Sends the result of the trip, if there is a trip, and then returns the traveller to camp.
    pub(super) fn end_trip(&mut self, result: TripResult, context: &mut Context) {
        let Some(traveller) = &mut self.traveller else { return };
        if let Some(trip) = traveller.trip.take() {
            let ended = TravelReply::Ended(trip.id, result);
            context.held_results.hold(self.owner, ended.clone());
            self.send(Reply::Travel(ended), context);
        }
        if !self.is_new_connection() && self.place == Place::Idle {
            self.send(Reply::Travel(TravelReply::InCamp), context);
        }
    }
}
