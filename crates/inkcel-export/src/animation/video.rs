//! MP4 and WebM, through the user's `ffmpeg`.
//!
//! Raw frames go down a pipe, and the video goes to a temporary file. The user's own path never reaches `ffmpeg`, so
//! it cannot be taken for an option or a protocol.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, Read, Seek, Write},
    process::{Child, Command, Stdio},
};

use rayon::prelude::*;

use super::Encoder;
use crate::{Bitmap, Destination, ExportError, Format, Options, Result, Timeline, output::Spool, picture::flatten};

const DEFAULT_QUALITY: u8 = 85;
/// How many of ffmpeg's last lines an error shows.
const LOG_LINES: usize = 6;

/// Converts with the BT.709 matrix, where ffmpeg would use BT.601, and tags the frames as sRGB.
const COLOR_FILTER: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int";
const COLOR_TAGS: &str = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";

pub struct Video {
    // Dropped first, so that ffmpeg has stopped before its file is removed.
    ffmpeg: Ffmpeg,
    out: Spool,
    destination: Destination,
    /// The colour to flatten over, for video without alpha.
    matte: Option<[u8; 3]>,
}

impl Video {
    pub fn create(
        destination: &Destination,
        format: Format,
        size: [u32; 2],
        timeline: Timeline,
        options: &Options,
    ) -> Result<Self> {
        let out = Spool::open(destination).map_err(destination.blame())?;
        let log = tempfile::tempfile().map_err(destination.blame())?;
        let mut output = OsString::from("file:");
        output.push(out.staged.path());
        let output_name = output.to_string_lossy().into_owned();
        let child = Command::new(&options.ffmpeg)
            .args(arguments(format, size, timeline.fps, options.quality.unwrap_or(DEFAULT_QUALITY)).split(' '))
            .arg(output)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(log.try_clone().map_err(destination.blame())?)
            .spawn()
            .map_err(|reason| ExportError::FfmpegMissing {
                program: options.ffmpeg.clone(),
                reason,
            })?;
        let matte = (format == Format::Mp4).then(|| options.matte_bytes());
        Ok(Self {
            ffmpeg: Ffmpeg {
                child,
                log,
                output_name,
            },
            out,
            destination: destination.clone(),
            matte,
        })
    }
}

impl Encoder for Video {
    fn push(&mut self, frame: Bitmap) -> Result<()> {
        match self.matte {
            Some(matte) => self.ffmpeg.send(flatten_to_even_size(&frame, matte).as_flattened()),
            None => self.ffmpeg.send(frame.pixels.as_flattened()),
        }
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.ffmpeg.wait()?;
        self.out.commit().map_err(self.destination.blame())
    }
}

/// Everything but the output's name, separated by spaces.
fn arguments(format: Format, size: [u32; 2], fps: f64, quality: u8) -> String {
    let crf = |best: u32, worst: u32| best + (worst - best) * u32::from(100 - quality) / 99;
    let ([width, height], input, planes, codec) = if format == Format::Mp4 {
        (
            even(size),
            "rgb24",
            "yuv420p",
            format!(
                "libx264 -preset veryfast -crf {} -movflags +faststart -f mp4",
                crf(10, 51)
            ),
        )
    } else {
        (
            size,
            "rgba",
            "yuva420p",
            format!("libvpx-vp9 -cpu-used 5 -row-mt 1 -b:v 0 -crf {} -f webm", crf(14, 63)),
        )
    };
    let threads = rayon::current_num_threads().min(16);
    format!(
        "-v error -xerror -y -f rawvideo -pixel_format {input} -video_size {width}x{height} -framerate {fps} -i pipe:0 \
         -vf {COLOR_FILTER},format={planes},{COLOR_TAGS} -threads {threads} -fflags +bitexact -c:v {codec}"
    )
}

/// H.264 with half-size chroma needs even sides.
fn even(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| side.next_multiple_of(2))
}

/// Repeats the last column or row of an odd side.
fn flatten_to_even_size(frame: &Bitmap, matte: [u8; 3]) -> Vec<[u8; 3]> {
    let [width, height] = even([frame.width, frame.height]).map(|side| side as usize);
    let mut flat = vec![[0; 3]; width * height];
    flat.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
        let source = &frame.pixels[y.min(frame.height as usize - 1) * frame.width as usize..][..frame.width as usize];
        row.iter_mut()
            .zip(source)
            .for_each(|(out, &pixel)| *out = flatten(pixel, matte));
        row[width - 1] = row[source.len() - 1];
    });
    flat
}

/// The running program, which is stopped when this is dropped.
struct Ffmpeg {
    child: Child,
    /// Its messages. A pipe would block it once full.
    log: File,
    /// What its messages call the temporary file, which would mean nothing to the user.
    output_name: String,
}

impl Ffmpeg {
    fn send(&mut self, bytes: &[u8]) -> Result<()> {
        let sent = self
            .child
            .stdin
            .as_mut()
            .map_or(Err(io::ErrorKind::BrokenPipe.into()), |pipe| pipe.write_all(bytes));
        sent.or_else(|error| {
            self.wait()
                .and(Err(ExportError::FfmpegFailed(format!("it stopped reading ({error})"))))
        })
    }

    /// Ends its input and waits for it to finish.
    fn wait(&mut self) -> Result<()> {
        let status = self
            .child
            .wait()
            .map_err(|error| ExportError::FfmpegFailed(error.to_string()))?;
        let words = self.last_words();
        // Some versions exit with 0 although a full disk cut the file short.
        if status.success() && !words.contains("Error writing trailer") && !words.contains("Error closing file") {
            return Ok(());
        }
        Err(ExportError::FfmpegFailed(if words.is_empty() {
            status.to_string()
        } else {
            words
        }))
    }

    fn last_words(&mut self) -> String {
        let mut bytes = Vec::new();
        _ = self.log.rewind().and_then(|()| self.log.read_to_end(&mut bytes));
        let log = String::from_utf8_lossy(&bytes).replace(&self.output_name, "the video");
        let lines: Vec<&str> = log.trim().lines().collect();
        lines[lines.len().saturating_sub(LOG_LINES)..].join("\n")
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
