//! Unity materials.

use inkcel_import::{Error, Importer, UnityMaterial};
use inkcel_scene::{
    Color, ColorSpace, Length, Look, Map, Ramp,
    look::SpecularKind,
    model::{Filter, Sampler, Wrap},
    presets,
};

use crate::support::*;

pub const LIT_OUTLINE: &str = "054a31a99d11e49d110086ba44295342";
const STOCK_RAMP: &str = "4a056241e2722dc46a7262a8e7073fd9";

/// A grey material in one of the three layouts, after another object. Each texture is given by its GUID.
pub fn material(shader: &str, layout: usize, floats: &[(&str, &str)], textures: &[(&str, &str)]) -> String {
    let entry = |name: &str, value: &str| match layout {
        0 => format!("      data:\n        first:\n          name: {name}\n        second: {value}\n"),
        1 => format!("    - first:\n        name: {name}\n      second: {value}\n"),
        _ => format!("    - {name}: {value}\n"),
    };
    let texture = |guid: &str| {
        format!("{{m_Texture: {{fileID: 2800000, guid: {guid}}}, m_Scale: {{x: 2, y: 3}}, m_Offset: {{x: 0, y: .5}}}}")
    };
    let textures: String = textures
        .iter()
        .map(|(name, guid)| entry(name, &texture(guid)))
        .collect();
    let floats: String = floats.iter().map(|(name, value)| entry(name, value)).collect();
    let colors = ["_Color", "_ShadeColor"]
        .map(|name| entry(name, "{r: .5, g: .5, b: .5, a: 1}"))
        .concat();
    format!(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &1\nMonoBehaviour:\n  version: 7\n--- !u!21 &2100000\n\
         Material:\n  m_Shader: {{fileID: 4800000, guid: {shader},\n    type: 3}}\n  m_SavedProperties:\n    \
         m_TexEnvs:\n{textures}    m_Floats:\n{floats}    m_Colors:\n{colors}"
    )
}

fn read(folder: &Folder, text: impl AsRef<[u8]>) -> Result<UnityMaterial, Error> {
    Importer::default().unity_material(&folder.write("Assets/Art/Paint/a.mat", text))
}

#[test]
fn all_three_layouts_give_one_look() {
    for layout in 0..3 {
        let text = material(
            LIT_OUTLINE,
            layout,
            &[("_Shininess", "1"), ("_Outline", ".007")],
            &[("_ToonShade", "gone"), ("_Ramp", STOCK_RAMP)],
        );
        let UnityMaterial { look, warnings, .. } = read(&Folder::new(), text.replace('\n', "\r\n")).unwrap();
        let stand_in = presets::find("classic-lit").unwrap().look().shade.clone();
        assert_eq!(
            (look.preset.as_deref(), look.color()),
            (Some("none"), Color([0.5, 0.5, 0.5, 1.0]))
        );
        assert_eq!(
            (look.outline.unwrap().width, look.shade, warnings),
            (Some(Length::Bare(0.007)), stand_in, vec![])
        );
    }
}

#[test]
fn textures_and_settings_come_from_the_project() {
    let folder = Folder::new();
    let ramp = folder.write("Assets/Other/ramp.png", red_png());
    folder.write(
        "Assets/Other/ramp.png.meta",
        "guid: abc\nTextureImporter:\n  textureSettings:\n    filterMode: 0\n    wrapU: 1\n",
    );
    folder.write(
        "ProjectSettings/ProjectSettings.asset",
        "PlayerSettings:\n  m_ActiveColorSpace: 1\n",
    );
    let loaded = read(
        &folder,
        material(
            "copy",
            2,
            &[("_SpecularScale", "0.02")],
            &[("_Ramp", "abc"), ("_MainTex", "gone")],
        ),
    )
    .unwrap();
    assert_says(loaded.warnings.concat(), "texture _MainTex: no asset has the GUID gone");
    assert!(loaded.sources.contains(&ramp));
    let look: Look = toml::from_str(&toml::to_string(&loaded.look).unwrap()).unwrap();
    assert_eq!(
        (look.specular.clone().unwrap().kind, look.color_space),
        (Some(SpecularKind::Blinn), Some(ColorSpace::Linear))
    );
    assert_eq!((look.tiling(), look.offset()), ([2.0, 3.0], [0.0, -2.5]));
    let sampler = Sampler {
        wrap: [Wrap::Clamp; 2],
        filter: Filter::Nearest,
        mipmaps: true,
    };
    assert_eq!(look.shade.unwrap().ramp, Some(Ramp::Picture(Map::File(ramp, sampler))));
}

#[test]
fn both_versions_of_mtoon_are_known_by_their_properties() {
    let versions = [
        [("_ShadeShift", "0"), ("_ShadeToony", "0.5")],
        [("_ShadingShiftFactor", "-0.25"), ("_ShadingToonyFactor", "0.75")],
    ];
    for floats in versions {
        let tone = read(&Folder::new(), material("copy", 2, &floats, &[]))
            .unwrap()
            .look
            .shade
            .unwrap()
            .tone1
            .unwrap();
        assert_eq!((tone.at, tone.softness), (Some(0.625), Some(0.25)));
    }
}

#[test]
fn an_unknown_shader_is_named_whatever_properties_linger() {
    let folder = Folder::new();
    folder.write(
        "Assets/water.shader",
        "Shader \"Custom/Water\" { Properties { _Color (\"\", Color) } }",
    );
    folder.write("Assets/water.shader.meta", "guid: def\n");
    assert_says(
        read(&folder, material("def", 2, &[], &[("_Ramp", STOCK_RAMP)])).unwrap_err(),
        "\"Custom/Water\"",
    );
    assert_says(read(&folder, [0, 0, 0, 9, 1]).unwrap_err(), "Force Text");
}

