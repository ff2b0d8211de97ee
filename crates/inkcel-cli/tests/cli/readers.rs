//! Outputs, read back by other people's tools.

use crate::folder::*;

fn tool(folder: &Folder, program: &str, arguments: &[&str]) -> String {
    Ended::from(folder.program(program).args(arguments).output().unwrap())
        .exits(0)
        .text()
        .replace('\r', "")
}

#[test]
#[ignore = "needs psd-tools"]
fn the_layers_of_a_psd_stack_to_the_picture() {
    let folder = Folder::new();
    for flags in [
        "",
        "--look comic",
        "--look manga",
        "--look classic-basic",
        "--look pixel",
        "--background transparent",
    ] {
        folder.run(&format!("render --size 200 {flags} -o a.psd"));
        let layers = tool(
            &folder,
            "python3",
            &["-c", include_str!("stack_psd.py"), "a.psd", "stack.png"],
        );
        assert_eq!(
            layers,
            "background NORMAL\nflats NORMAL\nshade MULTIPLY\nhighlights LINEAR_DODGE\nlines NORMAL\n"
        );
        let mut pictures = [folder.picture("stack.png"), folder.draw(&format!("--size 200 {flags}"))];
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
    let folder = Folder::new();
    let script = "import sys; from PIL import Image, ImageSequence
frames = [frame.convert('RGBA') for frame in ImageSequence.Iterator(Image.open(sys.argv[1]))]
print(len(frames), round(sum(frame.info['duration'] for frame in frames)), frames[5].getpixel((0, 0))[3])";
    for name in ["a.gif", "a.apng", "a.webp"] {
        folder.run(&format!(
            "render figure.gltf --clip Walk --size 64 --background transparent -o {name}"
        ));
        assert_eq!(tool(&folder, "python3", &["-c", script, name]), "24 1000 0\n", "{name}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffprobe_reads_the_videos() {
    let folder = Folder::new();
    let entries = "stream=codec_name,width,r_frame_rate,nb_read_frames:stream_tags=alpha_mode";
    for (name, facts) in [("a.mp4", "h264,64,30/1,30"), ("a.webm", "vp9,64,30/1,30,1")] {
        folder.run(&format!(
            "render figure.gltf --clip Walk --fps 30 --size 64 --background transparent -o {name}"
        ));
        let found = tool(
            &folder,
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
