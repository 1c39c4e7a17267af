//! Writes a `.vis` file as QATS did, its lost last pixel included.

use xqa::visual::osf::Image;

pub fn encode(images: &[Image], finished: bool) -> Vec<u8> {
    let mut bytes = [0x1234_5678_u32, 4].map(u32::to_be_bytes).concat();
    let mut index = (images.len() as u16).to_be_bytes().to_vec();
    for Image { width, height, codes } in images {
        index.extend([0xfeed_0000, bytes.len() as u32].map(u32::to_be_bytes).concat());
        let weighed = (0..)
            .zip(codes)
            .map(|(at, &code)| (at % width + 1) * (at / width + 1) * u32::from(code));
        let checksum = weighed.fold(0, u32::wrapping_add);
        bytes.extend([0x8765_4321, checksum, width << 16 | height].map(u32::to_be_bytes).concat());
        let mut runs: Vec<_> = codes.chunk_by(u8::eq).collect();
        runs.pop_if(|last| last.len() == 1);
        for run in runs {
            bytes.push(run[0]);
            let mut length = run.len();
            while length > 0x7f {
                bytes.push(length as u8 | 0x80);
                length >>= 7;
            }
            bytes.push(length as u8);
        }
    }
    if finished {
        let offset = (bytes.len() as u32).to_be_bytes();
        bytes[4..8].copy_from_slice(&offset);
        bytes.extend(index);
    }
    bytes
}
