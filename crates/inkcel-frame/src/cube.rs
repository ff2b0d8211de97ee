//! Cubemaps: from the layouts that people save to the stack of bordered faces that the shading reads.

use glam::{UVec4, Vec2, Vec3};
use inkcel_scene::{Fault, model::Bitmap};

/// The axis of each face, and those of its columns and rows (OpenGL 4.6, table 8.19).
const FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y],
];

/// The stack whose faces are `side` texels wide within their borders, coloured by direction.
fn stack(side: u32, color: impl Fn(Vec3) -> [u8; 4]) -> Bitmap {
    Bitmap::from_fn(side + 2, 6 * (side + 2), |x, y| {
        let [axis, across, down] = FACES[(y / (side + 2)) as usize];
        let on_face = (Vec2::new(x as f32, (y % (side + 2)) as f32) - 0.5) * (2.0 / side as f32) - 1.0;
        color(axis + across * on_face.x + down * on_face.y)
    })
}

/// The stack for a cubemap whose texels are `texel(face, x, y)`.
fn stack_of_faces(side: u32, texel: impl Fn(usize, u32, u32) -> [u8; 4]) -> Bitmap {
    stack(side, |direction| {
        let nearest = |axis: usize| {
            let face = 2 * axis + usize::from(direction[axis] < 0.0);
            let along =
                |axis_of_face: Vec3| (direction.dot(axis_of_face) / direction[axis].abs() + 1.0) * 0.5 * side as f32;
            let [x, y] = [FACES[face][1], FACES[face][2]].map(|axis| (along(axis) as u32).min(side - 1));
            UVec4::from(texel(face, x, y).map(u32::from))
        };
        // A border's corner lies between three faces, and is their mean.
        let is_corner = direction.abs().min_element() >= 1.0;
        let mean = if is_corner {
            (nearest(0) + nearest(1) + nearest(2)) / 3
        } else {
            nearest(direction.abs().max_position())
        };
        mean.to_array().map(|channel| channel as u8)
    })
}

/// The stack for six pictures.
pub fn from_faces(faces: &[Bitmap]) -> Result<Bitmap, Fault> {
    let side = faces[0].width;
    if faces.iter().any(|face| face.width != side || face.height != side) {
        return Err("the six faces of a cubemap must be squares of one size".into());
    }
    Ok(stack_of_faces(side, |face, x, y| faces[face].at(x, y)))
}

/// The stack for a cross or a strip. A square picture is a sphere map, and stays as it is.
pub fn from_sheet(sheet: Bitmap) -> Result<Bitmap, Fault> {
    let Bitmap { width, height, .. } = sheet;
    let shape = |columns: u32, rows: u32| width % columns == 0 && width * rows == height * columns;
    let (side, cells): (u32, [(u32, u32); 6]) = match () {
        () if shape(1, 1) => return Ok(sheet),
        () if shape(4, 3) => (width / 4, [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (3, 1)]),
        () if shape(3, 4) => (width / 3, [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (1, 3)]),
        () if shape(6, 1) => (height, [0, 1, 2, 3, 4, 5].map(|face| (face, 0))),
        () if shape(1, 6) => (width, [0, 1, 2, 3, 4, 5].map(|face| (0, face))),
        () => {
            return Err(format!(
                "{width}x{height} is no cubemap: use a cross (4:3 or 3:4), a strip (6:1 or 1:6) or a square sphere map"
            )
            .into());
        }
    };
    Ok(stack_of_faces(side, |face, x, y| {
        // The foot of an upright cross is reached by folding over, so it lies upside down.
        let (x, y) = if shape(3, 4) && face == 5 {
            (side - 1 - x, side - 1 - y)
        } else {
            (x, y)
        };
        sheet.at(cells[face].0 * side + x, cells[face].1 * side + y)
    }))
}

/// Four greys in rings about a direction up and to the right, like the cubemap of Unity's Toon/Basic.
pub fn rings() -> Bitmap {
    const SIDE: u32 = 128;
    let light = Vec3::new(0.45, 0.55, 0.7).normalize();
    stack(SIDE, |direction| {
        let facing = direction.normalize().dot(light);
        // Each edge is a texel and a half wide, so that filtering makes a curve of it and not stairs.
        let past =
            |edge: f32| ((facing - edge) * SIDE as f32 / (3.0 * (1.0 - edge * edge).sqrt()) + 0.5).clamp(0.0, 1.0);
        let grey = (64.0 + 63.67 * (past(-0.15) + past(0.35) + past(0.93))).round() as u8;
        [grey, grey, grey, 255]
    })
}
