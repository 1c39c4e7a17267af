//! QATS's `.vis` files, written here as QATS wrote them.

use crate::{assert_holds, seeded};
use proptest::prelude::*;
use xqa::visual::osf::{Image, Recording};

#[path = "../classic/osf_file.rs"]
mod osf_file;
use osf_file::encode;

fn decode(bytes: Vec<u8>) -> xqa::base::error::Result<Vec<Image>> {
    let recording = Recording::from_bytes("old.vis".into(), bytes)?;
    (0..recording.sizes().len()).map(|index| recording.image(index)).collect()
}

fn images() -> impl Strategy<Value = Vec<Image>> {
    let image = (1..200u32, 1..5u32, prop::collection::vec((0..12u8, 1..300usize), 1..6));
    let image = image.prop_map(|(width, height, runs)| {
        let codes = runs.iter().cycle().flat_map(|&(code, length)| vec![code; length]);
        Image { width, height, codes: codes.take((width * height) as usize).collect() }
    });
    prop::collection::vec(image, 0..4)
}

#[test]
fn a_lone_last_pixel_comes_back_from_the_checksum() {
    let images = vec![Image { width: 2, height: 2, codes: vec![1, 1, 1, 3] }; 2];
    assert_eq!(decode(encode(&images, true)).unwrap(), images);
}

#[test]
fn a_huge_picture_is_refused_before_it_is_decoded() {
    let mut bytes = encode(&[Image { width: 2, height: 1, codes: vec![1, 1] }], false);
    bytes[16..20].fill(0xff);
    assert_holds(&decode(bytes).unwrap_err().to_string(), "picture 1 has over 16 million pixels");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn pictures_come_back(images in images(), finished: bool) {
        prop_assert_eq!(decode(encode(&images, finished)).unwrap(), images);
    }

    #[test]
    fn a_cut_file_is_refused(images in images(), at: prop::sample::Index) {
        let bytes = encode(&images, true);
        prop_assert!(decode(bytes[..at.index(bytes.len())].to_vec()).is_err());
    }

    #[test]
    fn damage_gives_an_error_or_whole_pictures(images in images(), at: prop::sample::Index, byte: u8) {
        let mut bytes = encode(&images, true);
        *at.get_mut(&mut bytes) = byte;
        for image in decode(bytes).unwrap_or_default() {
            prop_assert_eq!(image.codes.len() as u32, image.width * image.height);
        }
    }
}
