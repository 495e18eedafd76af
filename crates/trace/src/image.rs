//! From a PNG to its opaque pixels.

use std::io::Cursor;

use fixmunk_math::{Vec2, vec2};
use png::{Decoder, Transformations};

use crate::TraceError;
use crate::region::{Region, Run};

/// The most pixels along a side.
pub const MAX_SIDE: u32 = 8192;

/// The pixels whose alpha is at least `threshold`, and the image's size.
pub fn opaque_pixels(png: &[u8], threshold: u8) -> Result<(Region, Vec2), TraceError> {
    let mut decoder = Decoder::new(Cursor::new(png));
    // Every colour type then has 8 bits a sample, and alpha last.
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    let mut reader = decoder.read_info()?;
    let (width, height) = reader.info().size();
    let length = reader.output_buffer_size().filter(|_| width.max(height) <= MAX_SIDE);
    let mut samples = vec![0; length.ok_or(TraceError::TooLarge(width, height))?];
    let frame = reader.next_frame(&mut samples)?;
    let mut runs: Vec<Run> = Vec::new();
    for (y, row) in (0..).zip(samples[..frame.buffer_size()].chunks_exact(frame.line_size)) {
        let pixels = (0..).zip(row.chunks_exact(frame.color_type.samples()));
        for (x, _) in pixels.filter(|(_, pixel)| pixel.last() >= Some(&threshold)) {
            match runs.last_mut() {
                Some(run) if (run.y, run.end) == (y, x) => run.end += 1,
                _ => runs.push(Run { y, start: x, end: x + 1 }),
            }
        }
    }
    Ok((Region { runs }, vec2(width as i32, height as i32)))
}
