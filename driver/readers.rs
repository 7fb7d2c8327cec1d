//! The readers of the driver's files, on bytes, for fuzzing. Each touches no file, and panics only
//! if the reader has a bug.

use crate::pack::Pack;

/// Reads a manifest, and expands it over a small made-up tree. Gives whether it was accepted.
pub fn manifest(bytes: &[u8]) -> bool {
    let (root, out) = ("/tree".as_ref(), "/tree/out".as_ref());
    let files = ["a.frag", "a.vert", "fx/blur.comp.glsl", "fx/lit.hlsl"];
    let Ok(plan) = crate::project::plan_in_memory(bytes, root, &files, out) else { return false };
    let bundles = plan.bundles.iter().map(|bundle| (*bundle.path).into());
    for path in plan.units.iter().flat_map(|unit| unit.files()).chain(bundles) {
        assert!(crate::disk::tidy(&path).starts_with(out), "{} is outside", path.display());
    }
    true
}

/// Gives whether the bytes are a pack.
pub fn pack(bytes: &[u8]) -> bool {
    let Ok(pack) = Pack::new(bytes) else { return false };
    pack.iter().for_each(|(key, module)| assert_eq!(pack.get(key), Some(module)));
    true
}

/// Reads the bytes as a journal, and as a build state without its 16 bytes of header and checksum.
/// Gives whether they are a state.
pub fn state(bytes: &[u8]) -> bool {
    assert!(crate::build::decode_journal(bytes).1 <= bytes.len());
    crate::build::State::decode(bytes).map(|mut state| state.compact()).is_some()
}
