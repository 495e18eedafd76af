#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = fixmunk_fuzz::png(bytes);
});
