//! Keys that are set to no effect, or to an effect that is unlikely to be meant.

use crate::{
    Length, Look, Scene,
    look::{LinesKind, OutlineKind, RimKind, ShadeKind, SpecularKind},
    presets,
};

/// Advice on the keys of `stage` that are set but serve kinds other than the one in force. Each of `keys` is a name,
/// whether it is set, and the kinds that read it.
fn idle<K: PartialEq + serde::Serialize>(stage: &str, kind: K, keys: &[(&str, bool, &[K])]) -> Vec<String> {
    let word = |kind: &K| toml::Value::try_from(kind).map(|word| word.to_string()).unwrap_or_default();
    let unread = keys.iter().filter(|(_, is_set, kinds)| *is_set && !kinds.contains(&kind));
    let advise = |(key, _, kinds): &(&str, bool, &[K])| {
        format!("{stage}.{key} has no effect while its kind is {}: set {stage}.kind = {}", word(&kind), word(&kinds[0]))
    };
    unread.map(advise).collect()
}

/// Advice on `own`, which is a layer of `whole`, with keys from within the look.
fn on_look(own: &Look, whole: &Look) -> Vec<String> {
    let mut advice = Vec::new();
    if let Some((it, whole)) = own.shade.as_ref().zip(whole.shade.as_ref()) {
        let keys: [(&str, bool, &[ShadeKind]); 11] = [
            ("tone1", it.tone1.is_some(), &[ShadeKind::Cel]),
            ("tone2", it.tone2.is_some(), &[ShadeKind::Cel]),
            ("ramp", it.ramp.is_some(), &[ShadeKind::Ramp]),
            ("tint", it.tint.is_some(), &[ShadeKind::Ramp]),
            ("gain", it.gain.is_some(), &[ShadeKind::Ramp]),
            ("thresholds", it.thresholds.is_some(), &[ShadeKind::Bands]),
            ("levels", it.levels.is_some(), &[ShadeKind::Bands]),
            ("width", it.width.is_some(), &[ShadeKind::Steps]),
            ("steps", it.steps.is_some(), &[ShadeKind::Steps]),
            ("shadow", it.shadow.is_some(), &[ShadeKind::TwoTone]),
            ("cube", it.cube.is_some(), &[ShadeKind::Cube]),
        ];
        advice.extend(idle("shade", whole.kind(), if it.kind.is_some() { &[] } else { &keys }));
    }
    if let Some((it, whole)) = own.specular.as_ref().filter(|it| it.kind.is_none()).zip(whole.specular.as_ref()) {
        let keys: [(&str, bool, &[SpecularKind]); 3] = [
            ("power", it.power.is_some(), &[SpecularKind::Phong, SpecularKind::Ramp]),
            ("threshold", it.threshold.is_some(), &[SpecularKind::Phong]),
            ("ramp", it.ramp.is_some(), &[SpecularKind::Ramp]),
        ];
        advice.extend(idle("specular", whole.kind(), &keys));
    }
    if let Some((it, whole)) = own.rim.as_ref().filter(|it| it.kind.is_none()).zip(whole.rim.as_ref()) {
        advice.extend(idle(
            "rim",
            whole.kind(),
            &[("power", it.power.is_some(), &[RimKind::Fresnel]), ("lift", it.lift.is_some(), &[RimKind::Fresnel])],
        ));
    }
    if let Some((it, whole)) = own.lines.as_ref().filter(|it| it.kind.is_none()).zip(whole.lines.as_ref()) {
        advice.extend(idle(
            "lines",
            whole.kind(),
            &[
                ("threshold", it.threshold.is_some(), &[LinesKind::Sobel]),
                ("width", it.width.is_some(), &[LinesKind::Ink]),
            ],
        ));
    }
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
        let on_scene = self.look.iter().flat_map(|look| on_look(look, &presets::resolve(&layers, None)));
        let mut advice: Vec<String> = on_scene.map(|advice| format!("look.{advice}")).collect();
        let by_model = self.model.iter().flatten().filter_map(|placement| placement.look.as_ref());
        let by_material =
            by_model.clone().chain(&self.look).flat_map(|look| look.materials.iter().flat_map(|all| all.values()));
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
