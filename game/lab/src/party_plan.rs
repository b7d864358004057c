//! How a bot behind a real client joins a party, and answers its friends' pings.

use gloam_client::Client;
use gloam_protocol::{ChatChannel, PartyCode, PartyRequest, Phrase, Request, Utterance};
use gloam_rules::Vec2;

#[derive(Clone, Debug)]
pub struct PartyPlan {
    pub code: PartyCode,
    /// The bot is ready once the party has had this many members.
    pub size: usize,
}

impl PartyPlan {
    /// Joins the party if the client is not in it, and returns whether it is time to queue.
    pub(crate) fn is_met(&mut self, client: &mut Client) -> bool {
        let party = client.social().party.as_ref().filter(|party| party.code == self.code);
        let Some(members) = party.map(|party| party.members.len()) else {
            client.request(Request::Party(PartyRequest::Join(self.code.clone())));
            return false;
        };
        // Once the party has been full, the bot no longer waits for a member who has left.
        if members >= self.size {
            self.size = 0;
        }
        self.size == 0
    }
}

#[derive(Default)]
pub(crate) struct PingListener {
    last_number: u64,
}

impl PingListener {
    /// Passes the newest unheard ping to `answer_ping`. If that returns true, tells the team
    /// that the bot is coming.
    pub fn listen(
        &mut self,
        client: &mut Client,
        mut answer_ping: impl FnMut(&Client, Vec2) -> bool,
    ) {
        let lines = client.social().lines.iter().rev();
        let mut fresh = lines.take_while(|heard| heard.number > self.last_number);
        let pinged = fresh.find_map(|heard| match heard.line.said {
            Utterance::Ping(ping) => Some(ping.position),
            _ => None,
        });
        self.last_number = client.social().lines.back().map_or(0, |heard| heard.number);
        if pinged.is_some_and(|place| answer_ping(client, place)) {
            client.request(Request::Say(ChatChannel::Team, Utterance::Phrase(Phrase::OnMyWay)));
        }
    }
}
