//! A line chart over time, as inline SVG.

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

pub(super) struct Line {
    pub name: &'static str,
    /// Seconds and values. A missing value leaves a gap.
    pub points: Vec<(u32, Option<f64>)>,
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
        let (first, last) = (f64::from(*self.steps.start()), f64::from(*self.steps.end()));
        from + (to - from) * (value / self.step - first) / (last - first)
    }

    /// Rounded, so that three steps of 0.2 print as 0.6.
    fn marks(&self) -> impl Iterator<Item = f64> {
        self.steps.clone().map(|index| (f64::from(index) * self.step * 100.0).round() / 100.0)
    }
}

pub(super) fn plot(title: &str, lines: &[Line]) -> String {
    let points = || lines.iter().flat_map(|line| &line.points);
    let time = Axis::covering(points().map(|(second, _)| f64::from(*second)));
    let scale = Axis::covering(points().filter_map(|(_, value)| *value));
    let x = |second: f64| time.place(second, LEFT, RIGHT);
    let y = |value: f64| scale.place(value, BOTTOM, TOP);

    let mut html = format!("<figure><figcaption>{title}");
    for (line, colour) in lines.iter().zip(COLOURS) {
        _ = write!(html, " <span style=\"color:{colour}\">{}</span>", line.name);
    }
    _ = write!(
        html,
        "</figcaption><svg viewBox=\"0 0 {WIDTH} {HEIGHT}\" role=\"img\" aria-label=\"{title}\">"
    );
    for mark in scale.marks() {
        let (y, label_x) = (y(mark), LEFT - 6.0);
        _ = write!(html, "<path class=\"grid\" d=\"M{LEFT} {y:.1}H{RIGHT}\"/>");
        _ = write!(
            html,
            "<text x=\"{label_x}\" y=\"{y:.1}\" dy=\"4\" text-anchor=\"end\">{mark}</text>"
        );
    }
    for mark in time.marks() {
        let (x, label_y) = (x(mark), HEIGHT - 6.0);
        _ = write!(
            html,
            "<text x=\"{x:.1}\" y=\"{label_y}\" text-anchor=\"middle\">{mark} s</text>"
        );
    }
    for (line, colour) in lines.iter().zip(COLOURS) {
        _ = write!(html, "<path class=\"line\" stroke=\"{colour}\" d=\"");
        let mut pen_down = false;
        for &(second, value) in &line.points {
            if let Some(value) = value {
                let command = if pen_down { 'L' } else { 'M' };
                // The empty stroke shows a lone point as a dot.
                _ = write!(html, "{command}{:.1} {:.1}h0", x(second.into()), y(value));
            }
            pen_down = value.is_some();
        }
        html.push_str("\"/>");
    }
    html + "</svg></figure>\n"
}
