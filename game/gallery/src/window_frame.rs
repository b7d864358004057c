//! What the real window's shell does in a frame, for a client in virtual time.

use std::time::Duration;

use gloam_client::{Client, ClientFrame};
use gloam_engine::InputState;
use gloam_frontend::Presenter;

/// Updates the presenter from the client, and returns the frame that the menus are to show.
pub fn begin_frame(
    presenter: &mut Presenter,
    input: &mut InputState,
    client: &mut Client,
    now: Duration,
) -> ClientFrame {
    client.apply(now, presenter.read_controls(input).take_intents());
    input.end_frame();
    let frame = client.take_frame(now);
    presenter.update(now.as_secs_f32(), Some(&frame));
    client.apply(now, presenter.take_intents());
    frame
}
