//! The dispatches that draw a frame, in order.

use inkcel_frame::Frame;

use crate::{
    Gpu,
    layout::{DRAW_CUTOUT, PIXEL_GROUP, PLANE_NEARNESS},
    pipelines::{Kernel, Raster, Variant},
    regions::{Band, has_layers},
};

/// The most workgroups along one axis that every adapter takes.
const MOST_GROUPS: u32 = 65535;
/// The entries of a full queue that one workgroup draws. Some drivers cut a long loop short.
const ENTRIES_PER_GROUP: u32 = 64;

/// The workgroups that it takes to keep a device busy.
const BUSY_HARDWARE: u32 = 4096;
const BUSY_SOFTWARE: u32 = 64;
/// A dab's rows are dealt out to one thread for every this many pixels of its reach.
const REACH_A_THREAD: f32 = 12.0;

pub struct Dispatch {
    pub kernel: Kernel,
    pub view: u32,
    pub groups: [u32; 3],
}

pub fn variant(frame: &Frame) -> Variant {
    Variant {
        features: frame.styles.iter().fold(0, |features, style| features | style.features),
        sample_shift: frame.view(0).sample_shift,
        cutouts: frame.draws.iter().any(|draw| draw.flags & DRAW_CUTOUT != 0),
        lifts: frame.draws.iter().any(|draw| draw.lift > 0.0),
        layers: has_layers(frame),
        lines: frame.has_lines(),
        hard_lines: frame.replaces_samples(),
        film: frame.has_film(),
        nearness: frame.planes().any(|plane| plane == PLANE_NEARNESS),
    }
}

/// Those of one band. The first draws the shadow maps too.
pub fn dispatches(frame: &Frame, band: &Band, is_first: bool, gpu: &Gpu) -> Vec<Dispatch> {
    let regions = &band.regions;
    let shadows = (1..frame.view_count)
        .filter(|_| is_first)
        .map(|view| (Raster::Shadow, view));
    let camera = [
        (Raster::Nearest, true),
        (Raster::Ids, !gpu.pipelines.wide_atomics),
        (Raster::Blend, has_layers(frame)),
    ];
    let rasters = shadows.chain(
        camera
            .into_iter()
            .filter(|(_, needed)| *needed)
            .map(|(pass, _)| (pass, 0)),
    );
    let busy = if gpu.is_software() {
        BUSY_SOFTWARE
    } else {
        BUSY_HARDWARE
    };
    let slices = (busy / regions.cluster_count.max(1)).clamp(1, 16);
    let clusters = [
        regions.cluster_count.min(MOST_GROUPS),
        regions.cluster_count.div_ceil(MOST_GROUPS),
        slices,
    ];
    let queue = [(regions.queue_capacity / ENTRIES_PER_GROUP).clamp(1, MOST_GROUPS), 1, 1];
    let rasters = rasters.flat_map(|(pass, view)| {
        [
            Dispatch {
                kernel: Kernel::Clusters(pass),
                view,
                groups: clusters,
            },
            Dispatch {
                kernel: Kernel::Queue(pass),
                view,
                groups: queue,
            },
        ]
    });

    let lines = &frame.uniforms.lines;
    let [x, y] = band
        .drawn
        .size()
        .as_uvec2()
        .to_array()
        .map(|side| side.div_ceil(PIXEL_GROUP));
    let pixels = [
        (Kernel::Shade, 1),
        (Kernel::FindLines, frame.has_lines().into()),
        (Kernel::Dabs, (lines.reach / REACH_A_THREAD).ceil() as u32),
        (
            Kernel::Finish,
            (lines.ink != 0 || frame.uniforms.palette.count > 0 || frame.has_stack()).into(),
        ),
    ];
    let pixels = pixels.into_iter().map(|(kernel, z)| Dispatch {
        kernel,
        view: 0,
        groups: [x, y, z],
    });
    rasters
        .chain(pixels)
        .filter(|dispatch| !dispatch.groups.contains(&0))
        .collect()
}
