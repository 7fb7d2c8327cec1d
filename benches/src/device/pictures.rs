//! Runs every shader of `assets/` at each level, and holds the result against that of glslc's
//! unoptimised module.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use half::f16;

use super::scene::{self, GROUPS, SIZE, SPHERE_VERTICES, STORAGE_IMAGE, TARGET, WORK_BUFFER};
use super::{Device, Slot};
use crate::tools::{Native, reference_module};
use crate::unit::{Level, Unit, new_session, project_path, shaders_under};

/// A driver may round differently in code of another shape. This is a step of an 8-bit display.
const TOLERANCE: f32 = 1.0 / 255.0;
/// The share of values that may differ by more, where rounding tips a comparison.
const OUTLIERS: f32 = 0.001;

pub struct Pass {
    /// A compute shader, or a fragment shader and its vertex shader.
    files: &'static [&'static str],
    defines: &'static str,
    result: Slot,
}

const fn pass(files: &'static [&'static str], defines: &'static str, result: Slot) -> Pass {
    Pass { files, defines, result }
}

const PBR: &[&str] = &["forward/pbr.frag", "forward/mesh.vert"];
const SHADOW: &[&str] = &["shadow/moments.frag", "shadow/caster.vert"];
const FULLSCREEN: &str = "post/fullscreen.vert";

pub const PASSES: &[Pass] = &[
    pass(PBR, "", TARGET),
    pass(PBR, "NORMAL_MAP=0 SHADOWS=0 SHEEN=1 SUBSURFACE=1 VERTEX_COLOR=1", TARGET),
    pass(PBR, "SKINNED=1 SHADOWS=1 CLEARCOAT=1 EMISSIVE=1 LIGHTMAP=1 FOG=1 ALPHA_TEST=1", TARGET),
    pass(SHADOW, "", TARGET),
    pass(SHADOW, "SKINNED=1 ALPHA_TEST=1", TARGET),
    pass(&["forward/sky.frag", FULLSCREEN], "", TARGET),
    pass(&["post/antialias.frag", FULLSCREEN], "", TARGET),
    pass(&["post/bloom_down.frag", FULLSCREEN], "", TARGET),
    pass(&["post/bloom_up.frag", FULLSCREEN], "", TARGET),
    pass(&["post/halftone.frag.hlsl", FULLSCREEN], "", TARGET),
    pass(&["post/ssao.frag", FULLSCREEN], "", TARGET),
    pass(&["post/tonemap.frag", FULLSCREEN], "", TARGET),
    pass(&["post/tonemap.frag", FULLSCREEN], "CURVE=reinhard BLOOM=1 VIGNETTE=1", TARGET),
    pass(&["compute/blur.comp"], "", STORAGE_IMAGE),
    pass(&["compute/blur.comp"], "VERTICAL=1 RADIUS=12", STORAGE_IMAGE),
    pass(&["compute/brdf_table.comp"], "", STORAGE_IMAGE),
    pass(&["compute/cull_lights.comp"], "", WORK_BUFFER),
    pass(&["compute/histogram.comp"], "", WORK_BUFFER),
    pass(&["compute/particles.comp"], "WIND=1", WORK_BUFFER),
];

impl Pass {
    pub fn units(&self) -> Vec<Unit> {
        let defines = self.defines.split(' ').filter_map(|define| define.split_once('='));
        let defines: Vec<_> = defines.map(|(name, value)| (name.into(), value.into())).collect();
        let unit = |file| Unit {
            defines: defines.clone(),
            ..Unit::new(project_path("assets").join(file))
        };
        self.files.iter().map(unit).collect()
    }

    /// The values that the pass leaves, with its modules from `compile`.
    fn run(
        &self,
        device: &mut Device,
        compile: impl Fn(&Unit) -> Result<Vec<u8>>,
    ) -> Result<Vec<f32>> {
        let modules = self.units().iter().map(compile).collect::<Result<Vec<_>>>()?;
        let vertices = if self.files.contains(&FULLSCREEN) { 3 } else { SPHERE_VERTICES };
        match &modules[..] {
            [fragment, vertex] => device.prepare_draw(vertex, fragment, vertices)?,
            compute => device.prepare_dispatch(&compute.concat(), GROUPS)?,
        }
        device.run()?;
        let bytes = device.read(self.result)?;
        Ok(if self.result == WORK_BUFFER {
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|&word| integer_or_float(u32::from_ne_bytes(word)))
                .collect()
        } else {
            bytes.as_chunks().0.iter().map(|&half| f16::from_ne_bytes(half).to_f32()).collect()
        })
    }
}

/// The buffers hold small counts and masks, whose bits as floats would be denormal.
fn integer_or_float(word: u32) -> f32 {
    let float = f32::from_bits(word);
    if float.is_subnormal() { word as f32 } else { float }
}

pub fn run(save: Option<&Path>) -> Result<()> {
    let covered: Vec<_> = PASSES.iter().flat_map(Pass::units).map(|unit| unit.file).collect();
    for shader in shaders_under(&project_path("assets"))? {
        ensure!(covered.contains(&shader.file), "no pass runs {}", shader.file.display());
    }
    let mut device = scene::open(&Native::vulkan_host()?)?;
    let session = new_session();
    let mut failures = 0;
    println!("the largest difference from glslc's picture, at -O0, -O and -Os");
    for (index, pass) in PASSES.iter().enumerate() {
        let name = format!("{} {}", pass.files[0], pass.defines);
        let expected = pass.run(&mut device, reference_module)?;
        if let Some(folder) = save.filter(|_| pass.result != WORK_BUFFER) {
            fs::create_dir_all(folder)?;
            fs::write(folder.join(format!("{index:02}.ppm")), portable_pixmap(&expected))?;
        }
        let shows_something = expected.chunks(4).any(|texel| texel != &expected[..4]);
        ensure!(
            shows_something && expected.iter().all(|x| x.is_finite()),
            "{name} is blank or broken"
        );
        for level in Level::ALL {
            let ours = pass.run(&mut device, |unit| unit.at(level).compile(&session))?;
            let (largest, alike) = compare(&expected, &ours);
            print!("{largest:9.5}{}", if alike { "  " } else { " !" });
            failures += usize::from(!alike);
        }
        println!("{name}");
    }
    ensure!(failures == 0, "{failures} pictures differ (marked with !)");
    println!("all {} passes agree", PASSES.len());
    Ok(())
}

/// The largest difference, and whether the two are alike.
fn compare(expected: &[f32], actual: &[f32]) -> (f32, bool) {
    let difference =
        |(a, b): (&f32, &f32)| if b.is_finite() { (a - b).abs() } else { f32::INFINITY };
    let differences: Vec<f32> = expected.iter().zip(actual).map(difference).collect();
    let outliers = differences.iter().filter(|&&difference| difference > TOLERANCE).count();
    let written = expected.iter().filter(|&&value| value != 0.0).count();
    (differences.into_iter().fold(0.0, f32::max), outliers as f32 <= OUTLIERS * written as f32)
}

fn portable_pixmap(picture: &[f32]) -> Vec<u8> {
    let mut file = format!("P6 {SIZE} {SIZE} 255\n").into_bytes();
    file.extend(picture.chunks(4).flat_map(|texel| &texel[..3]).map(|x| (x.sqrt() * 255.0) as u8));
    file
}
