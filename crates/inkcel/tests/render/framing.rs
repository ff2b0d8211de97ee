//! What a fitted camera is fitted to, and what is said when it shows nothing.

use glam::{Vec3, vec3};
use inkcel::{
    Color, Model, Stage,
    scene::model::{Channel, Clip, Curve, Interpolation, Primitive, Target},
};

use crate::{shapes::*, support::*};

fn figure() -> Primitive {
    ball(Vec3::Y, 1.0, 32)
}

fn fitted(model: &Model, settings: &str) -> Stage {
    stage(model, scene("image.size = [64, 64]", settings)).unwrap()
}

fn inside_out(mut shell: Primitive) -> Primitive {
    shell.triangles.iter_mut().for_each(|corners| corners.reverse());
    shell.normals.iter_mut().for_each(|normal| *normal = -*normal);
    shell
}

#[test]
fn a_scrap_a_floor_or_a_sky_does_not_decide_the_framing() {
    let alone = fitted(&white([figure()]), "").shot();
    let floor = quad(Vec3::ZERO, Vec3::X * 200.0, Vec3::NEG_Z * 200.0);
    for extra in [
        card(vec3(900.0, 40.0, 0.0), 0.01),
        floor,
        inside_out(ball(Vec3::ZERO, 50.0, 16)),
    ] {
        for model in [white([figure(), extra.clone()]), white([joined([figure(), extra])])] {
            let stage = fitted(&model, "");
            assert_near(stage.shot().distance, alone.distance, 0.02 * alone.distance);
            assert!(stage.warnings().concat().contains("camera.fit_all"));
            assert!(fitted(&model, "camera.fit_all=true").shot().distance > 20.0 * alone.distance);
        }
    }
}

#[test]
fn what_belongs_to_the_picture_stays_in_it() {
    let twin = ball(vec3(40.0, 1.0, 0.0), 1.0, 32);
    let core = ball(Vec3::Y, 0.05, 32);
    let sticker = [card(Vec3::ZERO, 1.0), card(Vec3::Z * 0.001, 0.05)];
    for model in [white([figure(), twin]), white([figure(), core]), white(sticker)] {
        assert_eq!(fitted(&model, "").warnings(), [""; 0]);
    }
}

#[test]
fn the_ground_leaves_the_framing_alone() {
    let model = white([figure()]);
    assert_eq!(fitted(&model, "ground.show=true").shot(), fitted(&model, "").shot());
}

#[test]
fn what_a_clip_dips_through_the_floor_does_not_lower_it() {
    let mut model = white([figure(), card(vec3(0.0, 1.0, 2.0), 0.1)]);
    let curve = Curve {
        interpolation: Interpolation::Linear,
        times: vec![0.0, 1.0],
        values: vec![0.0, 0.0, 0.0, 0.0, -1.4, 0.0],
    };
    model.clips.push(Clip {
        name: "dip".into(),
        channels: vec![Channel {
            target: Target::Translation(1),
            curve,
        }],
    });
    let picture = |settings: &str| {
        let mut loader = inkcel::Loader::default();
        loader.insert("model", model.clone());
        let scene = scene(
            "image.size = [96, 96]\nmodel = [{ path = 'model', clip = 0 }]",
            settings,
        );
        CPU.render(&loader.stage_over(&scene, &[0.0, 0.99]).unwrap(), Default::default())
            .unwrap()
    };
    assert_agree("floor", &picture("ground.height=-0.0002"), &picture("ground.show=true"));
}

#[test]
fn a_picture_of_nothing_says_why() {
    let placed = "camera.position=0,1,10 camera.target";
    for (settings, reason) in [
        ("model.hide=node0".into(), "hidden"),
        ("look.color=transparent".into(), "transparent"),
        (format!("{placed}=0,1,20"), "behind the camera"),
        (format!("{placed}=9,1,0"), "looks past"),
        (format!("{placed}=0,1,0 camera.far=2"), "camera.far"),
        ("camera.zoom=0.001".into(), "smaller than a pixel"),
    ] {
        let settings: String = settings;
        let said = fitted(&painted(Color::WHITE, [figure()]), &settings)
            .warnings()
            .concat();
        assert!(
            said.starts_with("nothing shows") && said.contains(reason),
            "{settings}: {said}"
        );
    }
}
