//! Choosing, playing and scrubbing a clip.

use eframe::egui::{ComboBox, RichText, Slider, Ui};
use inkcel::{Moment, Scene, job::Timing, scene::model::Clip};
use inkcel_scene::pose::ClipName;
use serde_json::{Value, json};

use crate::{document::Document, key::Key, render_thread::SceneInfo, theme::Icon};

/// The frames are those that `render` has by default, so that a paused picture is one that it can write.
#[derive(Default)]
pub struct Timeline {
    /// In seconds.
    time: f64,
    /// The time at which it last agreed with the scene's `image.time`.
    agreed: f64,
    /// While it plays: the time on the window's clock at which frame 0 was shown.
    started: Option<f64>,
}

/// `scene` without the moment that it names. The timeline chooses that, and moving it must not stage anything again.
pub fn timeless(scene: &Scene) -> Scene {
    let mut scene = scene.clone();
    scene.image.iter_mut().for_each(|image| image.time = None);
    scene.image.take_if(|image| *image == Default::default());
    scene
}

fn fps() -> f64 {
    Timing::default().schedule(0.0).map_or(1.0, |schedule| schedule.fps)
}

/// How a scene names the clip at `index`: by its name if that finds it, and otherwise by its number.
fn clip_value(names: &[String], index: usize) -> Value {
    if !names[index].is_empty() && position(&names[index].as_str().into(), names) == Some(index) {
        json!(names[index])
    } else {
        json!(index)
    }
}

fn position(clip: &ClipName, names: &[String]) -> Option<usize> {
    let clips: Vec<Clip> = names
        .iter()
        .map(|name| Clip {
            name: name.clone(),
            ..Clip::default()
        })
        .collect();
    clip.find(&clips).ok()
}

fn label(names: &[String], index: usize) -> String {
    if names[index].is_empty() {
        format!("Clip {index}")
    } else {
        names[index].clone()
    }
}

impl Timeline {
    pub fn moment(&self) -> Moment {
        Moment {
            time: self.time,
            turn: 0.0,
        }
    }

    /// Writes the moment on screen to the scene.
    pub fn record(&mut self, document: &mut Document) {
        if self.time != self.agreed {
            document.set(&Key::new("image.time"), Some(self.time).filter(|time| *time > 0.0));
            self.agreed = self.time;
        }
    }

    /// Goes to the scene's moment if that has changed, and otherwise gives the scene its own once it stands still.
    pub fn keep_in_step(&mut self, document: &mut Document) {
        let named = document.scene().image().time.unwrap_or_default();
        if named != self.agreed {
            *self = Self {
                time: named,
                agreed: named,
                started: None,
            };
        } else if !self.is_playing() {
            self.record(document);
        }
    }

    pub fn is_playing(&self) -> bool {
        self.started.is_some()
    }

    pub fn toggle(&mut self, now: f64) {
        self.started = self.started.is_none().then(|| now - self.moment().time);
    }

    /// Moves on to the frame that is due, in a motion of so many `frames`, and wakes the window for the next.
    pub fn advance(&mut self, ui: &Ui, frames: u32) {
        if let Some(started) = self.started.filter(|_| frames > 1) {
            let due = (ui.input(|input| input.time) - started) * fps();
            self.time = f64::from(due as u32 % frames) / fps();
            // egui wakes a predicted frame early.
            let wait = (1.0 - due.fract()) / fps();
            ui.ctx()
                .request_repaint_after_secs(wait as f32 + ui.input(|input| input.predicted_dt));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, document: &mut Document, info: &SceneInfo) {
        for (index, names) in info.clips.iter().enumerate().filter(|(_, names)| !names.is_empty()) {
            self.clip_picker(ui, document, index, names);
        }
        ui.add_enabled_ui(info.frames > 1, |ui| {
            let is_playing = self.is_playing() && info.frames > 1;
            let (icon, name) = if is_playing {
                (Icon::Pause, "Pause")
            } else {
                (Icon::Play, "Play")
            };
            if icon.button(ui, name).on_hover_text(format!("{name} (Space)")).clicked() {
                self.toggle(ui.input(|input| input.time));
            }
            ui.spacing_mut().slider_width = (ui.available_width() - 110.0).max(40.0);
            let mut frame = (self.time * fps()).round() as u32 % info.frames.max(1);
            let slider = Slider::new(&mut frame, 0..=info.frames.max(2) - 1)
                .show_value(false)
                .smart_aim(false);
            if ui.add(slider).accessible_name("Frame").changed() {
                self.started = None;
                self.time = f64::from(frame) / fps();
            }
            let number = frame + 1;
            let time = self.time;
            if info.frames > 1 {
                ui.label(RichText::new(format!("{number} / {}   {time:.2} s", info.frames)).weak());
            }
        });
    }

    fn clip_picker(&mut self, ui: &mut Ui, document: &mut Document, index: usize, names: &[String]) {
        let placement = document.scene().model.iter().flatten().nth(index);
        let named = placement.and_then(|placement| position(placement.clip.as_ref()?, names));
        let has_motion = placement.is_some_and(|placement| placement.motion.is_some());
        let current = named.or(has_motion.then_some(0));
        let text = current.map_or("No clip".to_owned(), |clip| label(names, clip));
        let mut chosen = current;
        let list = ComboBox::from_id_salt(("clip", index))
            .width(170.0)
            .selected_text(text)
            .show_ui(ui, |ui| {
                if !has_motion {
                    ui.selectable_value(&mut chosen, None, "No clip");
                }
                (0..names.len())
                    .for_each(|clip| drop(ui.selectable_value(&mut chosen, Some(clip), label(names, clip))));
            });
        list.response.accessible_name(format!("model.{index}.clip"));
        if chosen != current {
            let value = chosen.map_or(Value::Null, |clip| clip_value(names, clip));
            document.set(&Key::new("model").at(index).at("clip"), value);
            document.set(&Key::new("image.time"), Value::Null);
            *self = Self {
                time: 0.0,
                agreed: 0.0,
                started: chosen.map(|_| ui.input(|input| input.time)),
            };
        }
    }
}
