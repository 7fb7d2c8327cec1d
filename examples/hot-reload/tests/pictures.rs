//! Runs the example, and looks at its pictures.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::process::Command;

fn pixels(path: &Path) -> Vec<[u8; 4]> {
    let decoder = png::Decoder::new(BufReader::new(File::open(path).unwrap()));
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes.as_chunks().0.to_vec()
}

/// The percentage of pixels in which one channel is well above another.
fn share(pixels: &[[u8; 4]], high: usize, low: usize) -> usize {
    let has_hue = |pixel: &&[u8; 4]| pixel[high].saturating_sub(pixel[low]) > 50;
    100 * pixels.iter().filter(has_hue).count() / pixels.len()
}

#[test]
#[ignore = "needs a Vulkan driver; .ci/run gives it lavapipe"]
fn the_edit_turns_the_blue_lattice_to_gold() {
    let folder = tempfile::tempdir().unwrap();
    let run = Command::new(env!("CARGO_BIN_EXE_hot-reload")).arg(folder.path()).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    let loaded = String::from_utf8(run.stdout).unwrap();
    assert_eq!(loaded, "loaded scene.frag\nloaded screen.vert\nloaded scene.frag\n");

    let [before, after] = ["before.png", "after.png"].map(|name| pixels(&folder.path().join(name)));
    let (red, blue) = (0, 2);
    assert!((10..40).contains(&share(&before, blue, red)) && share(&before, red, blue) == 0);
    assert!((10..40).contains(&share(&after, red, blue)) && share(&after, blue, red) == 0);
    let backdrop = ..before.len() / 20;
    assert_eq!(before[backdrop], after[backdrop]);

    for (name, drawn) in [("before.png", before), ("after.png", after)] {
        let shown = pixels(&Path::new(env!("CARGO_MANIFEST_DIR")).join(name));
        let channels = drawn.as_flattened().iter().zip(shown.as_flattened());
        let distance: usize = channels.map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
        assert!(distance < 4 * drawn.len(), "{name} is not the picture that the README shows");
    }
}
