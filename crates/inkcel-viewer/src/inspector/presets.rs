//! The built-in looks, as thumbnails of the current models.

use std::collections::HashMap;

use eframe::egui::{
    Align2, Color32, Context, FontId, Image, Rect, Role, ScrollArea, Sense, Stroke, StrokeKind, TextureHandle,
    TextureOptions, Ui, Vec2, vec2,
};
use inkcel::presets::{self, Preset};

use super::words::title;
use crate::{render_thread::Thumbnail, theme};

const CAPTION: f32 = 19.0;

#[derive(Default)]
pub struct Presets {
    textures: HashMap<usize, TextureHandle>,
}

impl Presets {
    pub fn take(&mut self, window: &Context, (index, image): Thumbnail) {
        self.textures
            .insert(index, window.load_texture("thumbnail", image, TextureOptions::LINEAR));
    }

    #[cfg(test)]
    pub fn is_complete(&self) -> bool {
        self.textures.len() == presets::ALL.len()
    }

    /// Shows them all, with `current` marked. Gives the one that was clicked.
    pub fn show(&self, ui: &mut Ui, current: &str) -> Option<&'static Preset> {
        let mut chosen = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let side = ((ui.available_width() - ui.spacing().item_spacing.x) / 2.0).floor();
            let mut group = |ui: &mut Ui, heading: &str, classic: bool| {
                ui.label(eframe::egui::RichText::new(heading).weak());
                ui.horizontal_wrapped(|ui| {
                    let members = presets::ALL.iter().enumerate();
                    for (index, preset) in members.filter(|(_, it)| it.name.starts_with("classic-") == classic) {
                        if self.tile(ui, index, side, preset.name.eq_ignore_ascii_case(current)) {
                            chosen = Some(preset);
                        }
                    }
                });
            };
            group(ui, "Looks", false);
            ui.add_space(4.0);
            group(ui, "Classic shaders", true);
        });
        chosen
    }

    fn tile(&self, ui: &mut Ui, index: usize, side: f32, is_current: bool) -> bool {
        let preset = &presets::ALL[index];
        let (rect, response) = ui.allocate_exact_size(vec2(side, side + CAPTION), Sense::click());
        let response = theme::named(response, Role::Button, &format!("Preset {}", preset.name));
        let picture = Rect::from_min_size(rect.min, Vec2::splat(side));
        match self.textures.get(&index) {
            Some(texture) => Image::new(texture).corner_radius(5).paint_at(ui, picture),
            None => drop(ui.painter().rect_filled(picture, 5.0, theme::HEADER)),
        }
        let rim = match (is_current, response.hovered()) {
            (true, _) => theme::ACCENT,
            (false, true) => theme::WEAK,
            (false, false) => Color32::TRANSPARENT,
        };
        ui.painter()
            .rect_stroke(picture, 5.0, Stroke::new(3.0, rim), StrokeKind::Inside);
        let name = preset.name.trim_start_matches("classic-");
        let color = if is_current { rim } else { theme::TEXT };
        ui.painter().text(
            rect.center_bottom(),
            Align2::CENTER_BOTTOM,
            title(name),
            FontId::proportional(12.5),
            color,
        );
        response.on_hover_text(preset.summary()).clicked()
    }
}
