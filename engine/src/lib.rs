//! A window, a 2D renderer, input and sound. Knows no game.
//!
//! A game implements [`WindowApp`] and hands itself to [`run`]. Each frame it records what to draw in
//! a [`Frame`]: its own full-target [`Shader`] passes, and batches of shapes, sprites and text
//! painted on a [`Canvas`]. Its egui menus go on top. [`Offscreen`] draws the same without a window.

mod adapters;
mod atlas;
mod audio;
mod batches;
mod button;
mod canvas;
mod colour;
mod display;
mod error;
mod fonts;
mod frame;
mod gpu;
mod holders;
mod image;
mod input;
mod menus;
mod offscreen;
mod on_gpu;
mod pads;
mod quad;
mod quit_shortcut;
mod shader;
mod speakers;
mod surface;
mod synth;
#[cfg(test)]
mod tests;
mod window;
mod worker;

pub use atlas::Sprite;
pub use audio::{Audio, Loop, Recording};
pub use button::{Device, PhysicalButton};
pub use canvas::{Canvas, TextStyle, ViewTransform};
pub use colour::Colour;
pub use display::Display;
pub use error::Error;
pub use fonts::{Face, Fonts};
pub use frame::{Frame, FrameCost, Layer, Pass};
pub use gpu::{Gpu, Texture};
pub use image::Image;
pub use input::InputState;
pub use offscreen::Offscreen;
pub use on_gpu::OnGpu;
pub use pads::{PadButton, PadEvent, Stick};
pub use quad::Quad;
pub use shader::{Filter, Shader};
pub use synth::{Clip, Note, Wave};
pub use window::{WindowApp, run};
pub use winit::event::MouseButton;
pub use winit::keyboard::KeyCode;
pub use worker::{FrameWorker, Pace};
