//! The styles of a scene, and the texels that they read.

use std::{borrow::Cow, sync::Arc};

use inkcel_scene::{Fault, SceneAt, pose::Pose};
use inkcel_shading::layout::{Palette, Style};

use crate::{
    Files, Texels,
    assembly::Assembly,
    style::{self, Maps, PictureSettings},
};

/// A shadow texel has a byte for the material that cast it.
const MOST_CASTERS: u32 = 255;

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

/// What styles are made from.
#[derive(Clone, Copy)]
pub(crate) struct StyleSources<'a> {
    pub scene: &'a SceneAt,
    pub assembly: &'a Assembly,
    pub poses: &'a [Pose],
}

impl StyleSources<'_> {
    /// The style of material instance `index`, as the clips and expressions in force leave its material.
    fn style(&self, index: usize, picture: PictureSettings, maps: &mut Maps) -> Result<Style, Fault> {
        let used = &self.assembly.materials[index];
        let instance = &self.assembly.instances[used.instance];
        let material = self.poses[used.instance].material(&instance.model, used.material);
        let look = match &material {
            Cow::Borrowed(_) => Cow::Borrowed(&used.look),
            Cow::Owned(changed) => Cow::Owned(self.scene.look_for(&instance.placement, changed)),
        };
        Ok(Style {
            material: index as u32,
            ..style::make(&look, &material, used, picture, maps)?
        })
    }

    fn styles(&self, picture: PictureSettings, maps: &mut Maps) -> Result<Vec<Style>, Fault> {
        let mut casters = (1..=MOST_CASTERS).cycle();
        let style = |index: usize| {
            let spared = self.assembly.materials[index]
                .look
                .shadow
                .as_ref()
                .is_some_and(|shadow| !shadow.self_shadow);
            let caster = spared.then(|| casters.next()).flatten().unwrap_or(0);
            Ok(Style {
                caster,
                ..self.style(index, picture, maps)?
            })
        };
        (0..self.assembly.materials.len()).map(style).collect()
    }

    fn palette(&self, maps: &mut Maps) -> Option<Palette> {
        let palette = self.scene.look.palette.as_ref().filter(|palette| palette.count > 0)?;
        let colors = palette.colors.as_ref()?;
        Some(Palette {
            first: maps.colors(colors.clone()),
            count: colors.len() as u32,
            dither: palette.dither as f32,
        })
    }
}

impl StyleTable {
    /// `texels` is kept if it holds all that is needed.
    pub fn new(
        sources: StyleSources,
        picture: PictureSettings,
        files: Arc<dyn Files>,
        texels: &mut Arc<Texels>,
    ) -> Result<Self, Fault> {
        let make = |texels: &Texels| -> Result<_, Fault> {
            let mut maps = Maps::new(&*files, texels, picture.space);
            let palette = sources.palette(&mut maps).unwrap_or_default();
            Ok((sources.styles(picture, &mut maps)?, palette, maps.wanted, maps.required))
        };
        let (mut styles, mut palette, wanted, required) = make(texels)?;
        if !texels.serves(&wanted) {
            Arc::make_mut(texels).fill(wanted.clone());
            (styles, palette, ..) = make(texels)?;
        }
        let failures = texels.failures.iter().filter(|(source, _)| wanted.contains(source));
        if let Some((_, problem)) = failures.clone().find(|(source, _)| required.contains(source)) {
            return Err(Fault::new(problem));
        }
        let ground = sources.scene.ground.as_ref();
        styles.extend(ground.map(|ground| style::ground(ground.color, &sources.scene.look, picture.space)));
        let warnings = failures.map(|(_, problem)| problem.clone()).collect();
        Ok(Self {
            picture,
            files,
            styles,
            palette,
            texels: texels.clone(),
            warnings,
        })
    }

    /// The styles at the poses of `sources`, whose clips and expressions may change some materials.
    pub fn styles_at(&self, sources: StyleSources) -> Vec<Style> {
        let mut styles = self.styles.clone();
        for (index, _) in sources
            .assembly
            .materials
            .iter()
            .enumerate()
            .filter(|(_, used)| used.is_animated)
        {
            let mut maps = Maps::new(&*self.files, &self.texels, self.picture.space);
            // Its files opened when the table was made, so this cannot fail.
            if let Ok(changed) = sources.style(index, self.picture, &mut maps) {
                styles[index] = Style {
                    caster: styles[index].caster,
                    ..changed
                };
            }
        }
        styles
    }
}
