//! What is exported: a prepared scene at one moment.

use glam::{DAffine3, Mat4, Vec3};
use inkcel_frame::{Frame, Moment, PreparedScene};
use inkcel_scene::{
    Color, ColorSpace,
    look::{LinesKind, ResolvedLines, ResolvedLook},
    model::Material,
};
use inkcel_shading::layout::{DRAW_CASTS_SHADOW, DRAW_HULL, Draw, FEATURE_SHADOWS, Style};

use crate::{Target, names::Unique};

pub struct Source<'a> {
    pub prepared: &'a PreparedScene,
    pub target: Target,
    /// What the export is called. It is safe as a file's name.
    pub name: String,
    pub time: f64,
    /// Whether the models stay as they are at that time.
    pub is_held: bool,
    pub frame: Frame,
    /// In the order of the frame's styles.
    pub materials: Vec<DrawnMaterial<'a>>,
}

/// A material with the look in force for it.
pub struct DrawnMaterial<'a> {
    /// The file's own, unless that is empty or taken.
    pub name: String,
    /// The same, as a file can be called.
    pub stem: String,
    /// Among its model's materials.
    pub number: usize,
    pub look: &'a ResolvedLook,
    pub style: Style,
    /// The first draw of its surface, and that of its hull.
    pub draw: Draw,
    pub hull: Option<Draw>,
}

impl DrawnMaterial<'_> {
    pub fn uses(&self, features: u32) -> bool {
        self.style.features & features != 0
    }

    pub fn casts_shadow(&self) -> bool {
        self.draw.flags & DRAW_CASTS_SHADOW != 0
    }

    /// Its lines, if it has any.
    pub fn lines(&self) -> Option<&ResolvedLines> {
        self.look.lines.as_ref().filter(|lines| lines.kind != LinesKind::None)
    }
}

impl<'a> Source<'a> {
    pub fn new(prepared: &'a PreparedScene, target: Target, name: &str, held: Option<f64>) -> Self {
        let time = held.unwrap_or_default();
        let frame = prepared.frame(Moment { time, turn: 0.0 });
        let mut first_draws = vec![[None; 2]; frame.styles.len()];
        for draw in frame.draws.iter().rev() {
            first_draws[draw.style as usize][usize::from(draw.flags & DRAW_HULL != 0)] = Some(*draw);
        }
        let mut names = Unique::default();
        let mut stems = Unique::default();
        let drawn = |(index, (instance, number, look)): (usize, (usize, usize, _))| {
            let own: &Material = &prepared.instances()[instance].model.materials[number];
            let name = names.take(if own.name.is_empty() { "material" } else { &own.name });
            DrawnMaterial {
                stem: stems.take(&crate::names::file_stem(&name)),
                name,
                number,
                look,
                style: frame.styles[index],
                draw: first_draws[index][0].unwrap_or_default(),
                hull: first_draws[index][1],
            }
        };
        Self {
            materials: prepared.materials().enumerate().map(drawn).collect(),
            name: crate::names::file_stem(name),
            is_held: held.is_some(),
            prepared,
            target,
            time,
            frame,
        }
    }

    pub fn space(&self) -> ColorSpace {
        self.prepared.scene().image.color_space
    }

    /// The colour that shading knows as `value`.
    pub fn color(&self, value: glam::Vec4) -> Color {
        match self.space() {
            ColorSpace::Linear => Color::from_linear(value.into()),
            ColorSpace::Gamma => Color(value.into()),
        }
    }

    /// The linear light of what shading knows as `value`.
    pub fn light(&self, value: Vec3) -> Vec3 {
        match self.space() {
            ColorSpace::Linear => value,
            ColorSpace::Gamma => value.map(inkcel_scene::color::decode),
        }
    }

    pub fn has_shadows(&self) -> bool {
        self.frame
            .styles
            .iter()
            .any(|style| style.features & FEATURE_SHADOWS != 0)
    }

    /// The lines of the whole picture: those of the first material that has any.
    pub fn lined(&self) -> Option<&DrawnMaterial<'a>> {
        let is_hard = |it: &&DrawnMaterial| it.lines().is_some_and(|lines| lines.kind != LinesKind::Ink);
        self.materials
            .iter()
            .find(is_hard)
            .or_else(|| self.materials.iter().find(|it| it.lines().is_some()))
    }

    /// The matrix from view space to that in which an engine has the vertices of `material`.
    pub fn object_from_view(&self, material: &DrawnMaterial) -> Mat4 {
        let part = self.prepared.parts()[material.draw.part as usize];
        let instance = &self.prepared.instances()[part.instance];
        let world: DAffine3 = match instance.model.nodes[part.node].skin {
            Some(_) => instance.player.joints(&instance.model, self.time).0,
            None => instance.player.pose(&instance.model, self.time).world[part.node],
        };
        let view = self
            .prepared
            .shot(Moment {
                time: self.time,
                turn: 0.0,
            })
            .view();
        let matrix = glam::DMat4::from((view * world).inverse()).as_mat4();
        if matrix.is_finite() { matrix } else { Mat4::IDENTITY }
    }
}
