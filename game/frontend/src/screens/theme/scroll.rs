//! Scrolling areas, which the wheel, the focus, the scroll keys and the right stick all move.

use egui::style::ScrollAnimation;
use egui::{Context, Id, ScrollArea, Ui, UiKind, vec2};

use super::layout::is_compact;
use super::menu_input::{pressed_anywhere, scroll_tilt};
use crate::controls::InputAction;

const STICK_POINTS_PER_S: f32 = 600.0;
/// A scroll key moves an area by this share of its height, so that no line is skipped.
const PAGE_SHARE: f32 = 0.75;

/// An area that was shown in the last pass, and not behind a dialog.
#[derive(Clone, Copy)]
struct Shown {
    id: Id,
    has_buttons: bool,
    height: f32,
    can_go_up: bool,
    can_go_down: bool,
}

#[derive(Clone, Default)]
struct Scrolls {
    shown: Vec<Shown>,
    /// The area that moves in this pass, and by how many points downward.
    moved: Option<(Id, f32)>,
}

fn scrolls<R>(context: &Context, read: impl FnOnce(&mut Scrolls) -> R) -> R {
    context.data_mut(|data| read(data.get_temp_mut_or_default(Id::unique("scrolls"))))
}

/// Chooses the area that the scroll keys and the stick move in this pass. An area with no buttons
/// comes first, since the focus cannot scroll it.
pub fn steer_scrolling(context: &Context) {
    let pages = f32::from(pressed_anywhere(context, InputAction::ScrollDown))
        - f32::from(pressed_anywhere(context, InputAction::ScrollUp));
    let slide = scroll_tilt(context) * STICK_POINTS_PER_S * context.input(|input| input.stable_dt);
    scrolls(context, |scrolls| {
        let can_move =
            |area: &Shown| if pages + slide < 0.0 { area.can_go_up } else { area.can_go_down };
        let area = scrolls.shown.drain(..).filter(can_move).min_by_key(|area| area.has_buttons);
        let moved = area.map(|area| (area.id, pages * PAGE_SHARE * area.height + slide));
        scrolls.moved = moved.filter(|(_, points)| *points != 0.0);
    });
}

/// Shows any scrolling area. Use it in place of [`ScrollArea::show`], which keys cannot scroll.
pub fn scroll_area<R>(ui: &mut Ui, area: ScrollArea, add: impl FnOnce(&mut Ui) -> R) -> R {
    show(ui, area, true, add)
}

/// Fills the rest of `ui` with a scrolling list, with a margin for the focus ring.
pub fn scrolling(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    show(ui, filling(), true, add);
}

/// Like [`scrolling`], for content with no button.
pub fn scrolling_text(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    show(ui, filling(), false, add);
}

fn filling() -> ScrollArea {
    ScrollArea::vertical().auto_shrink(false).content_margin(4)
}

fn show<R>(ui: &mut Ui, area: ScrollArea, has_buttons: bool, add: impl FnOnce(&mut Ui) -> R) -> R {
    // A compact window has no room for one area inside another, so the outer one scrolls it all.
    if is_compact(ui) && ui.stack().contained_in(UiKind::ScrollArea) {
        return ui.scope(add).inner;
    }
    let mut id = Id::NULL;
    let output = area.show(ui, |ui| {
        let inner = add(ui);
        id = ui.scope_id();
        if let Some((_, points)) =
            scrolls(ui, |scrolls| scrolls.moved.take_if(|moved| moved.0 == id))
        {
            ui.scroll_with_delta_animation(vec2(0.0, -points), ScrollAnimation::none());
        }
        inner
    });
    if ui.memory(|memory| memory.allows_interaction(ui.layer_id())) {
        let height = output.inner_rect.height();
        let offset = output.state.clamped_offset().y;
        let can_go_down = offset + height + 1.0 < output.content_size.y;
        let shown = Shown { id, has_buttons, height, can_go_up: offset > 0.0, can_go_down };
        scrolls(ui, |scrolls| scrolls.shown.push(shown));
    }
    output.inner
}
