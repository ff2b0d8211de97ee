//! The tables of a scene file, apart from the look.

use std::path::PathBuf;

use glam::{DAffine3, DQuat, DVec3};
use indexmap::IndexMap;

use crate::{Color, Fault, Look, pose::ClipName};

/// The most pixels along a side of a picture.
pub const MAX_SIDE: u32 = 16384;
/// The most lights in a scene.
pub const MAX_LIGHTS: usize = 64;

table! {
    /// Everything that decides a picture.
    Scene checked by check_lights {
        /// The models. With none, the built-in demo is drawn.
        model: Vec<Placement>;
        /// The picture.
        image: ImageSettings = ImageSettings::default();
        /// The camera. What is left out is fitted to the models.
        camera: Camera = Camera::default();
        /// The lights. With none, a model's own are used, or else a key light that follows the camera.
        light: Vec<Light>;
        /// Light from all around. A scene that lists no light gets a soft one by default.
        ambient: Ambient;
        /// Fog, on surfaces and outlines.
        fog: Fog;
        /// A floor that shows nothing but the shadow that falls on it.
        ground: Ground;
        /// How surfaces are drawn.
        look: Look;
    }
}

fn check_lights(scene: &Scene) -> Result<(), Fault> {
    match scene.light.as_ref().map(Vec::len) {
        Some(count) if count > MAX_LIGHTS => {
            Err(Fault::new(format!("{count} lights are too many: the limit is {MAX_LIGHTS}")).under("light"))
        }
        _ => Ok(()),
    }
}

table! {
    /// A model, and its place in the scene.
    Placement checked by check_scale {
        /// Its file. Without one it is the built-in demo.
        path: PathBuf;
        /// Where its origin is put.
        position: [f64; 3] = [0.0; 3];
        /// Degrees about X, then Y, then Z.
        rotation: [f64; 3] = [0.0; 3];
        /// Its size.
        scale: f64 = 1.0;
        /// Which of the file's axes points up. The default is `z` for STL, and what the format says for the rest.
        up: Up;
        /// How it stands when no clip plays.
        pose: DefaultPose = DefaultPose::Relaxed;
        /// The clip that plays, by name or by number from 0. It loops.
        clip: ClipName;
        /// A VRMA, glTF or FBX file whose clips play in place of the model's own. The default clip is its first.
        motion: PathBuf;
        /// Whether the travel is taken out of the clip, so that a walk stays on the spot.
        in_place: bool = false;
        /// Weights of expressions or of morph targets by name, as `{ happy = 1, blink = 0.5 }`.
        expressions: IndexMap<String, f64>;
        /// Names or globs of nodes to leave out, with all that hangs on them.
        hide: Vec<String> = Vec::new();
        /// Whether its own lights shine. By default they do when the scene lists none.
        lights: bool;
        /// Changes to the scene's look, for this model.
        look: Look;
    }
}

fn check_scale(placement: &Placement) -> Result<(), Fault> {
    if placement.scale() == 0.0 {
        Err(Fault::new("a scale of 0 leaves nothing to draw").under("scale"))
    } else {
        Ok(())
    }
}

impl Scene {
    /// Its models. A scene that lists none has one with no path, which is the demo.
    pub fn placements(&self) -> Vec<Placement> {
        self.model
            .clone()
            .filter(|list| !list.is_empty())
            .unwrap_or_else(|| vec![Placement::default()])
    }
}

impl Placement {
    /// The model at `path`, where its file puts it.
    pub fn of(path: impl Into<PathBuf>) -> Self {
        Self {
            path: Some(path.into()),
            ..Self::default()
        }
    }

    /// The matrix from the model's space to the world.
    pub fn matrix(&self) -> DAffine3 {
        let [x, y, z] = self.rotation().map(f64::to_radians);
        let rotation = DQuat::from_rotation_z(z) * DQuat::from_rotation_y(y) * DQuat::from_rotation_x(x);
        DAffine3::from_scale_rotation_translation(DVec3::splat(self.scale()), rotation, self.position().into())
    }
}

choice! {
    /// The axis of a file that points up.
    Up {
        /// X.
        X,
        /// Y, as in glTF.
        Y,
        /// Z, as in CAD and 3D printing.
        Z,
    }
}

choice! {
    /// How a model stands when no clip plays.
    DefaultPose {
        /// A humanoid lowers its arms. Any other model is at rest.
        Relaxed,
        /// As the file has it.
        Rest,
    }
}

