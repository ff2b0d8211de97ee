//! Files read back by Rust decoders.

use std::{fs, io::Cursor, path::Path};

use inkcel_export::Bitmap;

/// A frame as it is shown, and for how many seconds.
pub type Shown = (Bitmap, f64);

pub fn bitmap(width: u32, height: u32, bytes: &[u8]) -> Bitmap {
    Bitmap {
        width,
        height,
        pixels: bytes.as_chunks().0[..(width * height) as usize].to_vec(),
    }
}

fn png_reader(bytes: &[u8]) -> (png::Reader<Cursor<&[u8]>>, Vec<u8>) {
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(bytes), png::Limits { bytes: usize::MAX });
    decoder.ignore_checksums(false);
    let reader = decoder.read_info().unwrap();
    let buffer = vec![0; reader.output_buffer_size().unwrap()];
    (reader, buffer)
}

/// The samples of a PNG, with both checksums verified.
pub fn png_samples(bytes: &[u8]) -> (png::OutputInfo, Vec<u8>) {
    let (mut reader, mut buffer) = png_reader(bytes);
    let info = reader.next_frame(&mut buffer).unwrap();
    reader.finish().unwrap();
    (info, buffer)
}

pub fn png(bytes: &[u8]) -> Bitmap {
    let (info, samples) = png_samples(bytes);
    bitmap(info.width, info.height, &samples)
}

pub fn apng(path: &Path) -> Vec<Shown> {
    let bytes = fs::read(path).unwrap();
    let (mut reader, mut buffer) = png_reader(&bytes);
    let mut canvas = bitmap(reader.info().width, reader.info().height, &buffer);
    let frames = (0..reader.info().animation_control.unwrap().num_frames).map(|_| {
        reader.next_frame(&mut buffer).unwrap();
        let control = reader.info().frame_control.unwrap();
        assert_eq!(
            (control.blend_op, control.dispose_op),
            (png::BlendOp::Source, png::DisposeOp::None)
        );
        paste(
            &mut canvas,
            &bitmap(control.width, control.height, &buffer),
            control.x_offset,
            control.y_offset,
        );
        (
            canvas.clone(),
            f64::from(control.delay_num) / f64::from(control.delay_den),
        )
    });
    frames.collect()
}

pub fn webp(path: &Path) -> Vec<Shown> {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(fs::read(path).unwrap())).unwrap();
    let (width, height) = decoder.dimensions();
    let mut buffer = vec![0; decoder.output_buffer_size().unwrap()];
    let frames = (0..decoder.num_frames()).map(|_| {
        let milliseconds = decoder.read_frame(&mut buffer).unwrap();
        (bitmap(width, height, &buffer), f64::from(milliseconds) / 1000.0)
    });
    frames.collect()
}

pub fn gif(path: &Path) -> Vec<Shown> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(fs::File::open(path).unwrap()).unwrap();
    let clear = Bitmap::from_fn(decoder.width().into(), decoder.height().into(), |_, _| [0; 4]);
    let mut frames = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert!(frame.palette.is_none() && frame.dispose == gif::DisposalMethod::Background);
        let mut canvas = clear.clone();
        let patch = bitmap(frame.width.into(), frame.height.into(), &frame.buffer);
        paste(&mut canvas, &patch, frame.left.into(), frame.top.into());
        frames.push((canvas, f64::from(frame.delay) / 100.0));
    }
    frames
}

pub fn paste(canvas: &mut Bitmap, patch: &Bitmap, left: u32, top: u32) {
    for (row, y) in patch.pixels.chunks(patch.width as usize).zip(top..) {
        canvas.pixels[(y * canvas.width + left) as usize..][..row.len()].copy_from_slice(row);
    }
}
