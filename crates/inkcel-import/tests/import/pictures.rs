//! Pictures and text.

use image::ImageFormat;
use inkcel_import::{ErrorKind, Importer};

use crate::support::*;

/// The same two rows as [`picture`], in each format that is not simply the `image` crate's.
pub fn wrapped() -> [Vec<u8>; 3] {
    let header = [
        &b"8BPS\0\x01\0\0\0\0\0\0\0\x03\0\0\0\x02\0\0\0\x02\0\x08\0\x03"[..],
        &[0; 12],
    ]
    .concat();
    let raw = [&header[..], &[0, 0], &[255, 255, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255]].concat();
    let rows = [255, 255, 1, 0, 0, 255, 0, 255, 0, 255, 0, 255, 255];
    let packed = [&header[..], &[0, 1], &[0, 2, 0, 3, 0, 2, 0, 2, 0, 2, 0, 2], &rows].concat();
    let mut words = [0u32; 32];
    words[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x1007, 2, 2]);
    words[19..22].copy_from_slice(&[32, 4, u32::from_le_bytes(*b"DXT1")]);
    let dds = [
        bytemuck::cast_slice(&words),
        &[0x00, 0xf8, 0x1f, 0x00, 0x00, 0x55, 0, 0][..],
    ]
    .concat();
    [raw, packed, dds]
}

#[test]
fn every_format_is_known_by_its_content() {
    let common = [
        ImageFormat::Png,
        ImageFormat::Tga,
        ImageFormat::Bmp,
        ImageFormat::WebP,
        ImageFormat::Tiff,
        ImageFormat::Gif,
    ];
    let folder = Folder::new();
    for bytes in common.map(|format| picture(RED, format)).into_iter().chain(wrapped()) {
        let bitmap = Importer::default()
            .image(&folder.write("misnamed.jpg", bytes))
            .unwrap()
            .decode()
            .unwrap();
        assert_eq!(bitmap.pixels, [RED, RED, [0, 0, 255, 255], [0, 0, 255, 255]]);
    }
}

#[test]
fn a_panorama_is_linear_light() {
    let folder = Folder::new();
    let ordinary = Importer::default()
        .panorama(&folder.write("a.png", picture([188, 0, 255, 255], ImageFormat::Png)))
        .unwrap();
    assert_near(ordinary.at(0, 0).map(f64::from), [0.503, 0.0, 1.0], 1e-3);
    for name in ["a.hdr", "a.exr"] {
        image::Rgb32FImage::from_pixel(2, 1, [8.0, 0.5, 0.0].into())
            .save(folder.path(name))
            .unwrap();
        assert_eq!(
            Importer::default().panorama(&folder.path(name)).unwrap().at(1, 0),
            [8.0, 0.5, 0.0]
        );
    }
}

/// The header of a TGA file, with no pixels.
pub fn claiming(side: u16) -> Vec<u8> {
    [
        &[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0][..],
        &side.to_le_bytes(),
        &side.to_le_bytes(),
        &[32, 8],
    ]
    .concat()
}

#[test]
fn a_huge_picture_is_refused_from_its_header() {
    assert_eq!(
        Importer::default()
            .image(&Folder::new().write("a.tga", claiming(20_000)))
            .unwrap_err()
            .kind(),
        ErrorKind::Limit
    );
}

#[test]
fn text_follows_its_byte_order_mark() {
    let folder = Folder::new();
    for bytes in [&b"\xef\xbb\xbfab"[..], b"\xff\xfea\0b\0", b"\xfe\xff\0a\0b", b"ab"] {
        assert_eq!(Importer::default().text(&folder.write("a.toml", bytes)).unwrap(), "ab");
    }
    assert_eq!(
        Importer::default().text(&folder.path("b.toml")).unwrap_err().kind(),
        ErrorKind::NotFound
    );
}

fn decoded(bytes: impl AsRef<[u8]>) -> Vec<[u8; 4]> {
    let folder = Folder::new();
    Importer::default()
        .image(&folder.write("a", bytes))
        .unwrap()
        .decode()
        .unwrap()
        .pixels
}

#[test]
fn the_fourth_byte_of_a_bmp_is_alpha_unless_all_are_zero() {
    let header: [u32; 13] = [62, 0, 54, 40, 2, 1, 1 | 32 << 16, 0, 8, 0, 0, 0, 0];
    let bmp = |alpha: u8| [b"BM", bytemuck::cast_slice(&header), &[0, 0, 255, alpha, 0, 0, 255, 0]].concat();
    assert_eq!(
        [200, 0].map(|alpha| decoded(bmp(alpha))),
        [[[255, 0, 0, 200], [255, 0, 0, 0]], [RED; 2]]
    );
}

#[test]
fn the_white_under_a_psd_is_taken_out() {
    let header = [
        &b"8BPS\0\x01\0\0\0\0\0\0\0\x04\0\0\0\x01\0\0\0\x01\0\x08\0\x03"[..],
        &[0; 8],
    ]
    .concat();
    let psd = |layers: i16| {
        [
            &header[..],
            &[0, 0, 0, 6, 0, 0, 0, 2],
            &layers.to_be_bytes(),
            &[0, 0, 255, 204, 204, 51],
        ]
        .concat()
    };
    assert_eq!(decoded(psd(-1)), [[255, 0, 0, 51]]);
    assert_eq!(
        decoded(psd(1)),
        [[255, 204, 204, 51]],
        "a painted channel leaves the colours alone"
    );
}

#[test]
fn uncompressed_dds_follows_its_masks() {
    let dds = |layout: [u32; 5], pixel: &[u8]| {
        let mut words = [0u32; 32];
        words[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x1007, 1, 1]);
        words[19..26].copy_from_slice(&[32, layout[0], 0, layout[1], layout[2], layout[3], layout[4]]);
        decoded([bytemuck::cast_slice(&words), pixel].concat())[0]
    };
    assert_eq!(dds([0x40, 32, 0xff0000, 0xff00, 0xff], &[1, 2, 3, 0]), [3, 2, 1, 255]);
    assert_eq!(dds([0x40, 16, 0xf800, 0x7e0, 0x1f], &[0, 0xf8]), RED);
    assert_eq!(dds([0x20000, 8, 0xff, 0, 0], &[77]), [77, 77, 77, 255]);
}
