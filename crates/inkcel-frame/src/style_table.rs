//! The styles of a stage, and the texels that they read.

use std::{borrow::Cow, sync::Arc};

use inkcel_scene::{Color, Look, model::Material, pose::Pose};
use inkcel_shading::layout::{Palette, Style};

use crate::{
    Files, Texels,
    assembly::{Assembly, MaterialInstance},
    style::{self, Maps, PictureSettings},
};

pub(crate) struct StyleTable {
    pub picture: PictureSettings,
    pub files: Arc<dyn Files>,
    /// One for each material instance, then the ground's.
    pub styles: Vec<Style>,
    pub palette: Palette,
    pub texels: Arc<Texels>,
    /// The models' own pictures that could not be decoded.
    pub warnings: Vec<String>,
}

/// The material of `material_instance`, as the expressions in force leave it.
fn material<'a>(assembly: &'a Assembly, poses: &[Pose], material_instance: &MaterialInstance) -> Cow<'a, Material> {
    poses[material_instance.instance]
        .material(&assembly.instances[material_instance.instance].model, material_instance.material)
}

impl StyleTable {
    pub fn new(picture: PictureSettings, files: Arc<dyn Files>) -> Self {
        Self {
            picture,
            files,
            styles: Vec::new(),
            palette: Palette::default(),
            texels: Arc::default(),
            warnings: Vec::new(),
        }
    }

    fn maps<'a>(&'a self, texels: &'a Texels) -> Maps<'a> {
        Maps {
            files: &*self.files,
            texels,
            space: self.picture.space,
            wanted: Vec::new(),
            required: Vec::new(),
            opacity: Vec::new(),
        }
    }

    fn style(
        &self,
        assembly: &Assembly,
        material_instance: &MaterialInstance,
        material: Cow<Material>,
        maps: &mut Maps,
    ) -> Result<Style, String> {
        let look = match &material {
            Cow::Borrowed(_) => Cow::Borrowed(&material_instance.look),
            Cow::Owned(changed) => {
                Cow::Owned(assembly.instances[material_instance.instance].look_for(assembly.look.as_ref(), changed))
            }
        };
        style::make(&look, &material, material_instance, self.picture, maps)
    }

    fn styles(&self, assembly: &Assembly, poses: &[Pose], maps: &mut Maps) -> Result<Vec<Style>, String> {
        let mut casters = (1..=255).cycle();
        let numbered = |(material_instance, number): (&MaterialInstance, u32)| {
            let spared = material_instance.look.shadow.as_ref().is_some_and(|shadow| !shadow.self_shadow());
            let caster = spared.then(|| casters.next()).flatten().unwrap_or(0);
            Ok(Style {
                material: number,
                caster,
                ..self.style(assembly, material_instance, material(assembly, poses, material_instance), maps)?
            })
        };
        assembly.materials.iter().zip(0..).map(numbered).collect()
    }

    /// Makes the styles of `assembly`. `look` is that of the whole picture. `texels` is kept if it holds all that is needed.
    pub fn fill(
        &mut self,
        assembly: &Assembly,
        poses: &[Pose],
        look: &Look,
        ground: Option<Color>,
        texels: &mut Arc<Texels>,
    ) -> Result<(), String> {
        let limited = look.palette.as_ref().filter(|palette| palette.count() > 0);
        let colors = limited.and_then(|palette| Some((palette.colors.as_ref()?, palette.dither() as f32)));
        let make = |texels: &Texels| -> Result<_, String> {
            let mut maps = self.maps(texels);
            let palette = colors.map(|(colors, dither)| Palette {
                first: maps.colors(colors.clone()),
                count: colors.len() as u32,
                dither,
            });
            Ok((self.styles(assembly, poses, &mut maps)?, palette.unwrap_or_default(), maps.wanted, maps.required))
        };
        let (mut styles, mut palette, wanted, required) = make(texels)?;
        if !texels.serves(&wanted) {
            Arc::make_mut(texels).fill(wanted.clone());
            (styles, palette, ..) = make(texels)?;
        }
        let failures = texels.failures.iter().filter(|(source, _)| wanted.contains(source));
        if let Some((_, problem)) = failures.clone().find(|(source, _)| required.contains(source)) {
            return Err(problem.clone());
        }
        styles.extend(ground.map(|color| style::ground(color, look, self.picture.space)));
        (self.styles, self.palette, self.texels) = (styles, palette, texels.clone());
        self.warnings = failures.map(|(_, problem)| problem.clone()).collect();
        Ok(())
    }

    /// The styles at `poses`, whose clips and expressions may change some materials.
    pub fn styles_at(&self, assembly: &Assembly, poses: &[Pose]) -> Vec<Style> {
        let mut styles = self.styles.clone();
        for (material_instance, style) in assembly.materials.iter().zip(&mut styles) {
            if material_instance.is_animated {
                // Its files opened when the table was filled, so this cannot fail.
                let changed = self.style(
                    assembly,
                    material_instance,
                    material(assembly, poses, material_instance),
                    &mut self.maps(&self.texels),
                );
                *style = Style { material: style.material, caster: style.caster, ..changed.unwrap_or(*style) };
            }
        }
        styles
    }
}
