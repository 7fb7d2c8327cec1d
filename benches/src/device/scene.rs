//! A sphere under a sky: something for every binding that the shaders of `assets/` and of the
//! generated tree declare, laid out as their headers say.

use std::f32::consts::{PI, TAU};

use anyhow::Result;
use half::f16;

use super::{Device, Slot};
use crate::tools::Native;

/// The width and height of every picture.
pub const SIZE: usize = 256;
/// The number of 8 by 8 workgroups that span a picture.
pub const GROUPS: usize = SIZE / 8;
const RINGS: usize = 32;
pub const SPHERE_VERTICES: usize = 2 * RINGS * RINGS * 6;

pub const STORAGE_IMAGE: Slot = (2, 2);
pub const WORK_BUFFER: Slot = (2, 3);
pub const TARGET: Slot = (2, 4);

const IDENTITY: [f32; 16] = [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1.];

/// A camera 3 along z that looks at the origin, with its near plane at 1.
const VIEW_PROJECTION: [f32; 16] =
    [2.5, 0., 0., 0., 0., -2.5, 0., 0., 0., 0., -1., -1., 0., 0., 2., 3.];
/// Its inverse, but for a far plane that is not infinitely far.
const INVERSE: [f32; 16] =
    [0.4, 0., 0., 0., 0., -0.4, 0., 0., 0., 0., -2.97, -0.99, 0., 0., 2., 1.];
const SHADOW_VIEW: [f32; 16] =
    [0.8, 0., 0., 0., 0., -0.8, 0., 0., 0., 0., -0.4, 0., 0., 0., 0.5, 1.];

const FRAME_VECTORS: [[f32; 4]; 5] = [
    [2.2, 2.6, 4.0, 9.0],   // cascadeEnds
    [0.0, 0.0, 3.0, 1.5],   // cameraPosition, time
    [0.48, 0.64, 0.6, 1.2], // toSun, exposure
    [3.0, 2.8, 2.5, 0.016], // sunColor, deltaTime
    [0.5, 0.6, 0.7, 0.05],  // fogColor, fogDensity
];

const MATERIAL: [[f32; 4]; 5] = [
    [0.9, 0.5, 0.3, 1.0],   // baseColor
    [0.05, 0.02, 0.0, 0.8], // emission, metallic
    [0.3, 0.3, 0.5, 0.6],   // sheenColor, roughness
    [0.8, 0.2, 0.1, 0.3],   // scatterColor, normalScale
    [0.8, 0.15, 0.3, 0.01], // clearcoat, clearcoatRoughness, alphaCutoff, shadowBias
];

pub fn open(host: &Native) -> Result<Device> {
    let mut device = Device::open(host, &[])?;
    let matrices = [VIEW_PROJECTION, INVERSE, SHADOW_VIEW, SHADOW_VIEW, SHADOW_VIEW, SHADOW_VIEW];
    let frame = [matrices.as_flattened(), FRAME_VECTORS.as_flattened()].concat();
    let stretched = IDENTITY.map(|x| x * 1.1);
    device.push_constants(&bytes(IDENTITY.into_iter().chain([0.0; 4])))?;
    device.bind_buffer((0, 0), "uniform", &bytes(frame))?;
    device.bind_buffer((0, 1), "storage", &bytes((0..8).flat_map(light)))?;
    device.bind_buffer((0, 2), "storage", &bytes((0..SPHERE_VERTICES).flat_map(vertex)))?;
    device.bind_buffer((0, 3), "storage", &bytes([IDENTITY, stretched].concat()))?;
    device.bind_buffer((1, 0), "uniform", &bytes(MATERIAL.concat()))?;
    device.bind_buffer(WORK_BUFFER, "storage", &vec![0; SIZE * SIZE * 32])?;

    let depths = bytes(texels().map(|[u, v]| if (u + v) * 8.0 % 2.0 < 0.4 { 0.0 } else { 1.0 }));
    device.bind_image((0, 4), "shadow", SIZE, &vec![depths; 4])?;
    device.bind_image(
        (0, 5),
        "cube",
        SIZE,
        &[0, 1, 2, 3, 4, 5].map(|face| image(|uv| sky(face, uv))),
    )?;
    device.bind_image(
        (0, 6),
        "2d",
        SIZE,
        &[image(|[u, v]| [1.0 - 0.6 * v, 0.2 * (1.0 - u), 0.0, 1.0])],
    )?;
    for (slot, scale) in
        [((1, 1), 6.), ((1, 2), 3.), ((1, 3), 16.), ((1, 4), 1.), ((2, 0), 4.), ((2, 1), 2.)]
    {
        device.bind_image(slot, "2d", SIZE, &[pattern(scale)])?;
    }
    device.bind_image((1, 5), "array", SIZE, &[1.0, 2.0, 3.0, 5.0].map(pattern))?;
    device.bind_image(STORAGE_IMAGE, "storage", SIZE, &[image(|_| [0.0; 4])])?;
    device.bind_image(TARGET, "target", SIZE, &[image(|_| [0.0; 4])])?;
    Ok(device)
}

