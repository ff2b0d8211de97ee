//! The picture, and what the pointer does to it.

pub mod camera;
pub mod light;
pub mod screen;

use std::time::{Duration, Instant};

use eframe::egui::{
    Align2, Color32, ColorImage, Context, CursorIcon, PointerButton, Pos2, Rect, Response, Sense, Stroke,
    TextureFilter, TextureHandle, TextureOptions, Ui, Vec2, emath::GuiRounding, pos2, vec2,
};
use inkcel::{Hit, Moment, Result};
use inkcel_scene::{framing::Shot, glam::DVec3};
pub use screen::GpuPresenter;
use screen::Screen;

use crate::{
    document::Document,
    render_thread::{DrawResult, SceneInfo, SharedStage},
    theme,
};

/// The side of a square in the pattern behind a transparent picture, in points.
const CHECKER: f32 = 10.0;
const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

/// The picture that is on screen.
pub struct Shown {
    pub info: SceneInfo,
    pub is_draft: bool,
    /// How long it took to stage and draw.
    pub took: Duration,
    pub on_gpu: bool,
    stage: SharedStage,
    moment: Moment,
    is_opaque: bool,
}

/// What a drag moves, as it was when the drag began.
#[derive(Clone, Copy)]
enum Grip {
    Orbit,
    Pan,
    Light(DVec3),
}

pub struct Viewport {
    pub shown: Option<Shown>,
    /// The space that it has, in pixels.
    pub space: [u32; 2],
    presenter: Option<GpuPresenter>,
    /// The scene's own look, then the one that it is compared with.
    screens: Vec<Screen>,
    checker: TextureHandle,
    drag: Option<(Grip, Shot)>,
    /// Where the two looks meet, from 0 to 1.
    divider: f32,
}

/// The pixels that a picture of `size` covers in `space`. It is enlarged only by whole numbers, which keeps it crisp.
pub fn area_size(size: [u32; 2], space: [u32; 2]) -> [u32; 2] {
    let size = size.map(|side| f64::from(side.max(1)));
    let scale = (f64::from(space[0]) / size[0]).min(f64::from(space[1]) / size[1]);
    let scale = if scale > 1.0 { scale.floor() } else { scale };
    size.map(|side| (side * scale).round().max(1.0) as u32)
}

impl Viewport {
    pub fn new(window: &Context, presenter: Option<GpuPresenter>) -> Self {
        let squares = ColorImage::new([2, 2], [92, 108, 108, 92].map(Color32::from_gray).into());
        let checker = window.load_texture("checker", squares, TextureOptions::NEAREST_REPEAT);
        Self {
            shown: None,
            space: [1; 2],
            presenter,
            screens: Vec::new(),
            checker,
            drag: None,
            divider: 0.5,
        }
    }

    pub fn info(&self) -> Option<&SceneInfo> {
        self.shown.as_ref().map(|shown| &shown.info)
    }

    /// Puts `result` on screen.
    pub fn take(&mut self, window: &Context, result: DrawResult) -> Result<()> {
        let DrawResult {
            request,
            info,
            pictures,
            is_draft,
            took,
        } = result;
        let start = Instant::now();
        let stage = pictures[0].stage.clone();
        let is_opaque = pictures.iter().all(|drawn| {
            drawn
                .image
                .as_ref()
                .is_some_and(|image| image.pixels().iter().fold(255, |all, pixel| all & pixel.a()) == 255)
        });
        self.screens.resize_with(pictures.len(), Screen::default);
        for (screen, drawn) in self.screens.iter_mut().zip(pictures) {
            let is_whole_multiple = request.area_size[1].is_multiple_of(drawn.stage.read().size()[1]);
            let filter = if is_whole_multiple {
                TextureFilter::Nearest
            } else {
                TextureFilter::Linear
            };
            screen.show(window, self.presenter.as_ref(), drawn, &request, filter)?;
        }
        let took = took + start.elapsed();
        let on_gpu = self.screens[0].is_on_gpu();
        self.shown = Some(Shown {
            info,
            is_draft,
            took,
            on_gpu,
            stage,
            moment: request.moment,
            is_opaque,
        });
        Ok(())
    }

    /// Where the picture lies within `area`, on whole pixels.
    fn frame(&self, ui: &Ui, area: Rect, info: &SceneInfo) -> Rect {
        let [width, height] = area_size(info.size, self.space);
        let size = vec2(width as f32, height as f32) / ui.pixels_per_point();
        Rect::from_min_size(
            (area.center() - size / 2.0).round_to_pixels(ui.pixels_per_point()),
            size,
        )
    }

