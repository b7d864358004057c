//! Compares pictures with those in `references/`, allowing for the differences between drivers.

use std::path::{Path, PathBuf};

use gloam_engine::Image;

/// Set this variable to rewrite the references after an intended change.
const RENEW: &str = "GLOAMRUN_RENEW_PICTURES";
/// Pictures are compared this many times smaller, which evens out how drivers draw edges.
const SHRINK: u32 = 4;
/// The least difference in any channel, out of 255, that counts a pixel as changed.
const NOTICEABLE: u8 = 24;
pub const TOLERATED_SHARE: f32 = 0.005;

pub fn reference(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("references/{name}.png"))
}

pub fn shrunk(image: &Image) -> Image {
    Image::from_fn(image.width / SHRINK, image.height / SHRINK, |x, y| {
        let block = (0..SHRINK.pow(2))
            .map(|at| image.get(x * SHRINK + at % SHRINK, y * SHRINK + at / SHRINK));
        let mean = |channel: usize| {
            block.clone().map(|pixel| u32::from(pixel[channel])).sum::<u32>() / SHRINK.pow(2)
        };
        [mean(0) as u8, mean(1) as u8, mean(2) as u8, 255]
    })
}

pub fn differing_share(a: &Image, b: &Image) -> f32 {
    assert_eq!(a.size(), b.size());
    let differs =
        |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > NOTICEABLE);
    a.pixels.chunks(4).zip(b.pixels.chunks(4)).filter(differs).count() as f32
        / (a.width * a.height) as f32
}

#[track_caller]
pub fn assert_matches(name: &str, picture: &Image) {
    if std::env::var_os(RENEW).is_some() {
        shrunk(picture).save_png(reference(name)).unwrap();
    }
    let share = differing_share(&shrunk(picture), &Image::load_png(reference(name)).unwrap());
    if share > TOLERATED_SHARE {
        let path = std::env::temp_dir().join(format!("gloamrun-{name}.png"));
        picture.save_png(&path).unwrap();
        panic!(
            "{:.1}% of {} differs; if that was meant, set {RENEW}=1",
            share * 100.0,
            path.display()
        );
    }
}
