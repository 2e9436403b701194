//! The walls and bricks, filed in a grid so that a ball is tested only against those near it.

use super::rules::Rules;
use super::sweep::{Body, Hit, sweep};
use glam::{DVec2, UVec2};

const CELL: f64 = 32.0;

pub struct Solid {
    pub body: Body,
    /// How many more hits a brick takes. A wall has `None`.
    pub hits_left: Option<u8>,
}

pub struct Solids {
    pub all: Vec<Solid>,
    /// For each cell, row by row, the indices of the solids that touch it.
    cells: Vec<Vec<u16>>,
    grid: UVec2,
}

impl Solids {
    pub fn new(rules: &Rules) -> Self {
        let walls = rules.walls.iter().map(|&wall| Solid { body: wall.into(), hits_left: None });
        let bricks =
            rules.bricks.iter().map(|brick| Solid { body: brick.rect.into(), hits_left: Some(brick.hits) });
        let all: Vec<Solid> = walls.chain(bricks).collect();
        let grid = (rules.court.as_dvec2() / CELL).as_uvec2() + 1;
        let mut cells = vec![Vec::new(); grid.element_product() as usize];
        for (index, solid) in all.iter().enumerate() {
            cells_under(solid.body, grid).for_each(|cell| cells[cell].push(index as u16));
        }
        Self { all, cells, grid }
    }

    /// The first solid that `body` meets in this motion, and its index.
    pub fn first_hit(&self, body: Body, motion: DVec2) -> Option<(Hit, usize)> {
        let mut first: Option<(Hit, usize)> = None;
        for cell in cells_under(body.swept(motion), self.grid) {
            for &index in &self.cells[cell] {
                let solid = &self.all[usize::from(index)];
                if solid.hits_left != Some(0)
                    && let Some(hit) = sweep(body, motion, solid.body)
                    && first.is_none_or(|(first, _)| hit.fraction < first.fraction)
                {
                    first = Some((hit, index.into()));
                }
            }
        }
        first
    }
}

fn cells_under(body: Body, grid: UVec2) -> impl Iterator<Item = usize> {
    let [first, last] = [body.min, body.max].map(|corner| (corner / CELL).as_uvec2().min(grid - 1));
    (first.y..last.y + 1)
        .flat_map(move |row| (first.x..last.x + 1).map(move |column| (row * grid.x + column) as usize))
}