    /// Takes all the space that is left, and follows the pointer there. A click gives what it hit, if anything.
    pub fn interact(&mut self, ui: &mut Ui, document: &mut Document) -> (Rect, Option<Option<Hit>>) {
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        let response = response.accessible_name("Picture");
        self.space = [area.width(), area.height()].map(|side| (side * ui.pixels_per_point()).max(1.0) as u32);
        let Some(shown) = &self.shown else { return (area, None) };
        let frame = self.frame(ui, area, &shown.info);
        let shot = shown.info.shot;
        let click = response
            .interact_pointer_pos()
            .filter(|_| response.clicked())
            .map(|at| shown.pick(frame, at));
        self.follow_drag(&response, document, shot, frame.height());
        let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 400.0).exp());
        if response.hovered() && factor != 1.0 {
            camera::zoom(document, factor);
        }
        (area, click)
    }

    fn follow_drag(&mut self, response: &Response, document: &mut Document, shot: Shot, height: f32) {
        if response.drag_started() {
            let modifiers = response.ctx.input(|input| input.modifiers);
            let grip = if response.dragged_by(PointerButton::Secondary) || modifiers.command {
                light::direction(document, &shot).map(Grip::Light)
            } else if response.dragged_by(PointerButton::Middle) || modifiers.shift {
                Some(Grip::Pan)
            } else {
                Some(Grip::Orbit)
            };
            self.drag = grip.map(|grip| (grip, shot));
        }
        let Some(((grip, start), moved)) = self.drag.zip(response.total_drag_delta()) else {
            return;
        };
        response.ctx.set_cursor_icon(CursorIcon::Grabbing);
        match grip {
            Grip::Orbit => camera::orbit(document, &start, moved),
            Grip::Pan => camera::pan(document, &start, moved / height),
            Grip::Light(direction) => light::roll(document, &start, direction, moved),
        }
    }

    /// Paints the picture into `area`. `other_name` is that of the look that is compared.
    pub fn paint(&mut self, ui: &mut Ui, area: Rect, document: &mut Document, other_name: &str) {
        let Some(shown) = &self.shown else { return };
        let frame = self.frame(ui, area, &shown.info);
        let shot = shown.info.shot;
        if !shown.is_opaque {
            let repeats = Rect::from_min_size(Pos2::ZERO, frame.size() / (2.0 * CHECKER));
            ui.painter().image(self.checker.id(), frame, repeats, Color32::WHITE);
        }
        let split = if self.screens.len() > 1 { self.divider } else { 0.0 };
        let (left, right) = frame.split_left_right_at_fraction(split);
        for (texture, part) in self.screens.iter().filter_map(Screen::texture).zip([right, left]) {
            ui.painter()
                .with_clip_rect(part)
                .image(texture, frame, WHOLE, Color32::WHITE);
        }
        if self.screens.len() > 1 {
            self.divider(ui, frame, other_name);
        }
        // The ball keeps off the picture where there is room, and never lies across its edge.
        let has_room = (area.max - frame.max).max_elem() > light::FOOTPRINT;
        light::ball(ui, if has_room { area } else { frame }, document, &shot);
    }

    fn divider(&mut self, ui: &mut Ui, frame: Rect, other_name: &str) {
        let middle = frame.lerp_inside(vec2(self.divider, 0.5));
        let grip = Rect::from_center_size(middle, vec2(20.0, frame.height()));
        let response = ui
            .interact(grip, ui.scope_id().with("divider"), Sense::drag())
            .accessible_name("Divider");
        if let Some(pointer) = response
            .on_hover_cursor(CursorIcon::ResizeHorizontal)
            .interact_pointer_pos()
        {
            self.divider = ((pointer.x - frame.left()) / frame.width()).clamp(0.0, 1.0);
        }
        ui.painter()
            .vline(middle.x, frame.y_range(), Stroke::new(2.0, theme::PANEL));
        ui.painter()
            .circle(middle, 8.0, theme::ACCENT, Stroke::new(2.0, theme::PANEL));
        let inset = frame.shrink2(Vec2::splat(12.0));
        theme::tag(ui, inset.left_top(), Align2::LEFT_TOP, other_name);
        theme::tag(ui, inset.right_top(), Align2::RIGHT_TOP, "Your look");
    }
}

impl Shown {
    fn pick(&self, frame: Rect, pointer: Pos2) -> Option<Hit> {
        let stage = self.stage.read();
        let share = (pointer - frame.min) / frame.size();
        let pixel = [0, 1].map(|axis| (share[axis] * stage.size()[axis] as f32) as u32);
        frame.contains(pointer).then(|| stage.pick(self.moment, pixel))?
    }
}