table! {
    /// The picture.
    ImageSettings checked by check_image {
        /// Width and height in pixels.
        size: [u32; 2] = [1024, 1024];
        /// Samples in a pixel: 1, 4, 16 or 64. The default is 4, or 1 for a look with hard pixels.
        @settled samples: u32;
        /// A colour, or `transparent`. The default is the look's.
        @settled background: Color;
        /// The space that shading works in. The default is the look's.
        @settled color_space: ColorSpace;
        /// The second of the motion that a still shows, and that a turntable holds. Without it a turntable plays the
        /// clip, as an animation always does.
        time: f64, in 0.0 => 1e6;
    }
}

fn check_image(image: &ImageSettings) -> Result<(), Fault> {
    let [width, height] = image.size();
    if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
        let problem = format!("{width}x{height} is not a usable size: each side takes 1 to {MAX_SIDE} pixels");
        return Err(Fault::new(problem).under("size"));
    }
    match image.samples {
        Some(64) if width.max(height) > MAX_SIDE / 2 => Err(Fault::new(format!(
            "64 samples need sides of at most {} pixels: use 16",
            MAX_SIDE / 2
        ))
        .under("samples")),
        None | Some(1 | 4 | 16 | 64) => Ok(()),
        Some(other) => Err(Fault::new(format!("{other} is not offered: use 1, 4, 16 or 64")).under("samples")),
    }
}

choice! {
    /// The space that shading works in.
    ColorSpace {
        /// Colours are decoded to linear light, and the result is encoded as sRGB.
        Linear,
        /// Nothing is decoded or encoded.
        Gamma,
    }
}

table! {
    /// The camera.
    Camera checked by check_camera {
        /// Where it is. With this set, `yaw` and `pitch` turn it from there about the target.
        position: [f64; 3];
        /// What it looks at.
        target: [f64; 3];
        /// Its vertical field of view, in degrees.
        fov: f64 = 30.0, in 0.1 => 170.0;
        /// The distance at which it starts to see.
        near: f64;
        /// The distance at which it stops seeing.
        far: f64;
        /// Degrees round to the right from the front. A fitted camera's default is 25, or more for a long model.
        yaw: f64;
        /// Degrees up from level. A fitted camera's default is 12, or more for a flat model.
        pitch: f64, in -90.0 => 90.0;
        /// Magnifies the picture.
        zoom: f64 = 1.0, in 0.001 => 1000.0;
        /// Whether it draws without perspective. It sees as much at the target as `fov` would.
        orthographic: bool;
        /// A named side to look from. It sets the defaults of `yaw`, `pitch` and `orthographic`.
        view: Side;
        /// How much of a figure a fitted camera shows.
        frame: crate::pose::BodyPart;
        /// A model's own camera, by name or by number from 0. Only `zoom` changes it.
        name: String;
        /// What a fitted camera keeps in the picture.
        fit: Fit = Fit::Orbit;
        /// Whether it also fits a scrap far from the rest, a vast floor or a sky dome.
        fit_all: bool = false;
        /// The space left around fitted models, as a share of the picture on each side.
        margin: f64 = 0.06, in 0.0 => 0.45;
    }
}

choice! {
    /// A side to look from, without perspective.
    Side {
        /// From +Z.
        Front,
        /// From -X, so that a model faces right.
        Side,
        /// From -Z.
        Back,
        /// From the front and 50 degrees up, as in a top-down game.
        TopDown,
        /// From straight above.
        Top,
        /// From 45 degrees round and 30 up, which makes a floor tile twice as wide as it is high.
        Isometric,
    }
}

choice! {
    /// What a fitted camera keeps in the picture.
    Fit {
        /// The models as seen from every side, so that a still is the first frame of its turntable.
        Orbit,
        /// The models as seen from this side, as large as they can be.
        View,
    }
}

fn check_camera(camera: &Camera) -> Result<(), Fault> {
    if camera.near.is_some_and(|near| near <= 0.0) {
        return Err(Fault::new("it must be above 0, such as 0.1").under("near"));
    }
    if camera.far.is_some_and(|far| far <= camera.near.unwrap_or(0.0)) {
        return Err(Fault::new("it must be above 0 and beyond `near`").under("far"));
    }
    if camera.position.is_some() && camera.position == camera.target {
        return Err(Fault::new("the camera cannot stand on its target: move one of them").under("position"));
    }
    Ok(())
}

