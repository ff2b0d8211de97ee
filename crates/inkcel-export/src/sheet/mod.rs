//! Sprite sheets, and the files that tell an engine what is on them.

mod aseprite;
mod compose;
mod files;
mod godot;
mod layout;

use std::collections::HashSet;

pub use files::SheetFiles;
use files::file_name;
use layout::{Cell, Page};

use crate::{
    Bitmap, Destination, ExportError, Format, Result, Timeline, encode_png,
    error::require,
    output::Group,
    picture::{check, check_matches, dimensions},
    webp,
};

/// The greatest page that may be asked for, and so the greatest padding and bleed.
const MAX_PAGE_SIDE: u32 = 16_384;

/// One clip, seen from one direction.
#[derive(Clone, Debug)]
pub struct Strip {
    /// The clip's name.
    pub clip: String,
    /// The direction's name, which may be empty.
    pub direction: String,
    /// Frames a second.
    pub fps: f64,
    /// Its frames. All frames of a sheet have one size.
    pub frames: Vec<Bitmap>,
    /// A normal map for each frame, or none in the whole sheet.
    pub normals: Vec<Bitmap>,
}

impl Strip {
    /// The name of its animation in an engine.
    fn tag(&self) -> String {
        let separator = if self.clip.is_empty() || self.direction.is_empty() {
            ""
        } else {
            "_"
        };
        format!("{}{separator}{}", self.clip, self.direction)
    }

    fn timeline(&self) -> Timeline {
        Timeline {
            frames: self.frames.len() as u32,
            fps: self.fps,
        }
    }
}

/// How frames are arranged on a page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// Whole frames, each strip starting a row.
    #[default]
    Grid,
    /// Frames trimmed to their visible pixels and packed tightly.
    Packed,
}

/// How a sheet is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SheetOptions {
    /// How frames are arranged.
    pub layout: Layout,
    /// Empty pixels between frames.
    pub padding: u32,
    /// How far each frame's edge is repeated around it, and colour spread under its transparent pixels.
    pub bleed: u32,
    /// The longest side of a page, up to 16384.
    pub max_size: u32,
    /// Whether to write a Godot 4 `SpriteFrames` resource too.
    pub godot: bool,
}

impl Default for SheetOptions {
    fn default() -> Self {
        Self {
            layout: Layout::Grid,
            padding: 0,
            bleed: 0,
            max_size: 4096,
            godot: false,
        }
    }
}

/// Strips laid out on pages, ready to be written.
#[derive(Debug)]
pub struct Sheet<'a> {
    strips: &'a [Strip],
    frame_size: [u32; 2],
    pivot: [f32; 2],
    options: SheetOptions,
    pages: Vec<Page>,
}

impl<'a> Sheet<'a> {
    /// Lays out `strips`. `pivot` is the point that stays put, in pixels from a frame's top left corner.
    pub fn new(strips: &'a [Strip], pivot: [f32; 2], options: SheetOptions) -> Result<Self> {
        let frame_size = check_strips(strips)?;
        require(pivot.iter().all(|value| value.is_finite()), || {
            format!("the pivot {pivot:?} is not a point")
        })?;
        for (name, value) in [
            ("maximum size", options.max_size),
            ("padding", options.padding),
            ("bleed", options.bleed),
        ] {
            require(value <= MAX_PAGE_SIDE, || {
                format!("a sheet's {name} is at most {MAX_PAGE_SIDE}, not {value}")
            })?;
        }
        Ok(Self {
            strips,
            frame_size,
            pivot,
            options,
            pages: layout::paginate(strips, options)?,
        })
    }

    /// The files that [`Sheet::save`] would write, to check with an [`InputGuard`](crate::InputGuard) first.
    pub fn files(&self, destination: &Destination) -> Result<SheetFiles> {
        let mut files = SheetFiles::new(destination, !self.strips[0].normals.is_empty(), self.options.godot)?;
        files.pages = self.pages.len();
        Ok(files)
    }

    /// Writes the first page to `destination`, and the other files beside it. They take the place of an older sheet's
    /// together or not at all.
    pub fn save(&self, destination: &Destination) -> Result<()> {
        let files = self.files(destination)?;
        files.check()?;
        let stale = files.stale();
        let page_files: Vec<_> = files.page_files().collect();
        let encode = |picture: Bitmap| match destination.format()? {
            Format::WebP => webp::encode(&picture.pixels, dimensions(&picture)).map_err(destination.blame()),
            _ => encode_png(&picture),
        };
        let mut group = Group::default();
        for (index, (page, own)) in self.pages.iter().zip(&page_files).enumerate() {
            let json = aseprite::describe(self, index, &page_files, files.godot_file().as_deref());
            group.add(Destination::File(own.json.clone()), json.as_bytes())?;
            let picture = encode(compose::page(self, page, |strip| &strip.frames))?;
            group.add(Destination::File(own.picture.clone()), &picture)?;
            if let Some(path) = own.normals.clone() {
                group.add(
                    Destination::File(path),
                    &encode(compose::page(self, page, |strip| &strip.normals))?,
                )?;
            }
        }
        if let Some(path) = files.godot_file() {
            let page_names: Vec<_> = page_files.iter().map(|files| file_name(&files.picture)).collect();
            group.add(Destination::File(path), godot::describe(self, &page_names).as_bytes())?;
        }
        group.commit(&stale)
    }
}

/// The size of their frames, if the strips can make a sheet.
fn check_strips(strips: &[Strip]) -> Result<[u32; 2]> {
    let first = strips.iter().find_map(|strip| strip.frames.first());
    let first = first.ok_or_else(|| ExportError::Invalid("a sheet needs at least one frame".into()))?;
    check(first, Format::Png)?;
    let has_normals = strips.iter().any(|strip| !strip.normals.is_empty());
    let mut tags = HashSet::new();
    for strip in strips {
        let tag = strip.tag();
        strip.timeline().check()?;
        let normals_match = !has_normals || strip.normals.len() == strip.frames.len();
        require(normals_match, || {
            format!("{tag:?} needs a normal map for each of its frames")
        })?;
        require(tags.insert(tag.clone()), || format!("two animations are named {tag:?}"))?;
        strip
            .frames
            .iter()
            .chain(&strip.normals)
            .try_for_each(|frame| check_matches(frame, dimensions(first)))?;
    }
    Ok(dimensions(first))
}

/// The runs of `cells` that each belong to one strip.
fn by_strip(cells: &[Cell]) -> impl Iterator<Item = &[Cell]> {
    cells.chunk_by(|a, b| a.strip == b.strip)
}
