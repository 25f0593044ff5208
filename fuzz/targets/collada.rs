#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| nearmiss_fuzz::read_mesh("mesh.dae", bytes));
