//! Coarser pictures for while something moves.

use std::time::Duration;

use inkcel::{Length, Scene, scene::ImageSettings};

/// The time that drawing may take of a frame. A software driver needs as much again to show the window.
const BUDGET: Duration = Duration::from_millis(14);

/// From fine to coarse: the share of the size on screen, and the most samples. Each costs about half the one before.
const GRADES: [(f64, u32); 5] = [(1.0, 4), (1.0, 1), (0.7, 1), (0.5, 1), (0.35, 1)];

/// How coarse this machine needs this scene to be.
#[derive(Default)]
pub struct Coarseness {
    grade: usize,
    /// How many drafts in a row were too slow or, below 0, had time to spare.
    streak: i32,
}

impl Coarseness {
    /// Takes note of how long a draft took. One stray frame changes nothing, since a change of grade shows.
    pub fn learn(&mut self, took: Duration) {
        self.streak = match took {
            _ if took > BUDGET => self.streak.max(0) + 1,
            _ if took < BUDGET * 2 / 5 => self.streak.min(0) - 1,
            _ => 0,
        };
        match self.streak {
            2.. => {
                *self = Self {
                    grade: (self.grade + 1).min(GRADES.len() - 1),
                    streak: 0,
                }
            }
            ..-10 => {
                *self = Self {
                    grade: self.grade.saturating_sub(1),
                    streak: 0,
                }
            }
            _ => {}
        }
    }

    /// A quicker `scene` for `area_size` pixels on screen, unless it is quick enough as it is.
    pub fn draft(&self, scene: &Scene, area_size: [u32; 2]) -> Option<Scene> {
        let image = scene.image();
        let resolved = scene.at(0.0);
        let (share, most_samples) = GRADES[self.grade];
        let scale = (f64::from(area_size[1]) / f64::from(image.size()[1])).min(1.0) * share;
        let samples = resolved.image.samples;
        // Hard pixels are few already, and another size would move them.
        if resolved.look.pixels > 0 || scale == 1.0 && samples <= most_samples {
            return None;
        }
        let size = image
            .size()
            .map(|side| (f64::from(side) * scale).round().max(1.0) as u32);
        let image = ImageSettings {
            size: Some(size),
            samples: Some(samples.min(most_samples)),
            ..image
        };
        let mut draft = Scene {
            image: Some(image),
            ..scene.clone()
        };
        if let Some(look) = &mut draft.look {
            let outline = look.outline.iter_mut().map(|outline| &mut outline.width);
            let lines = look.lines.iter_mut().map(|lines| &mut lines.width);
            for length in outline
                .chain(lines)
                .chain(look.screen.iter_mut().map(|screen| &mut screen.size))
            {
                if let Some(Length::Pixels(pixels)) = length {
                    *pixels *= scale;
                }
            }
        }
        Some(draft)
    }
}
