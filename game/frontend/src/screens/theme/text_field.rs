//! A single-line text field, for the keyboard or the gamepad.

use egui::{Align2, Id, Key, Margin, Painter, Rect, StrokeKind, TextEdit, Ui, vec2};

use super::button::follow_focus;
use super::on_screen_keyboard::{self, KeyboardPage, Stroke};
use super::{AMBER, Card, EDGE, INK, MUTED, PARCHMENT, Pen, body, focus_if_free, pad_is_in_use};

const HEIGHT: f32 = 40.0;

/// This is longer than any address or name, so that validation can explain why a long one is
/// refused.
const MAX_TYPED_CHARS: usize = 400;

pub struct TextField {
    hint: &'static str,
    width: f32,
    secret: bool,
    default: bool,
}

#[derive(Default)]
pub struct Typing {
    pub changed: bool,
    pub submitted: bool,
}

impl TextField {
    pub fn new(hint: &'static str, width: f32) -> Self {
        Self { hint, width, secret: false, default: false }
    }

    /// Shows dots in place of the text.
    pub fn secret(self, secret: bool) -> Self {
        Self { secret, ..self }
    }

    /// A default field takes the focus whenever nothing else has it.
    pub fn default(self, default: bool) -> Self {
        Self { default, ..self }
    }

    pub fn show(mut self, ui: &mut Ui, text: &mut String) -> Typing {
        self.width = self.width.min(ui.max_rect().width());
        // The keyboard's and the gamepad's widgets share one id, so the focus stays when the player
        // changes device.
        let id = Id::unique(("text field", self.hint));
        if pad_is_in_use(ui) { self.for_pad(ui, id, text) } else { self.for_keys(ui, id, text) }
    }

    fn for_pad(self, ui: &mut Ui, id: Id, text: &mut String) -> Typing {
        let card = Card::new(self.hint).id(id).fill(INK).default(self.default);
        let card = card.show(ui, vec2(self.width, HEIGHT));
        self.write(&card.painter, card.rect, text);

        // The on-screen keyboard stays open only while its field is shown in every pass.
        let memo = id.with("letters");
        let pass = ui.ctx().cumulative_pass_nr();
        let kept = ui.data(|data| data.get_temp::<(KeyboardPage, u64)>(memo));
        let mut page = match kept {
            Some((page, shown_in)) if shown_in + 1 == pass => page,
            _ if !card.pressed => return Typing::default(),
            _ if text.is_empty() && !self.secret => KeyboardPage::Capitals,
            _ => KeyboardPage::Small,
        };
        let stroke = on_screen_keyboard::show(ui, self.hint, &mut page, |ui, width| {
            let (_, rect) = ui.allocate_space(vec2(width, HEIGHT));
            ui.painter().rect(rect, 9.0, INK, (1.2, EDGE), StrokeKind::Inside);
            let end = self.write(ui.painter(), rect, text);
            ui.painter().vline(end + 2.0, rect.y_range().shrink(10.0), (2.0, AMBER));
        });
        let changed = match stroke {
            Some(Stroke::Done) => return Typing { changed: false, submitted: true },
            Some(Stroke::Close) => return Typing::default(),
            Some(Stroke::Letter(letter)) if text.chars().count() < MAX_TYPED_CHARS => {
                text.push(letter);
                true
            }
            Some(Stroke::Paste(pasted)) => {
                let room = MAX_TYPED_CHARS.saturating_sub(text.chars().count());
                text.extend(pasted.chars().filter(|letter| !letter.is_control()).take(room));
                true
            }
            Some(Stroke::Erase) => text.pop().is_some(),
            _ => false,
        };
        // The text cursor is reset, so that typing on a real keyboard continues at the end.
        TextEdit::store_state(ui.ctx(), id, Default::default());
        ui.data_mut(|data| data.insert_temp(memo, (page, pass)));
        Typing { changed, submitted: false }
    }

    /// Draws the text or the hint, and returns the x at which the typed text ends.
    fn write(&self, painter: &Painter, rect: Rect, text: &str) -> f32 {
        let left = rect.left_center() + vec2(12.0, 0.0);
        if text.is_empty() {
            let pen = Pen::new(body(17.0), MUTED.gamma_multiply(0.7)).within(rect.width() - 24.0);
            return pen.write(painter, left, self.hint).left() - 3.0;
        }
        let shown = if self.secret { "•".repeat(text.chars().count()) } else { text.to_owned() };
        // As in any text field, the start of a long text scrolls out of sight.
        let pen = Pen::new(body(17.0), PARCHMENT);
        let hidden = (pen.width_of(painter, &shown) - rect.width() + 24.0).max(0.0);
        let painter = painter.with_clip_rect(rect.shrink(6.0));
        pen.write(&painter, left - vec2(hidden, 0.0), shown).right()
    }

    fn for_keys(self, ui: &mut Ui, id: Id, text: &mut String) -> Typing {
        let edit = TextEdit::singleline(text)
            .id(id)
            .hint_text(self.hint)
            .password(self.secret)
            .char_limit(MAX_TYPED_CHARS)
            .margin(Margin::symmetric(12, 9))
            .align(Align2::LEFT_CENTER)
            .desired_width(self.width);
        let response = ui.add_sized(vec2(self.width, HEIGHT), edit).accessible_name(self.hint);
        follow_focus(ui, &response);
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
