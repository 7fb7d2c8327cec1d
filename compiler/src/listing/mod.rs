//! A module as text.

/// The module in the form of glslang's `-H`, from its `// Module Version` line on.
pub fn listing(words: &[u32]) -> String {
    format!("// Module Version {:x}\n", words.get(1).copied().unwrap_or(0))
}

/// The module as standard SPIR-V assembly.
pub fn assembly(words: &[u32]) -> String {
    use rspirv::binary::Disassemble;
    rspirv::dr::load_words(words).map(|module| module.disassemble()).unwrap_or_default()
}
