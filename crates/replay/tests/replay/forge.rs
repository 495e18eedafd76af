//! Takes files apart and seals them again, by the specification alone.

/// A file's chunks as tags and payloads, read as `docs/formats.md` says.
pub fn split(file: &[u8]) -> Vec<(u8, Vec<u8>)> {
    let (mut rest, mut chunks) = (&file[8..], Vec::new());
    while !rest.is_empty() {
        let length = u32::from_le_bytes(rest[1..5].try_into().unwrap()) as usize;
        chunks.push((rest[0], rest[9..9 + length].to_vec()));
        rest = &rest[9 + length + 8..];
    }
    chunks
}

/// A file of these chunks, sealed as `docs/formats.md` says.
pub fn join(magic: &[u8], chunks: &[(u8, Vec<u8>)]) -> Vec<u8> {
    let mut file = magic.to_vec();
    for (tag, payload) in chunks {
        let (from, length) = (file.len() - 8, payload.len() as u32);
        file.extend(
            [&[*tag][..], &length.to_le_bytes(), &(!length).to_le_bytes(), payload].concat(),
        );
        let seal = blake3::hash(&file[from..]);
        file.extend(&seal.as_bytes()[..8]);
    }
    file
}

/// Edits a file's chunks, and makes its seals right again.
pub fn forge(file: &[u8], edit: impl FnOnce(&mut Vec<(u8, Vec<u8>)>)) -> Vec<u8> {
    let mut chunks = split(file);
    edit(&mut chunks);
    join(&file[..8], &chunks)
}
