//! Feeds every reader of users' text. The first byte picks the reader, and the rest is the file.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [reader, file @ ..] = data {
        puzzlelab::internals::read(*reader, file);
    }
});
