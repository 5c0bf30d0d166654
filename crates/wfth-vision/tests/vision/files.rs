//! PNG and JPEG.

use std::io::Cursor;

use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, LumaA, Rgba};
use wfth_model::Rect;
use wfth_model::driver::Picture;
use wfth_vision::{decode, encode_jpeg, encode_png, load};

use crate::sheet::{Sheet, painted};

#[test]
fn a_png_reads_back_the_same() {
    let picture = Sheet::at(100).picture;
    let read = decode(&encode_png(&picture).unwrap()).unwrap();
    assert_eq!(
        (read.rect, read.rgb),
        (Rect::new(0, 0, 480, 160), picture.rgb)
    );
    assert!(encode_png(&Picture::default()).is_err());
}

#[test]
fn every_colour_type_is_read_and_what_is_transparent_is_white() {
    let pictures: [(DynamicImage, _, _); 4] = [
        (
            ImageBuffer::from_pixel(1, 1, Luma([0x4040_u16])).into(),
            ImageFormat::Png,
            [64; 3],
        ),
        (
            ImageBuffer::from_pixel(1, 1, LumaA([0_u8, 0])).into(),
            ImageFormat::Png,
            [255; 3],
        ),
        (
            ImageBuffer::from_pixel(1, 1, Rgba([1_u8, 2, 3, 255])).into(),
            ImageFormat::Png,
            [1, 2, 3],
        ),
        (
            ImageBuffer::from_pixel(1, 1, Luma([128_u8])).into(),
            ImageFormat::Jpeg,
            [128; 3],
        ),
    ];
    for (picture, format, expected) in pictures {
        let mut file = Cursor::new(Vec::new());
        picture.write_to(&mut file, format).unwrap();
        assert_eq!(decode(file.get_ref()).unwrap().rgb, expected);
    }
}

#[test]
fn a_file_that_is_no_picture_or_too_large_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let png = encode_png(&Sheet::at(100).picture).unwrap();
    let mut vast = encode_jpeg(&painted(8, 8, |_, _| [0; 3]), 90).unwrap();
    let frame = vast
        .windows(2)
        .position(|marker| marker == [0xFF, 0xC0])
        .unwrap();
    vast[frame + 5..frame + 9].fill(0x30);
    for (bytes, expected) in [
        (&b""[..], "not a PNG or JPEG"),
        (
            b"version https://git-lfs.github.com/spec/v1\n",
            "git lfs pull",
        ),
        (&png[..png.len() / 2], "damaged"),
        (&vast, "more than the limit"),
    ] {
        let path = folder.path().join("図.png");
        std::fs::write(&path, bytes).unwrap();
        let error = load(&path).unwrap_err().to_string();
        assert!(
            error.contains(expected) && error.contains("図.png"),
            "{error}"
        );
    }
}
