//! Which page each frame goes on, and where.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::{Layout, SheetOptions, Strip};
use crate::{
    ExportError, Result,
    picture::{Rect, dimensions},
};

/// How many widths are tried for a packed page.
const WIDTH_TRIALS: u32 = 32;

/// A frame on a page.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub strip: usize,
    pub frame: usize,
    /// The part of the frame that is kept.
    pub source: Rect,
    /// Where that lies on the page.
    pub place: Rect,
}

#[derive(Debug)]
pub struct Page {
    pub size: [u32; 2],
    /// In the order in which they play.
    pub cells: Vec<Cell>,
}

pub fn paginate(strips: &[Strip], options: SheetOptions) -> Result<Vec<Page>> {
    let cells = cut(strips, options.layout);
    let mut pages = Vec::new();
    let mut rest = &cells[..];
    while let Some(next) = rest.first() {
        let page = fill_page(rest, options).ok_or_else(|| {
            let [width, height] = next.source.size().map(|side| side + 2 * options.bleed);
            let limit = options.max_size;
            ExportError::Invalid(format!(
                "a frame of {width}x{height} does not fit a page of {limit}x{limit}"
            ))
        })?;
        rest = &rest[page.cells.len()..];
        pages.push(page);
    }
    Ok(pages)
}

/// A cell for each frame, not yet placed.
fn cut(strips: &[Strip], layout: Layout) -> Vec<Cell> {
    let cells = strips
        .par_iter()
        .enumerate()
        .flat_map_iter(|(strip, Strip { frames, .. })| {
            frames.iter().enumerate().map(move |(frame, picture)| {
                let source = match layout {
                    Layout::Grid => Rect::sized(dimensions(picture)),
                    Layout::Packed => Rect::visible(picture),
                };
                Cell {
                    strip,
                    frame,
                    source,
                    place: source,
                }
            })
        });
    cells.collect()
}

/// A page of the first few `cells`. It ends with a strip, unless the first strip alone is too much for it.
fn fill_page(cells: &[Cell], options: SheetOptions) -> Option<Page> {
    let ends_strip = |&count: &usize| cells.get(count).is_none_or(|next| next.frame == 0);
    let strip_ends: Vec<usize> = (1..=cells.len()).filter(ends_strip).collect();
    let frame_ends: Vec<usize> = (1..strip_ends[0]).collect();
    [strip_ends, frame_ends].iter().find_map(|counts| {
        let fitting = counts.partition_point(|&count| shelve(&cells[..count], options.max_size, options).is_some());
        counts[..fitting]
            .iter()
            .rev()
            .find_map(|&count| arrange(&cells[..count], options))
    })
}

/// The most compact page of all these cells: the one with the shortest edge around it.
fn arrange(cells: &[Cell], options: SheetOptions) -> Option<Page> {
    let widest = shelve(cells, options.max_size, options)?;
    if options.layout == Layout::Grid {
        return Some(widest);
    }
    let full_width = widest.size[0];
    let narrower = (1..WIDTH_TRIALS).filter_map(|trial| shelve(cells, full_width * trial / WIDTH_TRIALS, options));
    narrower.chain([widest]).min_by_key(|page| page.size[0] + page.size[1])
}

/// Places cells from left to right on shelves of this `width`, if they fit. Packing takes the tallest first.
fn shelve(cells: &[Cell], width: u32, options: SheetOptions) -> Option<Page> {
    let SheetOptions {
        layout,
        padding,
        bleed,
        max_size,
        ..
    } = options;
    let mut page = Page {
        size: [0; 2],
        cells: cells.to_vec(),
    };
    let mut order: Vec<&mut Cell> = page.cells.iter_mut().collect();
    order.sort_by_key(|cell| Reverse(cell.source.height));

    let [mut x, mut y] = [0; 2];
    for cell in order {
        let [outer_width, outer_height] = cell.source.size().map(|side| side + 2 * bleed);
        let starts_row = layout == Layout::Grid && cell.frame == 0;
        if x > 0 && (starts_row || x + outer_width > width) {
            [x, y] = [0, page.size[1] + padding];
        }
        if x + outer_width > width || y + outer_height > max_size {
            return None;
        }
        cell.place = Rect {
            x: x + bleed,
            y: y + bleed,
            ..cell.source
        };
        page.size = [page.size[0].max(x + outer_width), page.size[1].max(y + outer_height)];
        x += outer_width + padding;
    }
    Some(page)
}
