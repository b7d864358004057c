//! Pictures of every biome, species and screen, made without a window.

mod autopilot;
mod busy_scenes;
mod caves;
mod fights;
mod film;
mod growth;
mod landmarks;
mod offline_game;
mod painted_text;
mod raids;
mod replay_viewer;
mod scenes;
mod screen_driver;
mod screens;
#[cfg(test)]
mod tests;
mod viewer;
mod window_frame;

use std::path::{Path, PathBuf};

use glam::UVec2;
use gloam_engine::{Image, Offscreen};
use gloam_rules::Biome;
use gloam_rules::taming::Content;

pub use self::busy_scenes::BusyScene;
pub use self::offline_game::OfflineGame;
pub use self::replay_viewer::ReplayViewer;
pub use self::viewer::Viewer;
use gloam_frontend::Backdrop;
use gloam_frontend::Quality;
use gloam_frontend::World;
use gloam_frontend::{
    contact_sheet, emblem_sheet, evolution_sheet, rare_colouring_sheet, tamer_sheet,
};

#[derive(Debug, thiserror::Error)]
pub enum GalleryError {
    #[error(transparent)]
    Draw(#[from] gloam_engine::Error),
    #[error("cannot write {}: {cause}; choose a folder that you may write to", path.display())]
    Write { path: PathBuf, cause: std::io::Error },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GallerySubject {
    Biomes,
    /// Each species in its usual and its rare colouring, and each line of evolution.
    Species,
    /// Each item, badge and temperament.
    Emblems,
    /// Each colour, hat and lantern, and each hat on each kit.
    Tamers,
    Extraction,
    /// Each landmark, and each guardian in front of its hoard.
    Landmarks,
    /// Each character of a cave, and the ways to a badge and to the last guardian.
    Caves,
    /// Each kind of move, and each guardian in its fight.
    Fights,
    /// The pack, the moments after a fight, the results and the ending.
    Growth,
    Robots,
    Screens,
    /// Over a hundred frames of play.
    Film,
}

impl GallerySubject {
    pub const ALL: [Self; 12] = [
        Self::Biomes,
        Self::Species,
        Self::Emblems,
        Self::Tamers,
        Self::Extraction,
        Self::Landmarks,
        Self::Caves,
        Self::Fights,
        Self::Growth,
        Self::Robots,
        Self::Screens,
        Self::Film,
    ];

    /// The subject's name, with which the names of its pictures start.
    pub fn name(self) -> &'static str {
        [
            "biomes",
            "species",
            "emblems",
            "tamers",
            "extraction",
            "landmarks",
            "caves",
            "fights",
            "growth",
            "robots",
            "screens",
            "film",
        ][self as usize]
    }

    /// Hands `keep` each picture with its name.
    pub fn draw(self, size: UVec2, keep: PictureSink<'_>) -> Result<(), gloam_engine::Error> {
        match self {
            Self::Biomes => biomes(size, keep),
            Self::Species => {
                species(keep);
                Ok(())
            }
            Self::Emblems => {
                keep("sheet", emblem_sheet(&Content::built_in()));
                Ok(())
            }
            Self::Tamers => {
                keep("sheet", tamer_sheet(&Content::built_in()));
                Ok(())
            }
            Self::Film => film::draw(size, keep),
            Self::Extraction => scenes::extraction(size, keep),
            Self::Landmarks => landmarks::draw(size, keep),
            Self::Caves => caves::draw(size, keep),
            Self::Fights => fights::draw(size, keep),
            Self::Growth => growth::draw(size, keep),
            Self::Robots => raids::draw(size, keep),
            Self::Screens => screens::draw(size, keep),
        }
    }
}

pub type PictureSink<'a> = &'a mut dyn FnMut(&str, Image);

/// Writes a subject's pictures into `folder`, and returns their paths.
pub fn write(
    subject: GallerySubject,
    size: [u32; 2],
    folder: &Path,
) -> Result<Vec<PathBuf>, GalleryError> {
    let failure = |path: &Path, cause| GalleryError::Write { path: path.to_owned(), cause };
    std::fs::create_dir_all(folder).map_err(|cause| failure(folder, cause))?;
    let mut written = Vec::new();
    subject.draw(size.into(), &mut |name, picture| {
        let path = folder.join(format!("{}-{name}.png", subject.name()));
        let checked = gloam_system::FileKind::PNG.check_replaceable(&path);
        let saved = checked.and_then(|()| picture.save_png(&path));
        written.push(saved.map_err(|cause| failure(&path, cause)).map(|()| path));
    })?;
    written.into_iter().collect()
}

fn species(keep: PictureSink<'_>) {
    let content = Content::built_in();
    for (page, species) in (1..).zip(content.species.chunks(18)) {
        keep(&page.to_string(), contact_sheet(species));
        keep(&format!("rare-{page}"), rare_colouring_sheet(species));
    }
    let mut first_forms = Vec::from_iter(content.species.iter().filter(|form| form.is_wild()));
    first_forms.retain(|form| content.evolutions_of(&form.key).next().is_some());
    for (page, lines) in (1..).zip(first_forms.chunks(9)) {
        keep(&format!("lines-{page}"), evolution_sheet(lines, &content));
    }
}

fn biomes(size: UVec2, keep: PictureSink<'_>) -> Result<(), gloam_engine::Error> {
    let mut window = Offscreen::new(size.x, size.y)?;
    let mut world = World::default();
    world.quality = quality_for(size);
    let blend = [Biome::Volcano, Biome::Tundra];
    for biomes in Biome::ALL.map(|biome| [biome; 2]).into_iter().chain([blend]) {
        let backdrop = Backdrop::new(biomes);
        let mut draw = |seconds| window.draw(|frame| backdrop.draw(frame, &mut world, seconds));
        for _ in 0..viewer::BAKING_FRAMES {
            draw(0.0)?;
        }
        let name = if biomes == blend { "border".to_owned() } else { format!("{:?}", biomes[0]) };
        keep(&name.to_lowercase(), draw(1.0)?);
    }
    Ok(())
}

/// The high preset's finer terrain shows only in a large picture.
fn quality_for(size: UVec2) -> Quality {
    if size.y > 720 { Quality::High } else { Quality::Low }
}
