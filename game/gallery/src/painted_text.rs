//! Reads the text that the menus have painted.

use egui::{Context, LayerId, Rect, Shape};

#[cfg_attr(not(test), expect(dead_code, reason = "only the test of legibility reads every field"))]
pub struct PaintedText {
    pub text: String,
    pub rect: Rect,
    /// The rectangle outside which nothing of the text is drawn.
    pub clip: Rect,
    pub layer: LayerId,
    /// Whether egui has replaced the end of the text with an ellipsis.
    pub is_elided: bool,
    /// Whether the text is an outlined callout, which floats over whatever is under it.
    pub is_callout: bool,
    /// The outline of the button or panel that the text starts on, if any.
    pub frame: Option<Rect>,
}

impl PaintedText {
    /// All the text of the current pass, from back to front.
    pub fn all(context: &Context) -> Vec<Self> {
        let mut layers: Vec<LayerId> = context.memory(|memory| memory.layer_ids().collect());
        layers.retain(|layer| *layer != LayerId::background());
        layers.insert(0, LayerId::background());
        layers.into_iter().flat_map(|layer| Self::on_layer(context, layer)).collect()
    }

    fn on_layer(context: &Context, layer: LayerId) -> Vec<Self> {
        let mut texts = Vec::new();
        let mut frames: Vec<(Rect, Rect)> = Vec::new();
        context.graphics(|graphics| {
            for clipped in graphics.get(layer).into_iter().flat_map(|list| list.all_entries()) {
                let clip = clipped.clip_rect;
                let parts = match &clipped.shape {
                    Shape::Vec(parts) => &parts[..],
                    shape => std::slice::from_ref(shape),
                };
                for part in parts {
                    match part {
                        Shape::Rect(shape) if !shape.stroke.is_empty() => {
                            frames.push((shape.rect, clip))
                        }
                        Shape::Text(shape) if shape.visual_bounding_rect().is_positive() => {
                            let rect = shape.visual_bounding_rect();
                            let mut under = frames.iter().rev().filter(|frame| frame.1 == clip);
                            let frame = under.find(|frame| frame.0.contains(rect.center()));
                            texts.push(Self {
                                text: shape.galley.text().to_owned(),
                                rect,
                                clip,
                                layer,
                                is_elided: shape.galley.elided,
                                is_callout: shape.override_text_color.is_some(),
                                frame: frame.map(|frame| frame.0),
                            });
                        }
                        _ => {}
                    }
                }
            }
        });
        texts
    }

    /// The part of the text's rectangle that is drawn.
    pub fn visible(&self) -> Option<Rect> {
        Some(self.rect.intersect(self.clip.expand(1.0))).filter(Rect::is_positive)
    }
}
