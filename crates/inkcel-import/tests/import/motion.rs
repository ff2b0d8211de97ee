//! Clips, retargeting, constraints and spring bones.

use glam::{DVec3, Quat};
use inkcel_import::{ErrorKind, Importer};
use inkcel_scene::{
    Model,
    model::Motion,
    pose::{Player, Pose},
};
use rayon::prelude::*;
use serde_json::json;

use crate::support::{document::Document, person::*, *};

fn motion(document: &Document) -> Motion {
    Importer::default()
        .motion(&Folder::new().write("a.vrma", document.glb()))
        .map(|loaded| loaded.model)
        .unwrap()
}

fn retargeted(model: &Model, document: &Document, lines: &str) -> Player {
    Player::with_motion(model, &placement(lines), &motion(document)).unwrap()
}

fn matrix(model: &Model, pose: &Pose, name: &str) -> glam::DAffine3 {
    pose.world[model.nodes.iter().position(|node| node.name == name).unwrap()]
}

fn sliding(interpolation: &str, values: &[f32]) -> impl Fn(f64) -> f64 + use<> {
    let mut document = Document::triangle();
    document.animate(
        0,
        "translation",
        interpolation,
        &values.iter().flat_map(|&x| [x, 0.0, 0.0]).collect::<Vec<_>>(),
    );
    let model = load(document.glb(), "a.glb");
    let player = player(&model, "clip = 0");
    move |time| player.pose(&model, time).world[0].translation.x
}

#[test]
fn keys_step_blend_curve_and_loop() {
    assert_eq!([0.0, 1.9, 2.0].map(sliding("STEP", &[1.0, 5.0])), [1.0, 1.0, 5.0]);
    assert_eq!(
        [-1.0, 0.5, 2.0, 2.5, 41.0].map(sliding("LINEAR", &[1.0, 5.0])),
        [1.0, 2.0, 5.0, 2.0, 3.0]
    );
    // The spline through the ends of t^3, with its slopes there, is t^3.
    assert_eq!(
        [0.5, 1.0, 1.5].map(sliding("CUBICSPLINE", &[9.0, 0.0, 0.0, 12.0, 8.0, 9.0])),
        [0.125, 1.0, 3.375]
    );
}

#[test]
fn clips_bend_skins_and_blend_morphs() {
    let mut document = figure(1.0, Quat::IDENTITY, Quat::IDENTITY);
    document.turn(
        bone("leftUpperArm"),
        Quat::IDENTITY,
        -Quat::from_rotation_z(120f32.to_radians()),
    );
    document.animate(BODY, "weights", "LINEAR", &[0.0, 1.0, 0.0, 0.0]);
    let model = load(document.glb(), "a.glb");
    let pose = player(&model, "clip = 'Move'").pose(&model, 1.5);
    assert_eq!(pose.weights[BODY], [0.0, 0.25]);
    assert_near(
        pose.vertices(&model).nth(3 * bone("leftHand")).unwrap().1,
        [0.195, 2.0, 0.0],
        1e-6,
    );
}

#[test]
fn an_unknown_clip_lists_the_choices() {
    let model = load(vrma().glb(), "a.glb");
    let problem = |lines| Player::new(&model, &placement(lines)).unwrap_err().problem;
    assert_says(problem("clip = 'Mvoe'"), "The choices are: Move");
    assert_says(problem("clip = 1"), "use 0 to 0");
    assert_eq!(player(&model, "clip = '0'").duration(), 2.0);
}

#[test]
fn in_place_takes_out_travel_and_keeps_the_rest() {
    let model = load(vrma().glb(), "a.glb");
    let pose = player(&model, "clip = 0\nin_place = true\nposition = [5, 0, 0]").pose(&model, 2.0);
    assert_near(matrix(&model, &pose, "leftHand").translation, [5.2, 2.0, 0.0], 1e-6);
}

#[test]
fn a_vrm_animation_suits_any_size_version_and_bone_axes() {
    let odd = Quat::from_euler(glam::EulerRot::XYZ, 0.3, 1.1, -2.0);
    for (document, size) in [
        (vrm0(), 1.0),
        (vrm1(0.5, odd), 0.5),
        (figure(2.0, Quat::IDENTITY, odd), 2.0),
    ] {
        let model = load(document.glb(), "a.glb");
        let pose = retargeted(&model, &vrma(), "").pose(&model, 2.0);
        assert_near(
            matrix(&model, &pose, "leftHand").translation,
            DVec3::new(0.2, 2.0, 1.0) * size,
            1e-5,
        );
    }
}

#[test]
fn a_bone_that_the_model_lacks_passes_its_turn_on() {
    let mut avatar = vrm1(1.0, Quat::IDENTITY);
    let mut animation = vrma();
    avatar.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"]["neck"] = json!(null);
    animation.turn(bone("neck"), Quat::IDENTITY, Quat::from_rotation_y(90f32.to_radians()));
    let model = load(avatar.glb(), "a.vrm");
    assert_near(
        matrix(&model, &retargeted(&model, &animation, "").pose(&model, 2.0), "head").z_axis,
        DVec3::X,
        1e-6,
    );
}

