//! The flags that several subcommands share.

use std::path::PathBuf;

use clap::Args;
use inkcel::{
    Backend, Color, Loader, Placement, Scene, import,
    job::{Changes, FrameRange, Timing},
    scene::{Camera, ImageSettings},
};

/// The flags that change the scene.
#[derive(Args)]
pub struct SceneFlags {
    /// A built-in look (see `inkcel looks`), a look file or a Unity material
    #[arg(long, short, value_name = "NAME|FILE", help_heading = "Picture")]
    look: Option<PathBuf>,
    /// Width and height in pixels; one number for a square [default: 1024x1024, or 128x128 for sprites]
    #[arg(long, short, value_name = "WxH", value_parser = size, help_heading = "Picture")]
    size: Option<[u32; 2]>,
    /// Samples in a pixel: 1, 4, 16 or 64 [default: 4]
    #[arg(long, value_name = "N", help_heading = "Picture")]
    samples: Option<u32>,
    /// A colour such as '#ffcc00', or transparent
    #[arg(long, value_name = "COLOR", help_heading = "Picture")]
    background: Option<Color>,
    /// Any scene key, such as camera.fov=30; applied after all other flags
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment, help_heading = "Picture")]
    set: Vec<(String, String)>,

    /// Look from a named side, without perspective: front, side, back, top-down, top or isometric
    #[arg(long, value_name = "SIDE", help_heading = "Camera")]
    view: Option<String>,
    /// How much of a figure to show: head, bust or full
    #[arg(long, value_name = "PART", help_heading = "Camera")]
    frame: Option<String>,
    /// Look through a model's own camera, by name or by number from 0
    #[arg(long, value_name = "NAME", help_heading = "Camera")]
    camera: Option<String>,
    /// Degrees round to the right from the front
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, help_heading = "Camera")]
    yaw: Option<f64>,
    /// Degrees up from level
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, help_heading = "Camera")]
    pitch: Option<f64>,
    /// Magnify the picture
    #[arg(long, value_name = "FACTOR", help_heading = "Camera")]
    zoom: Option<f64>,
    /// Draw without perspective
    #[arg(long, help_heading = "Camera")]
    orthographic: bool,

    /// Leave out the nodes with this name or glob
    #[arg(long, value_name = "NAME", help_heading = "Model")]
    hide: Vec<String>,
    /// An expression or morph target, at full weight or as happy=0.5
    #[arg(long, value_name = "NAME[=WEIGHT]", value_parser = expression, help_heading = "Model")]
    expression: Vec<(String, f64)>,
    /// Play the clips of this VRMA, glTF or FBX file
    #[arg(long, value_name = "FILE", help_heading = "Motion")]
    motion: Option<PathBuf>,
    /// Take the travel out of the clip, so that a walk stays on the spot
    #[arg(long, help_heading = "Motion")]
    in_place: bool,
}

impl SceneFlags {
    pub fn changes(self) -> Changes {
        let size = self.size;
        let samples = self.samples;
        let background = self.background;
        let yaw = self.yaw;
        let pitch = self.pitch;
        let zoom = self.zoom;
        let orthographic = self.orthographic.then_some(true);
        let words = [("camera.view", self.view), ("camera.frame", self.frame)];
        let words = words.into_iter().filter_map(|(key, word)| Some((key.into(), word?)));
        Changes {
            look: self.look,
            scene: Scene {
                image: given(ImageSettings {
                    size,
                    samples,
                    background,
                    ..ImageSettings::default()
                }),
                camera: given(Camera {
                    yaw,
                    pitch,
                    zoom,
                    orthographic,
                    name: self.camera,
                    ..Camera::default()
                }),
                ..Scene::default()
            },
            placement: Placement {
                hide: given(self.hide),
                expressions: given(self.expression.into_iter().collect()),
                motion: self.motion,
                in_place: given(self.in_place),
                ..Placement::default()
            },
            set: words.chain(self.set).collect(),
        }
    }
}

/// `value`, unless it says nothing.
fn given<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×', ',']).unwrap_or((text, text));
    let side = |digits: &str| {
        digits
            .trim()
            .parse()
            .map_err(|_| "write whole numbers of pixels, as in 1920x1080")
    };
    Ok([side(width)?, side(height)?])
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, as in camera.fov=30")?;
    Ok((key.into(), value.trim().into()))
}

fn expression(text: &str) -> Result<(String, f64), &'static str> {
    let (name, weight) = text.rsplit_once('=').unwrap_or((text, "1"));
    Ok((
        name.into(),
        weight
            .trim()
            .parse()
            .map_err(|_| "the weight is a number, as in happy=0.5")?,
    ))
}

/// The flags that choose frames.
#[derive(Args)]
#[command(next_help_heading = "Motion")]
pub struct TimingFlags {
    /// Hold the motion at this second
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    time: Option<f64>,
    /// Draw only these frames, counted from 1: 5-12, 5- or 5. They are the same as in a whole run
    #[arg(long, value_name = "A-B")]
    frames: Option<FrameRange>,
    /// Frames a second [default: 24, or 12 for sprites]
    #[arg(long, value_name = "N")]
    fps: Option<f64>,
    /// Hold each drawing for N frames: 2 is on twos, 3 on threes
    #[arg(long, value_name = "N")]
    step: Option<u32>,
}

impl TimingFlags {
    pub fn timing(&self) -> Timing {
        Timing {
            turntable: None,
            time: self.time,
            frames: self.frames,
            fps: self.fps,
            step: self.step,
        }
    }
}

/// The flags that say how files are read.
#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct ReadingFlags {
    /// Let models read files in this folder too
    #[arg(long, value_name = "DIR")]
    assets: Vec<PathBuf>,
    /// Fail where a texture or material file is missing, and do not just warn
    #[arg(long)]
    strict: bool,
}

impl ReadingFlags {
    pub fn options(&self) -> import::Options {
        import::Options {
            assets: self.assets.clone(),
            strict: self.strict,
        }
    }

    pub fn loader(&self) -> Loader {
        Loader::new(self.options())
    }
}

/// The flags that say how a job is run.
#[derive(Args)]
#[command(next_help_heading = "Job")]
pub struct RunFlags {
    /// Where to draw; auto takes whichever finishes first
    #[arg(long, value_name = "auto|cpu|gpu", default_value = "auto")]
    pub backend: Backend,
    /// Leave files that exist as they are, to resume a stopped job
    #[arg(long)]
    pub skip_existing: bool,
    /// Print only warnings and errors
    #[arg(long, short)]
    pub quiet: bool,
}
