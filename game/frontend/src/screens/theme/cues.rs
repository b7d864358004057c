//! The sounds that widgets and screens ask for.

use egui::{Context, Id};

use crate::art::sound::Cue;

fn asked<R>(context: &Context, change: impl FnOnce(&mut Vec<Cue>) -> R) -> R {
    context.data_mut(|data| change(data.get_temp_mut_or_default(Id::unique("cues"))))
}

pub fn play(context: &Context, cue: Cue) {
    asked(context, |cues| cues.push(cue));
}

/// Takes the sounds that were asked for. Call it after each pass.
pub fn take_cues(context: &Context) -> Vec<Cue> {
    asked(context, std::mem::take)
}