#[test]
fn a_vrm_animation_moves_the_face_and_the_eyes() {
    let model = load(vrm1(1.0, Quat::IDENTITY).glb(), "a.vrm");
    let pose = retargeted(&model, &vrma(), "").pose(&model, 2.0);
    assert_eq!(pose.weights[BODY], [1.0, 0.0]);
    let (sin, cos) = 15f64.to_radians().sin_cos();
    assert_near(matrix(&model, &pose, "leftEye").z_axis, [sin, 0.0, cos], 1e-6);
}

#[test]
fn constraints_roll_copy_and_aim() {
    let sleeve = |constraint: serde_json::Value| {
        let mut document = vrm1(1.0, Quat::IDENTITY);
        document.json["nodes"][bone("sleeve")]["extensions"]["VRMC_node_constraint"]["constraint"] = constraint;
        document.turn(
            bone("leftHand"),
            Quat::IDENTITY,
            Quat::from_rotation_y(0.7) * Quat::from_rotation_x(1.0),
        );
        let model = load(document.glb(), "a.vrm");
        matrix(&model, &player(&model, "clip = 0").pose(&model, 2.0), "sleeve")
    };
    let hand = bone("leftHand");
    assert_near(
        sleeve(json!({ "roll": { "source": hand, "rollAxis": "X", "weight": 0.5 } })).y_axis,
        [0.0, 0.5f64.cos(), 0.5f64.sin()],
        1e-6,
    );
    assert_near(
        sleeve(json!({ "rotation": { "source": hand } })).x_axis,
        [0.7f64.cos(), 0.0, -0.7f64.sin()],
        1e-6,
    );
    assert_near(
        sleeve(json!({ "aim": { "source": hand, "aimAxis": "NegativeY" } })).y_axis,
        DVec3::NEG_X,
        1e-6,
    );
}

#[test]
fn hair_hangs_where_stiffness_and_gravity_balance_unless_it_is_in_the_way_of_something() {
    let hair = |document: &mut Document| {
        document.turn(bone("leftHand"), Quat::IDENTITY, Quat::IDENTITY);
        let model = load(document.glb(), "a.vrm");
        matrix(&model, &player(&model, "clip = 0").pose(&model, 5.0), "hairEnd").translation
    };
    let balanced = DVec3::new(0.0, 1.7, -0.1) + DVec3::new(0.0, -1.0, -1.0).normalize() * 0.3;
    assert_near(hair(&mut vrm1(1.0, Quat::IDENTITY)), balanced, 1e-5);
    let mut blocked = vrm1(1.0, Quat::IDENTITY);
    blocked.json["extensions"]["VRMC_springBone"]["colliders"][0]["shape"] =
        json!({ "sphere": { "offset": [0, 0.45, -0.35], "radius": 0.15 } });
    assert!((hair(&mut blocked).distance(DVec3::new(0.0, 1.45, -0.35)) - 0.15).abs() < 1e-3);
}

#[test]
fn frames_have_the_same_bits_in_any_order() {
    let model = load(vrm1(1.0, Quat::IDENTITY).glb(), "a.vrm");
    let fresh = || retargeted(&model, &vrma(), "");
    let time = |frame: usize| frame as f64 / 24.0;
    let player = fresh();
    let whole: Vec<Pose> = (0..300).map(|frame| player.pose(&model, time(frame))).collect();
    assert_ne!(
        matrix(&model, &whole[0], "hair").matrix3,
        matrix(&model, &whole[50], "hair").matrix3
    );
    let mut frames: Vec<usize> = (0..300).collect();
    fastrand::Rng::with_seed(5).shuffle(&mut frames);
    let shared = fresh();
    frames
        .par_iter()
        .for_each(|&frame| assert_eq!(shared.pose(&model, time(frame)), whole[frame]));
    assert_eq!(fresh().pose(&model, time(201)), whole[201]);
}

#[test]
fn a_clip_from_a_copy_of_the_rig_in_other_units_is_matched_by_name() {
    let odd = Quat::from_rotation_y(1.0);
    let mut source = figure(100.0, Quat::IDENTITY, odd);
    source.push(
        "nodes",
        json!({ "name": "Armature", "children": [0], "scale": [0.01, 0.01, 0.01] }),
    );
    source.animate(
        bone("hips"),
        "translation",
        "LINEAR",
        &[0.0, 100.0, 0.0, 0.0, 100.0, 50.0],
    );
    source.turn(
        bone("hair"),
        Quat::IDENTITY,
        odd.inverse() * Quat::from_rotation_x(90f32.to_radians()) * odd,
    );
    source.json["nodes"][bone("hair")]["name"] = json!("rig:Hair");
    let model = load(figure(1.0, Quat::IDENTITY, odd).glb(), "a.glb");
    assert_near(
        matrix(&model, &retargeted(&model, &source, "").pose(&model, 2.0), "hairEnd").translation,
        [0.0, 2.0, 0.4],
        1e-5,
    );
}

#[test]
fn a_motion_that_moves_nothing_is_refused() {
    let model = load(Document::triangle().glb(), "a.glb");
    assert_says(
        Player::with_motion(&model, &placement(""), &motion(&vrma()))
            .unwrap_err()
            .problem,
        "moves nothing",
    );
    let still = Folder::new();
    assert_eq!(
        Importer::default()
            .motion(&still.write("a.glb", vrm0().glb()))
            .map(|loaded| loaded.model)
            .unwrap_err()
            .kind(),
        ErrorKind::Empty
    );
}
