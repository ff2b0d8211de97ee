//! Outputs, read back by other people's tools.

use crate::studio::*;

fn tool(studio: &Studio, program: &str, arguments: &[&str]) -> String {
    Ended::from(studio.program(program).args(arguments).output().unwrap())
        .exits(0)
        .text()
        .replace('\r', "")
}

#[test]
#[ignore = "needs psd-tools"]
fn the_layers_of_a_psd_stack_to_the_picture() {
    let studio = Studio::new();
    for flags in ["", "--look comic", "--look manga", "--background transparent"] {
        studio.run(&format!("render --size 200 {flags} -o a.psd"));
        let layers = tool(
            &studio,
            "python3",
            &["-c", include_str!("stack_psd.py"), "a.psd", "stack.png"],
        );
        assert_eq!(
            layers,
            "background NORMAL\nflats NORMAL\nshade MULTIPLY\nhighlights LINEAR_DODGE\nlines NORMAL\n"
        );
        let mut pictures = [studio.picture("stack.png"), studio.draw(&format!("--size 200 {flags}"))];
        for pixel in pictures.iter_mut().flat_map(|picture| picture.pixels_mut()) {
            (0..3).for_each(|channel| pixel[channel] = (u16::from(pixel[channel]) * u16::from(pixel[3]) / 255) as u8);
        }
        let error = difference(&pictures[0], &pictures[1]);
        assert!(error < 0.5, "{flags}: {error}");
    }
}

#[test]
#[ignore = "needs Pillow"]
fn pillow_plays_the_animations() {
    let studio = Studio::new();
    let script = "import sys; from PIL import Image, ImageSequence
frames = [frame.convert('RGBA') for frame in ImageSequence.Iterator(Image.open(sys.argv[1]))]
print(len(frames), round(sum(frame.info['duration'] for frame in frames)), frames[5].getpixel((0, 0))[3])";
    for name in ["a.gif", "a.apng", "a.webp"] {
        studio.run(&format!(
            "render figure.gltf --clip Walk --size 64 --background transparent -o {name}"
        ));
        assert_eq!(tool(&studio, "python3", &["-c", script, name]), "24 1000 0\n", "{name}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffprobe_reads_the_videos() {
    let studio = Studio::new();
    let entries = "stream=codec_name,width,r_frame_rate,nb_read_frames:stream_tags=alpha_mode";
    for (name, facts) in [("a.mp4", "h264,64,30/1,30"), ("a.webm", "vp9,64,30/1,30,1")] {
        studio.run(&format!(
            "render figure.gltf --clip Walk --fps 30 --size 64 --background transparent -o {name}"
        ));
        let found = tool(
            &studio,
            "ffprobe",
            &[
                "-v",
                "error",
                "-count_frames",
                "-show_entries",
                entries,
                "-of",
                "csv=p=0",
                name,
            ],
        );
        assert_eq!(found.trim().trim_end_matches(','), facts);
    }
}
