//! Pictures in main memory, and their PNG files.

use std::fs::File;
use std::io::{self, BufReader, BufWriter};
use std::path::Path;

use glam::UVec2;

/// Premultiplied RGBA, a byte a channel, in rows from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<u8>,
}

impl Image {
    pub fn clear(width: u32, height: u32) -> Self {
        Self { width, height, pixels: vec![0; width as usize * height as usize * 4] }
    }

    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let mut image = Self::clear(width, height);
        for y in 0..height {
            for x in 0..width {
                image.set(x, y, pixel(x, y));
            }
        }
        image
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.width, self.height)
    }

    pub fn get(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels.as_chunks().0[self.index(x, y)]
    }

    pub fn set(&mut self, x: u32, y: u32, pixel: [u8; 4]) {
        let index = self.index(x, y);
        self.pixels.as_chunks_mut().0[index] = pixel;
    }

    fn index(&self, x: u32, y: u32) -> usize {
        y as usize * self.width as usize + x as usize
    }

    /// Reads what [`Self::save_png`] wrote.
    pub fn load_png(path: impl AsRef<Path>) -> io::Result<Self> {
        let mut reader = png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?;
        let mut rgb = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let png::OutputInfo { width, height, .. } = reader.next_frame(&mut rgb)?;
        if rgb.len() != width as usize * height as usize * 3 {
            return Err(io::Error::other("the picture is not 8-bit RGB"));
        }
        let pixels = rgb.chunks(3).flat_map(|pixel| [pixel[0], pixel[1], pixel[2], 255]).collect();
        Ok(Self { width, height, pixels })
    }

    /// Saves the picture as it looks over black.
    pub fn save_png(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let file = BufWriter::new(File::create(path)?);
        let mut encoder = png::Encoder::new(file, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        let rgb: Vec<u8> = self.pixels.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&rgb)?;
        Ok(writer.finish()?)
    }
}
