//! VRM: MToon, expressions, the stance and framing.

use glam::{Quat, Vec2};
use inkcel_import::{Options, describe, load_model_bytes};
use inkcel_scene::{
    Color, ColorSpace, Length,
    model::Alpha,
    pose::{BodyPart, Player},
};

use crate::support::{person::*, *};

#[test]
fn mtoon_1_becomes_a_look() {
    let model = load(vrm1(1.0, Quat::IDENTITY).glb(), "a.vrm");
    let look = model.materials[0].authored.clone().unwrap();
    assert_eq!(
        (look.queue(), look.depth_write(), look.ambient_evenness()),
        (-18.0, true, 0.9)
    );
    let shade = look.shade.unwrap();
    let flow = look.flow.unwrap();
    assert_eq!(shade.bias(), [0.0, 0.25]);
    let tone = shade.tone1.unwrap();
    assert_near(
        [tone.at.unwrap(), tone.softness(), tone.color.unwrap().0[0].into()],
        [0.6, 0.25, 0.5],
        1e-6,
    );
    assert_near(
        [flow.scroll()[0], flow.scroll()[1], flow.spin()],
        [0.0, 0.25, 180.0],
        1e-9,
    );
    assert_eq!(look.outline.unwrap().width(), Length::Percent(0.5));
    assert!(look.matcap.unwrap().texture.is_some());
}

#[test]
fn vrm_0_is_turned_round_and_its_mtoon_upgraded() {
    let model = load(vrm0().glb(), "a.vrm");
    assert_near(
        model.rest_matrices()[model.humanoid["leftEye"]].translation,
        [0.03, 1.7, 0.1],
        1e-6,
    );
    let material = &model.materials[0];
    assert_eq!(
        (material.color, material.alpha, material.double_sided),
        (Some(Color([0.5, 0.5, 0.5, 1.0])), Alpha::Blend, true)
    );
    assert_eq!(
        material.texture.as_ref().unwrap().transform.translation,
        Vec2::new(0.0, -1.0)
    );
    let look = material.authored.clone().unwrap();
    assert_eq!(look.queue(), -1.0);
    // The terminator runs from N.L = 0 to 0.5, which is h = 0.5 to 0.75.
    let tone = look.shade.unwrap().tone1.unwrap();
    assert_eq!((tone.at, tone.softness()), (Some(0.625), 0.25));
    assert_eq!(look.outline.unwrap().width(), Length::World(0.005));
    assert_eq!(
        player(&model, "expressions.happy = 1")
            .pose(&model, 0.0)
            .weights
            .concat(),
        [0.5, 0.0]
    );
}

#[test]
fn expressions_override_snap_and_give_way_to_morph_names() {
    let model = load(vrm1(1.0, Quat::IDENTITY).glb(), "a.vrm");
    let weights = |table: &str| {
        player(&model, &format!("expressions = {{ {table} }}"))
            .pose(&model, 0.0)
            .weights
            .concat()
    };
    assert_eq!(weights("Happy = 0.25, blink = 1"), [0.25, 0.75]);
    assert_eq!([weights("wink = 0.5"), weights("wink = 0.6")], [[0.0, 0.0], [0.0, 1.0]]);
    assert_eq!(weights("smile = 0.3"), [0.3, 0.0]);
    let fault = Player::new(&model, &placement("expressions.hapy = 1")).unwrap_err();
    assert_eq!(fault.key, ["expressions", "hapy"]);
    assert_says(fault.problem, "Did you mean \"happy\"?");
}

#[test]
fn expressions_change_materials() {
    let model = load(vrm1(1.0, Quat::IDENTITY).glb(), "a.vrm");
    let material = player(&model, "expressions.blush = 0.5")
        .pose(&model, 0.0)
        .material(&model, 0);
    assert_near(material.color.unwrap().rgb(ColorSpace::Linear), [1.0, 0.5, 0.5], 1e-6);
    assert_eq!(
        material.texture.as_ref().unwrap().transform.translation,
        Vec2::new(0.25, 0.0)
    );
}

#[test]
fn arms_hang_unless_the_rest_pose_is_asked_for() {
    let odd = Quat::from_rotation_x(1.0);
    for document in [vrm0(), vrm1(1.0, odd), figure(1.0, Quat::IDENTITY, odd)] {
        let model = load(document.glb(), "a.glb");
        let hand = |lines| player(&model, lines).pose(&model, 0.0).world[model.humanoid["leftHand"]].translation;
        assert_near(hand("pose = 'rest'"), [0.8, 1.4, 0.0], 1e-6);
        assert_near(hand(""), [0.36, 0.83, 0.06], 0.01);
    }
}

#[test]
fn body_parts_are_framed_where_they_are_placed() {
    let model = load(vrm0().glb(), "a.vrm");
    let pose = player(&model, "position = [0, 10, 0]\npose = 'rest'").pose(&model, 0.0);
    let [head, bust, full] = [BodyPart::Head, BodyPart::Bust, BodyPart::Full].map(|part| {
        pose.body_points(&model, part)
            .map(inkcel_scene::framing::Bounds::from_iter)
            .unwrap()
    });
    assert_near([head.min.y, bust.min.y, full.min.y], [11.6, 11.4, 10.9], 1e-6);
    assert_near([head.max.x, bust.max.x, full.max.x], [0.03, 0.2, 0.8], 1e-6);
}

#[test]
fn the_summary_has_the_licence_and_cannot_steer_a_terminal() {
    let mut document = vrm1(1.0, Quat::IDENTITY);
    document.json["materials"][0]["name"] = "\u{1b}[2J\u{202e}".into();
    let info = describe(&load_model_bytes(&document.glb(), "a.vrm", &Options::default()).unwrap());
    let json = serde_json::to_value(&info).unwrap();
    assert_eq!(
        (&json["credits"]["author"], &json["triangles"]),
        (&"A, B".into(), &15.into())
    );
    assert_eq!(info.expressions, ["happy", "blink", "blush", "wink"]);
    assert_says(&info, "https://vrm.dev/licenses/1.0/");
    assert_says(&info, r"\u{1b}[2J\u{202e}");
}
