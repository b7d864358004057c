//! One line that the player types.

use egui::{Align2, Key, Margin, TextEdit, Ui, vec2};

use super::focus_if_free;

/// More than any address or name, so that the rules get to say what is wrong with a long one.
const MAX_TYPED_CHARS: usize = 400;

pub struct TextField {
    hint: &'static str,
    width: f32,
    secret: bool,
    default: bool,
}

pub struct Typing {
    pub changed: bool,
    pub submitted: bool,
}

impl TextField {
    pub fn new(hint: &'static str, width: f32) -> Self {
        Self { hint, width, secret: false, default: false }
    }

    /// Shows dots in place of the text.
    pub fn secret(self) -> Self {
        Self { secret: true, ..self }
    }

    /// It takes the focus whenever nothing else has it.
    pub fn default(self, default: bool) -> Self {
        Self { default, ..self }
    }

    pub fn show(self, ui: &mut Ui, text: &mut String) -> Typing {
        let edit = TextEdit::singleline(text)
            .hint_text(self.hint)
            .password(self.secret)
            .char_limit(MAX_TYPED_CHARS)
            .margin(Margin::symmetric(12, 9))
            .align(Align2::LEFT_CENTER)
            .desired_width(self.width);
        let response = ui.add_sized(vec2(self.width, 40.0), edit).accessible_name(self.hint);
        let submitted = response.lost_focus()
            && ui.input_mut(|input| input.consume_key(Default::default(), Key::Enter));
        if submitted {
            // If the text is refused, the player goes on typing.
            response.request_focus();
        } else if self.default {
            focus_if_free(ui, &response);
        }
        Typing { changed: response.changed(), submitted }
    }
}