table! {
    /// A light.
    Light checked by check_light, settled by settle_light {
        /// Its shape. With a position the default is `point`, or with a target or an angle too `spot`.
        @settled kind: LightKind;
        /// The direction towards it.
        from: [f64; 3] = [-0.42, 0.55, 0.72], for LightKind::Directional;
        /// Whether `from` is as the camera sees it: x to the right, y up, z towards the viewer.
        follow_camera: bool = false, for LightKind::Directional;
        /// Its colour.
        color: Color = Color::WHITE;
        /// Multiplies its colour.
        intensity: f64 = 1.0, in 0.0 => 100.0;
        /// Where it is.
        position: [f64; 3], for LightKind::Point | LightKind::Spot;
        /// The distance at which it ends. By default it never does.
        range: f64, in 1e-9 => 1e15, for LightKind::Point | LightKind::Spot;
        /// What it points at. The default is the middle of the models.
        target: [f64; 3], for LightKind::Spot;
        /// The degrees from its axis to its edge.
        angle: f64 = 30.0, in 0.1 => 90.0, for LightKind::Spot;
        /// The share of that angle over which it fades.
        softness: f64 = 0.1, in 0.0 => 1.0, for LightKind::Spot;
        /// Whether it throws shadows, in a look that has them.
        shadow: bool = true;
    }
}

fn settle_light(light: &mut Light) {
    light.kind.get_or_insert(match light.position {
        None => LightKind::Directional,
        Some(_) if light.target.is_some() || light.angle.is_some() => LightKind::Spot,
        Some(_) => LightKind::Point,
    });
}

impl Light {
    /// The light of a scene that has no other. It follows the camera.
    pub fn key() -> Self {
        Self {
            follow_camera: Some(true),
            ..Self::default()
        }
    }

    /// Its values in force.
    pub fn resolved(self) -> ResolvedLight {
        crate::resolved::resolve(self)
    }
}

fn check_light(light: &Light) -> Result<(), Fault> {
    if light.from() == [0.0; 3] {
        return Err(Fault::new("[0, 0, 0] is no direction: [0, 1, 0] is from above").under("from"));
    }
    if light.kind.is_some_and(|kind| kind != LightKind::Directional) && light.position.is_none() {
        return Err(Fault::new("a point or spot light needs a `position`").under("kind"));
    }
    Ok(())
}

choice! {
    /// The shape of a light.
    LightKind {
        /// From one direction, like the sun.
        Directional,
        /// From one place, all around.
        Point,
        /// From one place, in a cone.
        Spot,
    }
}

table! {
    /// Light from all around. The sources that are given add up.
    Ambient {
        /// Nine RGB coefficients of radiance, in the usual order of spherical harmonics.
        sh: [[f64; 3]; 9];
        /// The same light from every side.
        color: Color;
        /// The light from above.
        sky: Color;
        /// The light from the horizon. The default is halfway between sky and ground.
        equator: Color;
        /// The light from below.
        ground: Color;
        /// An equirectangular picture (`.hdr`, `.exr` or any other), with -Z at its centre.
        panorama: PathBuf;
        /// Multiplies all of it.
        intensity: f64 = 1.0, in 0.0 => 100.0;
    }
}

impl Ambient {
    /// What a scene that lists no light gets.
    pub fn soft() -> Self {
        let [sky, equator, ground] = [0x565c6b, 0x45474f, 0x33302e].map(|rgb| Some(Color::hex(rgb)));
        Self {
            sky,
            equator,
            ground,
            ..Self::default()
        }
    }
}

table! {
    /// Fog. Its distances are planar depths from the near plane.
    Fog checked by check_fog {
        /// How it thickens.
        mode: FogMode = FogMode::Linear;
        /// Its colour. The default is the background's.
        color: Color;
        /// Where it begins. The default is the front of the models.
        start: f64, for FogMode::Linear;
        /// Where it hides everything. The default is as far behind the models as they are deep.
        end: f64, for FogMode::Linear;
        /// Its thickness. The default half hides the back of the models.
        density: f64, in 0.0 => 1e9, for FogMode::Exp | FogMode::Exp2;
    }
}

fn check_fog(fog: &Fog) -> Result<(), Fault> {
    match (fog.start, fog.end) {
        (Some(start), Some(end)) if end <= start => Err(Fault::new("it must lie beyond `start`").under("end")),
        _ => Ok(()),
    }
}

choice! {
    /// How fog thickens with the depth z.
    FogMode {
        /// No fog.
        None,
        /// Evenly from `start` to `end`.
        Linear,
        /// What is left of a surface is exp(-density z).
        Exp,
        /// What is left of a surface is exp(-(density z)^2).
        Exp2,
    }
}

table! {
    /// A floor that shows nothing but the shadow that falls on it.
    Ground {
        /// Whether it is there.
        show: bool = true;
        /// The shadow's colour and opacity.
        color: Color = Color::hex(0x3a3560).with_alpha(0.25);
        /// Its height. The default is where the models stand.
        height: f64;
    }
}
