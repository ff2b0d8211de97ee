// Blended surfaces. A back end keeps each pixel's fragments, and lays them on in order.

// A pixel keeps only the last this many blended fragments to be drawn, which bounds the memory that any file can take.
const MOST_LAYERS: u32 = 256;

// Blended fragments are drawn in rising order of this: by queue, then from far to near.
fn layer_order(draw: u32, nearness: f32) -> u32 {
    return (styles[draws[draw].style].queue << 24) | (bitcast<u32>(nearness) >> 7);
}

// A sample, as the layers so far have left it.
struct Blended {
    color: u32,
    // Those of the surface that lines follow.
    normal: u32,
    tag: u32,
    nearness: f32,
    // The nearness of the last layer that wrote depth.
    written: f32,
}

// A blended fragment in one sample. Its nearness is 0 where it is absent, or behind an opaque surface.
struct Layer {
    color: u32,
    normal: u32,
    tag: u32,
    nearness: f32,
    writes_depth: bool,
}

fn layer_shows(nearness: f32, written: f32) -> bool {
    return (nearness > 0.0) & (nearness >= written);
}

// Lines follow a layer of this alpha in place of what lies behind it. Over nothing, even faint glass gets a silhouette.
const LINED_ALPHA: u32 = 128;
const LINED_ALPHA_ALONE: u32 = 32;

fn blend(layer: Layer, under: Blended) -> Blended {
    let shows = layer_shows(layer.nearness, under.written);
    let takes_lines = shows & ((layer.color >> 24) >= select(LINED_ALPHA, LINED_ALPHA_ALONE, under.tag == TAG_BACKGROUND));
    return Blended(
        select(under.color, over(layer.color, under.color), shows),
        select(under.normal, layer.normal, takes_lines),
        select(under.tag, layer.tag, takes_lines),
        select(under.nearness, layer.nearness, takes_lines),
        select(under.written, layer.nearness, shows & layer.writes_depth),
    );
}
