//! `speed SIDE FRAMES`: the Rust half of `speed.py`. Prints the least seconds that a frame of the demo took.

use std::time::Instant;

use inkcel::{Backend, Loader, Moment, Renderer, Scene};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument = |index| std::env::args().nth(index).ok_or("usage: speed SIDE FRAMES");
    let mut scene = Scene::default();
    scene.set("image.size", &format!("{0},{0}", argument(1)?))?;
    let stage = Loader::default().stage(&scene)?;
    let renderer = Renderer::new(Backend::Cpu)?;
    let mut least = f64::INFINITY;
    for _ in 0..argument(2)?.parse()? {
        let start = Instant::now();
        renderer.render(&stage, Moment::default())?;
        least = least.min(start.elapsed().as_secs_f64());
    }
    println!("{least}");
    Ok(())
}
