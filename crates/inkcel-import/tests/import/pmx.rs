//! What PMX files leave to the files beside them.

use inkcel_scene::Ramp;

use crate::support::{shapes::Shape, *};

#[test]
fn a_shared_toon_texture_is_taken_from_beside_the_model() {
    let ramp = |files: &[(&str, &[u8])]| {
        load_among(files)
            .model
            .materials
            .remove(0)
            .authored
            .unwrap()
            .shade
            .unwrap()
            .ramp
    };
    let model = Shape::ring(4).pmx();
    assert!(matches!(ramp(&[("a.pmx", &model)]), Some(Ramp::Stops(_))));
    assert!(matches!(
        ramp(&[("a.pmx", &model), ("toon02.bmp", &red_png())]),
        Some(Ramp::Picture(_))
    ));
}
