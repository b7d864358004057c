//! Reorders right-to-left text. egui shapes each Arabic or Hebrew word, but places words from left
//! to right.

use std::borrow::Cow;
use std::ops::Range;

use unicode_bidi::ParagraphBidiInfo;

/// Returns the text in the order in which egui must draw it. It is broken into rows first, since
/// each row is reordered separately.
pub fn in_drawn_order(
    text: &str,
    width_of: impl Fn(&str) -> f32,
    row_width: impl FnOnce() -> f32,
) -> Cow<'_, str> {
    let bidi = ParagraphBidiInfo::new(text, None);
    if !bidi.has_rtl() {
        return text.into();
    }
    let ordered = |row| {
        let (levels, runs) = bidi.visual_runs(row);
        let drawn = |run: Range<usize>| {
            if levels[run.start].is_rtl() {
                words_reversed(&text[run])
            } else {
                text[run].to_owned()
            }
        };
        String::from_iter(runs.into_iter().map(drawn))
    };
    Vec::from_iter(rows(text, width_of, row_width()).into_iter().map(ordered)).join("\n").into()
}

fn rows(text: &str, width_of: impl Fn(&str) -> f32, row_width: f32) -> Vec<Range<usize>> {
    let mut rows = Vec::<Range<usize>>::new();
    let mut start = 0;
    let mut room = 0.0;
    for word in text.split_inclusive(' ') {
        let end = start + word.len();
        let width = width_of(word);
        match rows.last_mut() {
            Some(row) if width <= room => {
                row.end = end;
                room -= width;
            }
            _ => {
                rows.push(start..end);
                room = row_width - width;
            }
        }
        start = end;
    }
    rows
}

/// Reverses the words of a right-to-left run. ASCII comes from our own font, so egui shapes it
/// apart from the letters around it.
fn words_reversed(run: &str) -> String {
    let chars = Vec::from_iter(run.chars());
    let pieces = chars.chunk_by(|a, b| !a.is_ascii() && !b.is_ascii());
    let mirrored = |&c: &char| match c {
        '(' => ')',
        ')' => '(',
        '[' => ']',
        ']' => '[',
        other => other,
    };
    pieces.rev().flatten().map(mirrored).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_go_from_the_right_and_rows_from_the_top() {
        let drawn = |text, row_chars| {
            in_drawn_order(text, |word| word.chars().count() as f32, || row_chars)
        };
        let [a, b, c] = ["אב", "גד", "הו"];
        let text = format!("{a} ({b}) 12 {c}!");
        assert_eq!(drawn(&text, 99.0), format!("!{c} 12 ({b}) {a}"));
        assert_eq!(drawn(&text, 8.0), format!(" ({b}) {a}\n!{c} 12"));
        assert_eq!(drawn("left (to) right", 1.0), "left (to) right");
    }
}
