//! Keys that are set to no effect, or to an effect that is unlikely to be meant.

use serde::Serialize;

use crate::{Length, Look, Scene, look::OutlineKind, presets, table::word};

/// Advice on those of `keys` that kinds other than `kind` read. They are set in `table`, whose kind is its `selector`.
fn idle(table: &str, selector: &str, kind: impl Serialize, keys: Vec<(&str, Vec<String>)>) -> Vec<String> {
    let kind = word(kind);
    let advise = |(key, kinds): (&str, Vec<String>)| {
        format!(
            "{table}.{key} has no effect while its {selector} is {kind:?}: set {table}.{selector} = {:?}",
            kinds[0]
        )
    };
    keys.into_iter()
        .filter(|(_, kinds)| !kinds.contains(&kind))
        .map(advise)
        .collect()
}

/// Advice on `own`, which is a layer of `whole`, with keys from within the look. A table that names its kind may keep
/// the keys of another, to switch back to.
fn on_look(own: &Look, whole: &Look) -> Vec<String> {
    let mut advice = Vec::new();
    macro_rules! on_stages {
        ($($stage:ident)*) => {$(
            if let Some((own, whole)) = own.$stage.as_ref().filter(|it| it.kind.is_none()).zip(whole.$stage.as_ref()) {
                advice.extend(idle(stringify!($stage), "kind", whole.kind(), own.keys_of_kinds()));
            }
        )*};
    }
    on_stages!(shade specular rim outline lines);
    if let Some(outline) = whole.outline.as_ref().filter(|it| it.kind() == OutlineKind::Clip)
        && let Length::Bare(width @ 0.2..) = outline.width()
    {
        advice.push(format!("outline.width = {width} is in the clip shader's own unit, where 0.005 is usual: for pixels write \"{width}px\""));
    }
    advice
}

impl Scene {
    /// What a user should hear about keys that are valid, but will not do what they seem to.
    pub fn advice(&self) -> Vec<String> {
        let layers = Vec::from_iter(&self.look);
        let on_scene = self
            .look
            .iter()
            .flat_map(|look| on_look(look, &presets::layered(&layers, None)));
        let mut advice: Vec<String> = on_scene.map(|advice| format!("look.{advice}")).collect();
        for fog in self.fog.iter().filter(|fog| fog.mode.is_none()) {
            advice.extend(idle("fog", "mode", fog.mode(), fog.keys_of_kinds()));
        }
        for (index, light) in self
            .light
            .iter()
            .flatten()
            .enumerate()
            .filter(|(_, light)| light.kind.is_none())
        {
            advice.extend(idle(
                &format!("light.{index}"),
                "kind",
                light.clone().resolved().kind,
                light.keys_of_kinds(),
            ));
        }
        let by_model = self
            .model
            .iter()
            .flatten()
            .filter_map(|placement| placement.look.as_ref());
        let by_material = by_model
            .clone()
            .chain(&self.look)
            .flat_map(|look| look.materials.iter().flat_map(|all| all.values()));
        if by_model.chain(by_material).any(|it| {
            it.background.is_some() || it.pixels.is_some() || it.palette.is_some() || it.color_space.is_some()
        }) {
            advice.push(
                "background, color_space, pixels and palette belong to the whole picture: set them in [look] itself"
                    .into(),
            );
        }
        advice
    }
}
