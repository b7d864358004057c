//! The look of the menus: colours, type, and the widgets that screens are made of.

mod button;
mod clipboard;
mod cues;
pub(crate) mod icons;
mod layout;
mod menu_input;
mod on_screen_keyboard;
mod options;

mod pager;
mod panel;
mod scroll;
mod shapes;
mod tabs;
mod text_field;
mod widgets;

use egui::style::{HandleShape, ScrollStyle};
use egui::{Color32, Context, FontId, Stroke, SurrenderFocusOn, TextStyle, Theme, Vec2};
use gloam_engine::Face;
use gloam_rules::taming::{Element, Status};

pub(crate) use button::{Button, Card, ShownCard, cap_width, focus_if_free, key_cap};
pub(crate) use clipboard::{ask_to_paste, pasted};
pub(crate) use cues::{play, take_cues};
pub(crate) use layout::{
    cell_width, column_width, columns, fit_window, is_compact, region, shrunk_to_fit, window,
};
pub(crate) use menu_input::{
    MenuInput, button_name, is_stepping, pad_is_in_use, pressed, pressed_anywhere, prompt,
    swallow_keys,
};
pub(crate) use options::OptionRow;
pub(crate) use pager::pager;
pub(crate) use panel::{
    Panel, centred_panel, corner_dialog, dialog, full_panel, keep_panels_below, wide_dialog,
};
pub(crate) use scroll::{scroll_area, scrolling, scrolling_text, steer_scrolling};
pub(crate) use shapes::{gem, shaded};
pub(crate) use tabs::tabbed_page;
pub(crate) use text_field::TextField;
pub(crate) use widgets::{
    Pen, bar, bar_fill, centred_lines, note, problem, rule, title, without_error_codes,
};

pub(crate) const INK: Color32 = Color32::from_rgb(0x0e, 0x0b, 0x1a);
pub(crate) const SLATE: Color32 = Color32::from_rgb(0x22, 0x1c, 0x3a);
pub(crate) const EDGE: Color32 = Color32::from_rgb(0x45, 0x3a, 0x6b);
pub(crate) const MUTED: Color32 = Color32::from_rgb(0xb0, 0xa8, 0xc4);
pub(crate) const PARCHMENT: Color32 = Color32::from_rgb(0xf3, 0xe9, 0xd2);
pub(crate) const AMBER: Color32 = Color32::from_rgb(0xff, 0xb8, 0x4d);
pub(crate) const TEAL: Color32 = Color32::from_rgb(0x5e, 0xf2, 0xd6);
pub(crate) const VIOLET: Color32 = Color32::from_rgb(0xbd, 0x8c, 0xff);
pub(crate) const DANGER: Color32 = Color32::from_rgb(0xff, 0x6b, 0x78);
pub(crate) const GOOD: Color32 = Color32::from_rgb(0x7b, 0xe0, 0x7b);
pub(crate) const SKY: Color32 = Color32::from_rgb(0x6c, 0xb8, 0xff);

/// The space between neighbouring widgets.
pub(crate) const GAP: f32 = 10.0;

pub fn install(context: &Context) {
    context.set_theme(Theme::Dark);
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        options.input_options.surrender_focus_on = SurrenderFocusOn::Never;
    });
    context.all_styles_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, body(14.0)),
            (TextStyle::Body, body(17.0)),
            (TextStyle::Monospace, body(15.0)),
            (TextStyle::Button, bold(17.0)),
            (TextStyle::Heading, display(30.0)),
        ]
        .into();
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = Vec2::splat(GAP);
        style.spacing.scroll = ScrollStyle::solid();
        // Scrolling is not animated, since the focus could move faster than the list.
        style.scroll_animation = egui::style::ScrollAnimation::none();
        let visuals = &mut style.visuals;
        visuals.override_text_color = Some(PARCHMENT);
        visuals.weak_text_color = Some(MUTED.gamma_multiply(0.7));
        visuals.extreme_bg_color = INK;
        visuals.window_fill = INK;
        visuals.window_stroke = Stroke::new(1.0, EDGE);
        visuals.selection.bg_fill = EDGE;
        visuals.selection.stroke = Stroke::new(2.0, TEAL);
        visuals.text_cursor.stroke = Stroke::new(2.0, AMBER);
        visuals.handle_shape = HandleShape::Circle;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, EDGE);
        for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            state.bg_fill = EDGE;
            state.bg_stroke = Stroke::new(1.0, EDGE);
            state.corner_radius = 8.into();
        }
    });
}

pub(crate) fn body(size: f32) -> FontId {
    FontId::new(size, Face::Body.family())
}

pub(crate) fn bold(size: f32) -> FontId {
    FontId::new(size, Face::Bold.family())
}

pub(crate) fn display(size: f32) -> FontId {
    FontId::new(size, Face::Display.family())
}

pub(crate) fn element_colour(element: Element) -> Color32 {
    match element {
        Element::Neutral => Color32::from_rgb(0xcf, 0xc0, 0xab),
        Element::Fire => Color32::from_rgb(0xff, 0x86, 0x4a),
        Element::Water => SKY,
        Element::Nature => GOOD,
        Element::Dark => VIOLET,
        Element::Light => Color32::from_rgb(0xff, 0xe9, 0x8f),
    }
}

pub(crate) fn status_colour(status: Status) -> Color32 {
    match status {
        Status::Burn => DANGER,
        Status::Poison => VIOLET,
        Status::Freeze => SKY,
        Status::Stun => AMBER,
    }
}

pub(crate) fn health_colour(share: f32) -> Color32 {
    match share {
        0.5.. => GOOD,
        0.25.. => AMBER,
        _ => DANGER,
    }
}
