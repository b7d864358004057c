//! How a match of Robot Destruction ended.

use egui::{RichText, Ui};
use gloam_client::Client;
use gloam_protocol::{MatchResult, Mode};

use super::results;
use crate::theme::{self, DANGER, TEAL, display};

pub fn show(ui: &Ui, client: &mut Client, result: MatchResult) {
    let MatchResult { winner, own_team, scores, .. } = result;
    let (to_camp, again) = theme::centred_panel(ui, "match over", 560.0, |ui| {
        let (headline, colour) =
            if winner == own_team { ("Victory", TEAL) } else { ("Defeat", DANGER) };
        ui.label(RichText::new(headline).font(display(44.0)).color(colour));
        let [won, lost] = [winner, winner.other()].map(|team| scores[team.index()]);
        ui.label(format!("{} wins, {won} to {lost}.", winner.name()));
        results::ways_on(ui, "Play again")
    });
    if to_camp || again {
        client.dismiss_results();
    }
    if again {
        client.queue(Mode::Robots);
    }
}
