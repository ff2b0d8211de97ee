//! The stages that draw lines.

use crate::{Color, Length, Map};

table! {
    /// The outline drawn by the back faces of an enlarged copy of the mesh: the hull.
    Outline, settled by settle_outline {
        /// How the hull is enlarged.
        kind: OutlineKind = OutlineKind::Even;
        /// Its width. A bare number is in pixels for `even`, and in the shader's own unit for the classic kinds.
        width: Length = Length::Percent(0.3);
        /// Its colour, which may be translucent.
        color: Color = Color::BLACK;
        /// The z that the view-space normal is given. Below 0 it pushes the hull behind the model.
        normal_z: f64 = -0.5, in -100.0 => 100.0, for OutlineKind::View;
        /// Whether vertices at one place move together, so that hard edges and seams cannot tear. The default is
        /// true for `even`, which then draws open meshes' outlines as screen-space ink, and otherwise false.
        @settled weld: bool;
        /// How far the width follows perspective, thinning beyond the camera's target.
        perspective: f64 = 0.0, in 0.0 => 1.0, for OutlineKind::Even;
        /// Scales the width.
        width_map: Map;
        /// The channel of `width_map` that is read.
        width_channel: Channel = Channel::Green;
        /// Whether the red channel of the vertex colours scales the width. They then colour nothing.
        vertex_width: bool = false;
        /// How much of its colour is a dark shade of the surface's own.
        tint: f64 = 0.0, in 0.0 => 1.0;
        /// How much the light's colour multiplies it.
        lighting: f64 = 0.0, in 0.0 => 1.0;
    }
}

fn settle_outline(outline: &mut Outline) {
    outline.weld.get_or_insert(outline.kind() == OutlineKind::Even);
}

choice! {
    /// A channel of a picture.
    Channel {
        /// Red.
        Red,
        /// Green.
        Green,
        /// Blue.
        Blue,
        /// Alpha.
        Alpha,
    }
}

choice! {
    /// A way to enlarge the hull.
    OutlineKind {
        /// No hull.
        None,
        /// To a true width, whatever the model's scale or the lens.
        Even,
        /// Along the normal, in object space.
        Object,
        /// Along the view-space normal, with its z replaced.
        View,
        /// Along the projected normal, in clip space.
        Clip,
    }
}

table! {
    /// Lines found in the picture.
    Lines {
        /// The method. For the whole picture, though a material may say `none`.
        kind: LinesKind = LinesKind::Ink;
        /// Their colour.
        color: Color = Color::BLACK;
        /// The change of brightness that makes a line.
        threshold: f64 = 0.3, in 0.0 => 10.0, for LinesKind::Sobel;
        /// `normal`, and creases: the degrees between neighbouring normals that make a line.
        angle: f64 = 40.0, in 0.0 => 180.0;
        /// Their width. A bare number is in pixels.
        width: Length = Length::Percent(0.25), for LinesKind::Ink;
        /// The step in depth that makes an overlap.
        gap: Length = Length::Percent(0.5);
        /// How much of their colour is a dark shade of the surface's own, as it is lit.
        tint: f64 = 0.0, in 0.0 => 1.0;
        /// How far they swell on the side away from the light and thin towards it.
        swell: f64 = 0.0, in 0.0 => 1.0, for LinesKind::Ink;
        /// How far they thin to a point where an overlap closes or a crease flattens.
        taper: f64 = 0.0, in 0.0 => 1.0, for LinesKind::Ink;
        /// How far their width follows perspective, thinning beyond the camera's target.
        perspective: f64 = 0.0, in 0.0 => 1.0, for LinesKind::Ink;
        /// How far they stray and waver, as a hand's do.
        wobble: Length = Length::Bare(0.0), for LinesKind::Ink;
        /// Picks the wobble.
        seed: u32 = 0, for LinesKind::Ink;
        /// Where a surface meets the background. On by default.
        silhouette: Stroke = Stroke::default();
        /// Where a surface passes in front of another. On by default.
        overlap: Stroke = Stroke::default();
        /// Where a surface folds. On by default.
        crease: Stroke = Stroke::default();
        /// Where two pieces run through each other. On by default.
        intersection: Stroke = Stroke::default();
        /// Where two nodes touch. Off by default.
        object: Stroke;
        /// Where two materials touch. Off by default.
        material: Stroke;
    }
}

impl Lines {
    /// Its values in force.
    pub fn resolved(self) -> ResolvedLines {
        crate::resolved::resolve(self)
    }
}

choice! {
    /// A way to find lines.
    LinesKind {
        /// No lines.
        None,
        /// Smooth strokes of any width along the edges of the geometry.
        Ink,
        /// The same edges, exactly one hard pixel wide.
        Pixel,
        /// Where the picture's brightness changes.
        Sobel,
        /// Where neighbouring normals differ.
        Normal,
    }
}

table! {
    /// One kind of line.
    Stroke {
        /// Whether it is drawn.
        show: bool = true;
        /// Its width, in place of that of all lines.
        width: Length;
        /// Multiplies its width.
        weight: f64 = 1.0, in 0.0 => 10.0;
        /// Its colour, in place of that of all lines.
        color: Color;
    }
}
