#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| saddlepoint::fuzzing::notation(bytes));
