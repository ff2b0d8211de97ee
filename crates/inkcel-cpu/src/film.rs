//! A tile's film samples, and the planes that are developed from them.
//!
//! A film sample is too large to keep for every sample, so those that one fragment covers share a numbered record.

use inkcel_frame::{Frame, Rect};
use inkcel_shading::{
    lanes::*,
    layout::{FILM_WORDS, Globals, INKED_PLANES, NO_TRIANGLE, PLANE_COUNT, PLANE_LINES},
    shader,
};

use crate::tile::{Extent, Planes, SAMPLES, Tile, samples_of_pixels};

const WORDS: usize = FILM_WORDS as usize;
const DEVELOPED: usize = (PLANE_COUNT - PLANE_LINES) as usize;

/// A vector of the shading's `FilmSample`, whose first word is the hulls.
pub type FilmSample<S> = [U<S>; WORDS];
/// One of them, padded to a size that transposes.
pub type Record = [u32; WORDS.next_power_of_two()];

/// It takes its memory when a frame first has a film.
#[derive(Default)]
pub struct Film {
    /// The first is empty.
    records: Vec<Record>,
    /// For each sample, its record, and the word that takes the place of that record's first.
    pub numbers: Vec<u32>,
    pub hulls: Vec<u32>,
    /// The id plane, before the hulls were drawn into it.
    surfaces: Vec<u32>,
    /// For each plane, its pixels, and the word of a pixel that shows nothing.
    developed: [(Vec<u32>, u32); DEVELOPED],
}

#[inline(always)]
pub fn record<S: Simd>(sample: &FilmSample<S>, lane: usize) -> Record {
    let mut record = Record::default();
    record
        .iter_mut()
        .zip(sample)
        .for_each(|(word, lanes)| *word = lanes[lane]);
    record
}

/// The record that each lane names.
#[inline(always)]
pub fn read<S: Simd>(s: S, records: &[Record], numbers: U<S>) -> FilmSample<S> {
    let words: [U<S>; WORDS.next_power_of_two()] = read_records(s, records, numbers);
    *words.first_chunk().expect("a record holds a sample")
}

#[inline(always)]
pub fn over<S: Simd>(s: S, g: &Globals, top: FilmSample<S>, bottom: FilmSample<S>) -> FilmSample<S> {
    shader::film_over(s, g, top, bottom)
}

impl Film {
    pub fn clear(&mut self) {
        self.records.clear();
        self.records.push(Record::default());
        for plane in [&mut self.numbers, &mut self.hulls, &mut self.surfaces] {
            plane.resize(SAMPLES, 0);
        }
    }

