//! A value for each tile of a rectangle.

use crate::geometry::Tile;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    width: i32,
    height: i32,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    pub fn from_fn(width: i32, height: i32, value: impl FnMut(Tile) -> T) -> Self {
        Self { width, height, cells: tiles(width, height).map(value).collect() }
    }

    pub fn filled(width: i32, height: i32, value: T) -> Self
    where
        T: Clone,
    {
        Self { width, height, cells: vec![value; (width * height) as usize] }
    }

    /// Combines the values of two grids of the same size, tile by tile.
    pub fn zip_with<U, V>(&self, other: &Grid<U>, combine: impl Fn(&T, &U) -> V) -> Grid<V> {
        let pairs = self.cells.iter().zip(&other.cells);
        let cells = pairs.map(|(own, others)| combine(own, others)).collect();
        Grid { width: self.width, height: self.height, cells }
    }

    pub fn width(&self) -> i32 {
        self.width
    }

    pub fn height(&self) -> i32 {
        self.height
    }

    /// Every tile, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + use<T> {
        tiles(self.width, self.height)
    }

    /// Returns `None` for a tile outside the rectangle.
    #[inline]
    pub fn get(&self, tile: Tile) -> Option<&T> {
        self.index(tile).map(|index| &self.cells[index])
    }

    #[inline]
    pub fn get_mut(&mut self, tile: Tile) -> Option<&mut T> {
        self.index(tile).map(|index| &mut self.cells[index])
    }

    /// Does nothing for a tile outside the rectangle.
    #[inline]
    pub fn set(&mut self, tile: Tile, value: T) {
        if let Some(cell) = self.get_mut(tile) {
            *cell = value;
        }
    }

    #[inline]
    fn index(&self, tile: Tile) -> Option<usize> {
        let inside = tile.x >= 0 && tile.x < self.width && tile.y >= 0 && tile.y < self.height;
        inside.then(|| (tile.y * self.width + tile.x) as usize)
    }
}

fn tiles(width: i32, height: i32) -> impl Iterator<Item = Tile> {
    (0..height).flat_map(move |y| (0..width).map(move |x| Tile::new(x, y)))
}
