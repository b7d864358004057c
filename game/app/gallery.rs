//! `gloamrun gallery`, which draws the game's pictures to files.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::PossibleValuesParser;
use gloam_gallery::GallerySubject;

use crate::output::print;

const SIDE_PX: RangeInclusive<u32> = 64..=8192;

/// Draw every biome, species and screen to PNG files, without a window
#[derive(Args)]
#[command(after_help = "Examples:
  gloamrun gallery pictures
  gloamrun gallery pictures --only robots --size 2560x1080")]
pub struct GalleryArgs {
    /// The folder to write to
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The size of the window that is pictured, in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x720", value_parser = parse_size)]
    size: [u32; 2],
    /// Draw one subject alone. The film is drawn only on request
    #[arg(long, value_name = "SUBJECT")]
    #[arg(value_parser = PossibleValuesParser::new(GallerySubject::ALL.map(GallerySubject::name)))]
    only: Option<String>,
}

impl GalleryArgs {
    pub fn run(self) -> Result<()> {
        let is_wanted = |subject: &GallerySubject| match &self.only {
            Some(only) => only == subject.name(),
            None => *subject != GallerySubject::Film,
        };
        for subject in GallerySubject::ALL.into_iter().filter(is_wanted) {
            for path in gloam_gallery::write(subject, self.size, &self.folder)? {
                print(format_args!("{}", path.display()))?;
            }
        }
        Ok(())
    }
}

/// Parses a width and a height in pixels.
fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| SIDE_PX.contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(x, y)| Some([side(x)?, side(y)?]));
    sides.ok_or_else(|| {
        format!(
            "write subject like 1280x720, each side from {} to {}",
            SIDE_PX.start(),
            SIDE_PX.end()
        )
    })
}