    /// Keeps each lane of `sample`, and gives the numbers of their records.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, s: S, sample: &FilmSample<S>) -> U<S> {
        let first = self.records.len() as u32;
        self.records
            .extend((0..U::<S>::LEN).map(|lane| record::<S>(sample, lane)));
        lane_numbers(s) + first
    }

    #[inline(always)]
    pub fn sample<S: Simd>(&self, s: S, at: usize) -> FilmSample<S> {
        let mut sample = read(s, &self.records, load(s, &self.numbers, at));
        sample[0] = load(s, &self.hulls, at);
        sample
    }

    #[inline(always)]
    pub fn set_sample<S: Simd>(&mut self, s: S, at: usize, sample: &FilmSample<S>) {
        let numbers = self.add(s, sample);
        store(numbers, &mut self.numbers, at);
        store(sample[0], &mut self.hulls, at);
    }

    pub fn keep_surfaces(&mut self, extent: &Extent, planes: &Planes) {
        for (_, row) in extent.rows(extent.active) {
            self.surfaces[row.clone()].copy_from_slice(&planes.ids.0[row]);
        }
    }

    /// Leaves in the id plane only the surfaces that hulls have covered since [`Self::keep_surfaces`].
    #[inline(always)]
    pub fn uncover_surfaces<S: Simd>(&self, s: S, extent: &Extent, planes: &mut Planes) {
        for (_, row) in extent.rows(extent.active) {
            for at in row.step_by(U::<S>::LEN) {
                let surface: U<S> = load(s, &self.surfaces, at);
                let is_seen = surface.simd_eq(load::<S, U<S>>(s, &planes.ids.0, at));
                store(
                    is_seen.select(U::<S>::splat(s, NO_TRIANGLE), surface),
                    &mut planes.ids.0,
                    at,
                );
            }
        }
    }

    /// The vector of pixels from sample `at` on, in every plane. Gives nothing if they are all empty.
    #[inline(always)]
    fn develop_at<S: Simd>(&self, s: S, g: &Globals, at: usize, sample_shift: u32) -> Option<[U<S>; DEVELOPED]> {
        let numbers = samples_of_pixels(s, &self.numbers, at, sample_shift);
        let hulls = samples_of_pixels(s, &self.hulls, at, sample_shift);
        let any = numbers[0] | numbers[1] | numbers[2] | numbers[3] | hulls[0] | hulls[1] | hulls[2] | hulls[3];
        if any.simd_eq(0).all_true() {
            return None;
        }
        let mut samples = [read(s, &self.records, numbers[0]); 4];
        for (index, sample) in samples.iter_mut().enumerate() {
            if numbers[index].simd_ne(numbers[0]).any_true() {
                *sample = read(s, &self.records, numbers[index]);
            }
            sample[0] = hulls[index];
        }
        let [a, b, c, d] = samples;
        Some(shader::develop(s, g, a, b, c, d))
    }
}

impl Tile {
    /// Develops the planes of `frame`. The id plane holds the hard lines, if it has any.
    #[inline(always)]
    pub fn develop<S: Simd>(&mut self, s: S, g: &Globals, frame: &Frame) {
        s.vectorize(
            #[inline(always)]
            || {
                let extent = self.extent;
                let nothing = [U::<S>::splat(s, 0); WORDS];
                let empty = shader::develop(s, g, nothing, nothing, nothing, nothing);
                let planes = Vec::from_iter(frame.planes().filter(|&plane| plane >= PLANE_LINES));
                for index in planes.iter().map(|plane| (plane - PLANE_LINES) as usize) {
                    self.film.developed[index].0.resize(SAMPLES, 0);
                    self.film.developed[index].1 = empty[index][0];
                }
                let rows = Rect {
                    min: extent.active.min.with_y(extent.core.min.y),
                    max: extent.active.max.with_y(extent.core.max.y),
                };
                for (_, row) in extent.rows(rows.intersection(extent.active)) {
                    for at in row.step_by(U::<S>::LEN << extent.sample_shift) {
                        let words = self.film.develop_at(s, g, at, extent.sample_shift);
                        let words = words.as_ref().unwrap_or(&empty);
                        for &plane in &planes {
                            let index = (plane - PLANE_LINES) as usize;
                            let mut pixel = words[index];
                            if frame.replaces_samples() && INKED_PLANES >> plane & 1 != 0 {
                                let [a, b, c, d] = samples_of_pixels(s, &self.planes.ids.0, at, extent.sample_shift);
                                pixel = shader::with_hard_lines_in(s, g, plane, pixel, a, b, c, d);
                            }
                            store(pixel, &mut self.film.developed[index].0, at >> extent.sample_shift);
                        }
                    }
                }
            },
        );
    }

    /// Fills `rows` of a plane that has been developed.
    pub fn write_developed(&self, plane: u32, rows: &mut [&mut [u32]]) {
        let (pixels, empty) = &self.film.developed[(plane - PLANE_LINES) as usize];
        let shift = self.extent.sample_shift;
        self.write(rows, *empty, |samples, line| {
            let row = &pixels[samples.start >> shift..samples.end >> shift];
            line[..row.len()].copy_from_slice(row);
        });
    }
}