#[test]
fn a_material_takes_nothing_from_a_presets_taste() {
    let look = |floats: &[(&str, &str)]| read(&Folder::new(), material("copy", 2, floats, &[])).unwrap().look;
    let first = look(&[("_RampTex", "0"), ("_RampColor", "0")]);
    assert_eq!(
        (first.specular.clone().unwrap().color(), first.ambient()),
        (Color::WHITE, 0.0)
    );
    let stepped = look(&[("_lightwidth", "4"), ("_lightStep", "4")]);
    assert_eq!(
        (stepped.color(), stepped.bare(), stepped.ambient(), stepped.smooth()),
        (Color::WHITE, Color::WHITE, 0.0, false)
    );
}

#[test]
fn a_variant_inherits_what_it_does_not_change() {
    let folder = Folder::new();
    let variant = |floats: &[(&str, &str)]| {
        material(LIT_OUTLINE, 2, floats, &[])
            .replace("  m_SavedProperties", "  m_Parent: {guid: base}\n  m_SavedProperties")
    };
    assert_says(
        read(&folder, variant(&[])).unwrap_err(),
        "no material has its parent's GUID base",
    );
    folder.write("Assets/Base.mat", material(LIT_OUTLINE, 1, &[("_Outline", ".02")], &[]));
    folder.write("Assets/Base.mat.meta", "guid: base\n");
    let width = |floats| read(&folder, variant(floats)).unwrap().look.outline.unwrap().width();
    assert_eq!(
        [width(&[]), width(&[("_Outline", ".01")])],
        [0.02, 0.01].map(Length::Bare)
    );
    folder.write("Assets/Base.mat", variant(&[]));
    assert_says(read(&folder, variant(&[])).unwrap_err(), "is its own");
}

#[test]
fn the_shaders_of_games_give_their_tones_and_outlines() {
    let look_of = |text: String| read(&Folder::new(), text).unwrap().look;
    let floats = [
        ("_BaseColor_Step", "0.6"),
        ("_BaseShade_Feather", "0.2"),
        ("_Outline_Width", "2"),
    ];
    let toon = look_of(material("7417ce4115feeee44b97f33cc3c997c8", 2, &floats, &[]));
    let tone = toon.shade.unwrap().tone1.unwrap();
    assert!((tone.at.unwrap() - 0.5).abs() < 1e-6 && tone.multiply == Some(false));
    assert_eq!(toon.outline.unwrap().width, Some(Length::World(0.002)));

    let floats = [
        ("_UseShadow", "1"),
        ("_ShadowBorder", "0.25"),
        ("_UseOutline", "1"),
        ("_OutlineWidth", "0.5"),
    ];
    let lil = look_of(material("copy", 2, &floats, &[]));
    assert_eq!(lil.shade.unwrap().tone1.unwrap().at, Some(0.25));
    assert_eq!(
        (lil.outline.unwrap().width, lil.color),
        (Some(Length::World(0.005)), Some(Color([0.5, 0.5, 0.5, 1.0])))
    );

    let built_in = material(
        "0000000000000000f000000000000000",
        2,
        &[("_Mode", "1"), ("_Cutoff", "0.25")],
        &[],
    );
    let standard = look_of(built_in.replace("4800000", "46"));
    assert_eq!(
        (standard.cutoff, standard.preset, standard.shade),
        (Some(0.25), None, None)
    );
    let universal = look_of(material(
        "933532a4fcc9baf4fa0491de14d08ed7",
        2,
        &[("_Surface", "1")],
        &[],
    ));
    assert_eq!(universal.alpha, Some(inkcel_scene::look::AlphaMode::Blend));
}

#[test]
fn a_model_wears_the_materials_that_its_meta_file_names() {
    let folder = Folder::new();
    folder.write("Assets/Textures/paint.png", red_png());
    folder.write("Assets/Textures/paint.png.meta", "guid: abc\n");
    folder.write(
        "Assets/Materials/any name.mat",
        material(LIT_OUTLINE, 2, &[], &[("_MainTex", "abc")]),
    );
    folder.write("Assets/Materials/any name.mat.meta", "guid: def\n");
    folder.write("Assets/Models/a.mtl", "newmtl eye\nnewmtl skin\n");
    let triangle = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl eye\nf 1/1 2/1 3/1\nusemtl skin\nf 3 2 1\n";
    let model = folder.write("Assets/Models/a.obj", triangle);
    let entry = |name: &str, guid: &str| {
        format!(
            "  - first:\n      type: UnityEngine:Material\n      name: {name}\n    second: {{guid: {guid}, type: 2}}\n"
        )
    };
    let entries = entry("eye", "def") + &entry("skin", "gone");
    folder.write(
        "Assets/Models/a.obj.meta",
        format!("guid: 1\nModelImporter:\n  externalObjects:\n{entries}  materials: 1\n"),
    );
    let loaded = Importer::default().model(&model).unwrap();
    let [eye, skin] = ["eye", "skin"].map(|name| loaded.model.materials.iter().find(|it| it.name == name).unwrap());
    assert_eq!(first_texel(&eye.texture), [255, 0, 0, 255]);
    assert!(eye.authored.as_ref().unwrap().outline.is_some() && skin.authored.is_none());
    assert_says(loaded.warnings.concat(), "no asset has the GUID gone");
}
