//! The key that stands for each property of the classic Unity shaders.

/// A property, its key, and the shaders that have it. Letter case tells some apart.
pub const ALL: [(&str, &str, &str); 19] = [
    ("_MainTex", "look.texture", "all"),
    ("_Color", "look.color", "Toon/Basic, Toon/Lit, the book's"),
    ("_ToonShade", "look.shade.cube", "Toon/Basic"),
    ("_Ramp", "look.shade.ramp", "Toon/Lit, the book's"),
    (
        "_Outline",
        "look.outline.width",
        "Toon/Basic Outline, Toon/Lit Outline, the book's",
    ),
    (
        "_OutlineColor",
        "look.outline.color",
        "Toon/Basic Outline, Toon/Lit Outline, the book's",
    ),
    ("_Specular", "look.specular.color", "the book's"),
    ("_SpecularScale", "look.specular.scale", "the book's"),
    ("_RampTex", "look.shade.ramp", "LX/cartoon2, URP"),
    ("_RampColor", "look.shade.tint", "LX/cartoon2"),
    ("_SpecularThreshold", "look.specular.threshold", "LX/cartoon2"),
    ("_OutLine", "look.outline.width", "LX/cartoon2"),
    ("_OutLineColor", "look.outline.color", "LX/cartoon2"),
    ("_lightwidth", "look.shade.width", "URP"),
    ("_lightStep", "look.shade.steps", "URP"),
    ("_AmbientColor", "look.shade.shadow", "URP"),
    ("_TintColor", "look.color", "URP, which declares it and never reads it"),
    (
        "_Intensity",
        "light.intensity",
        "URP, which declares it and never reads it",
    ),
    ("_Cutoff", "look.cutoff", "any that cuts out"),
];

/// What to tell someone who has typed `name` as a key, if it is such a property.
pub fn advice(name: &str) -> Option<String> {
    let (own, key, _) = ALL.iter().find(|(own, ..)| own.eq_ignore_ascii_case(name))?;
    Some(format!("{own} is a Unity shader's name for it. Here it is {key}"))
}
