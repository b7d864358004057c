//! A line chart, as inline SVG.

use std::fmt::Write;

pub(super) const COLOURS: [&str; 6] =
    ["#ffb84d", "#5ef2d6", "#b98aff", "#ff6b7a", "#7be07b", "#9a93b0"];

const WIDTH: f64 = 420.0;
const HEIGHT: f64 = 190.0;
/// The edges of the area inside the axes.
const LEFT: f64 = 48.0;
const RIGHT: f64 = WIDTH - 20.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = HEIGHT - 24.0;

/// The least distance between two labels on the x axis.
const LABEL_SPACING: f64 = 44.0;

pub(super) struct Line {
    pub name: String,
    /// A missing value leaves a gap.
    pub points: Vec<(f64, Option<f64>)>,
}

/// What a chart's x axis shows.
#[derive(Clone, Copy)]
pub(super) enum XAxis<'a> {
    Seconds,
    /// The swept values, each with its position on the axis.
    Values(&'a [(f64, &'a String)]),
}

pub(super) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A range that begins and ends on round numbers, and includes zero.
struct Axis {
    step: f64,
    steps: std::ops::RangeInclusive<i32>,
}

impl Axis {
    fn covering(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) =
            values.fold((0.0, 1.0), |(low, high), value| (value.min(low), value.max(high)));
        let rough_step = (high - low) / 6.0;
        let power = 10f64.powf(rough_step.log10().floor());
        let step =
            [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|step| *step >= rough_step);
        let step = step.unwrap_or(10.0 * power);
        Self { step, steps: (low / step).floor() as i32..=(high / step).ceil() as i32 }
    }

    /// Where `value` lies on an axis drawn from `from` to `to`.
    fn place(&self, value: f64, from: f64, to: f64) -> f64 {
        let first = f64::from(*self.steps.start());
        let last = f64::from(*self.steps.end());
        from + (to - from) * (value / self.step - first) / (last - first)
    }

    /// The values of the axis's marks, rounded so that three steps of 0.2 print as 0.6.
    fn marks(&self) -> impl Iterator<Item = f64> {
        self.steps.clone().map(|index| (f64::from(index) * self.step * 100.0).round() / 100.0)
    }
}

/// Draws a chart. Its scales also cover the lines of `peers`, so that it can be compared with their
/// charts.
pub(super) fn plot(title: &str, across: XAxis, lines: &[Line], peers: &[Vec<Line>]) -> String {
    let points = || peers.iter().flatten().chain(lines).flat_map(|line| &line.points);
    let places = Axis::covering(points().map(|(place, _)| *place));
    let scale = Axis::covering(points().filter_map(|(_, value)| *value));
    let x = |place: f64| places.place(place, LEFT, RIGHT);
    let y = |value: f64| scale.place(value, BOTTOM, TOP);
    let title = escape(title);

    let mut html = format!("<figure><figcaption>{title}");
    for (line, colour) in lines.iter().zip(COLOURS.iter().cycle()) {
        _ = write!(html, " <span style=\"color:{colour}\">{}</span>", escape(&line.name));
    }
    _ = write!(
        html,
        "</figcaption><svg viewBox=\"0 0 {WIDTH} {HEIGHT}\" role=\"img\" aria-label=\"{title}\">"
    );
    for mark in scale.marks() {
        let y = y(mark);
        let label_x = LEFT - 6.0;
        _ = write!(html, "<path class=\"grid\" d=\"M{LEFT} {y:.1}H{RIGHT}\"/>");
        _ = write!(
            html,
            "<text x=\"{label_x}\" y=\"{y:.1}\" dy=\"4\" text-anchor=\"end\">{mark}</text>"
        );
    }
    let labels: Vec<_> = match across {
        XAxis::Seconds => places.marks().map(|mark| (x(mark), format!("{mark} s"))).collect(),
        XAxis::Values(values) => {
            values.iter().map(|(place, text)| (x(*place), escape(text))).collect()
        }
    };
    let mut last_x = f64::MIN;
    let label_y = HEIGHT - 6.0;
    for (x, label) in labels {
        if x - last_x >= LABEL_SPACING {
            last_x = x;
            _ = write!(
                html,
                "<text x=\"{x:.1}\" y=\"{label_y}\" text-anchor=\"middle\">{label}</text>"
            );
        }
    }
    if points().all(|(_, value)| value.is_none()) {
        let x = LEFT.midpoint(RIGHT);
        let y = TOP.midpoint(BOTTOM);
        _ = write!(html, "<text x=\"{x}\" y=\"{y}\" text-anchor=\"middle\">not measured</text>");
    }
    for (line, colour) in lines.iter().zip(COLOURS.iter().cycle()) {
        _ = write!(html, "<path class=\"line\" stroke=\"{colour}\" d=\"");
        let mut pen_down = false;
        for &(place, value) in &line.points {
            if let Some(value) = value {
                let command = if pen_down { 'L' } else { 'M' };
                // The empty stroke shows a lone point as a dot.
                _ = write!(html, "{command}{:.1} {:.1}h0", x(place), y(value));
            }
            pen_down = value.is_some();
        }
        html.push_str("\"/>");
    }
    html + "</svg></figure>\n"
}