fn bytes(floats: impl IntoIterator<Item = f32>) -> Vec<u8> {
    floats.into_iter().flat_map(f32::to_ne_bytes).collect()
}

fn texels() -> impl Iterator<Item = [f32; 2]> {
    (0..SIZE * SIZE)
        .map(|index| [index % SIZE, index / SIZE].map(|x| (x as f32 + 0.5) / SIZE as f32))
}

fn image(color: impl Fn([f32; 2]) -> [f32; 4]) -> Vec<u8> {
    texels().flat_map(color).flat_map(|x| f16::from_f32(x).to_ne_bytes()).collect()
}

/// Waves of colour, with hard edges and transparent spots.
fn pattern(scale: f32) -> Vec<u8> {
    image(|[u, v]| {
        let [x, y] = [u, v].map(|t| (t * scale * TAU).sin());
        [0.55 + 0.4 * x, 0.55 + 0.4 * y, if x * y > 0.0 { 0.95 } else { 0.3 }, 1.0 - 0.9 * x * y]
    })
}

fn sky(face: usize, [_, v]: [f32; 2]) -> [f32; 4] {
    let height = [1.0 - v, 1.0 - v, 1.0, 0.0, 1.0 - v, 1.0 - v][face];
    [0.25 + 0.05 * height, 0.2 + 0.3 * height, 0.15 + 0.75 * height, 1.0]
}

/// A ring of lights around the sphere. Every other one is a spot.
fn light(index: usize) -> [f32; 12] {
    let (y, x) = (index as f32 * TAU / 8.0).sin_cos();
    let spot = (index % 2) as f32;
    let [red, blue] = [0.5 + 0.5 * x, 0.5 + 0.5 * y];
    [
        1.5 * x,
        1.5 * y,
        1.2,
        2.0,
        red,
        0.3,
        blue,
        4.0 * spot,
        -0.8 * x,
        -0.8 * y,
        -0.6,
        1.0 - 4.0 * spot,
    ]
}

fn vertex(index: usize) -> [f32; 16] {
    let (quad, (right, down)) =
        (index / 6, [(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)][index % 6]);
    let u = (quad / RINGS + right) as f32 / (2 * RINGS) as f32;
    let v = (quad % RINGS + down) as f32 / RINGS as f32;
    let ((sin_u, cos_u), (sin_v, y)) = ((u * TAU).sin_cos(), (v * PI).sin_cos());
    let (x, z) = (sin_u * sin_v, cos_u * sin_v);
    let pack = |channels: [f32; 4]| f32::from_le_bytes(channels.map(|c| (c * 255.0).round() as u8));
    let (color, joints) =
        (pack([1.0, 1.0 - 0.5 * v, sin_v, 0.25]), f32::from_le_bytes([0, 1, 0, 0]));
    let (lightmap_uv, weights) = (pack([0.0, u, 0.0, 0.4 * v]), pack([v, 1.0 - v, 0.0, 0.0]));
    [x, y, z, color, x, y, z, joints, cos_u, 0.0, -sin_u, 1.0, u, v, lightmap_uv, weights]
}
