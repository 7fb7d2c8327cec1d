//! What must hold for any bytes that shaderc-watch reads. `fuzz/run` gives these checks to libFuzzer.

mod driver;
mod shader;

pub struct Target {
    pub name: &'static str,
    /// Panics if the bytes show a fault.
    pub check: fn(&[u8]),
    /// Sound inputs to start from, besides those that `fuzz/run` makes.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub fn targets() -> impl Iterator<Item = &'static Target> {
    shader::TARGETS.iter().chain(driver::TARGETS)
}
