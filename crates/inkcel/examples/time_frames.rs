//! Times a turntable of one scene, and prints milliseconds a frame as JSON. `benchmark/run.py` calls it.
//!
//! ```text
//! time_frames SCENE auto|cpu|gpu FRAMES [PATTERN.png] [KEY=VALUE ...]
//! ```
//!
//! With a pattern it times writing every frame to a file. Without, it times drawing alone and drawing to memory.

use std::{env, error::Error, time::Instant};

use inkcel::{Loader, Moment, Picture, Renderer};
use inkcel_export::{Fields, Pattern};

fn median_ms(moments: &[Moment], mut step: impl FnMut(Moment) -> inkcel::Result<()>) -> inkcel::Result<f64> {
    let timed = |moment: &Moment| {
        let start = Instant::now();
        step(*moment).map(|()| 1e3 * start.elapsed().as_secs_f64())
    };
    let mut times = moments.iter().map(timed).collect::<inkcel::Result<Vec<f64>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

fn main() -> Result<(), Box<dyn Error>> {
    let (settings, words): (Vec<String>, Vec<String>) = env::args().skip(1).partition(|word| word.contains('='));
    let [path, backend, frames, pattern @ ..] = &words[..] else {
        return Err("see the top of time_frames.rs".into());
    };
    let mut loader = Loader::default();
    let mut scene = loader.open(path)?;
    settings
        .iter()
        .filter_map(|pair| pair.split_once('='))
        .try_for_each(|(key, value)| scene.set(key, value))?;
    let stage = loader.stage(&scene)?;
    let renderer = Renderer::new(backend.parse()?)?;
    let frames = frames.parse::<u32>()?;
    let turn = |frame: u32| Moment {
        turn: f64::from(frame) / f64::from(frames),
        time: 0.0,
    };
    let moments: Vec<Moment> = (0..frames.max(1)).map(turn).collect();

    if let [pattern] = pattern {
        let save = |index: usize, picture: &Picture| -> inkcel::Result<()> {
            let file = Pattern::new(pattern).fill(Fields {
                frame: index as u32 + 1,
                model: "".as_ref(),
                pass: "",
            });
            Ok(inkcel::export::save(picture, &file)?)
        };
        renderer.render_each(&stage, &moments[..moments.len().min(16)], |_, _| {
            inkcel::Result::<()>::Ok(())
        })?;
        let start = Instant::now();
        renderer.render_each(&stage, &moments, save)?;
        println!(
            r#"{{"to_png_ms": {:.3}}}"#,
            1e3 * start.elapsed().as_secs_f64() / moments.len() as f64
        );
        return Ok(());
    }
    let mut picture = renderer.render(&stage, moments[0])?;
    let to_memory = median_ms(&moments, |moment| renderer.render_into(&stage, moment, &mut picture))?;
    let draw = median_ms(&moments, |moment| renderer.draw_in_place(&stage, moment, &mut picture))?;
    println!(r#"{{"draw_ms": {draw:.3}, "to_memory_ms": {to_memory:.3}}}"#);
    Ok(())
}
