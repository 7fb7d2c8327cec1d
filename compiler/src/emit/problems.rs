//! What shows only once the module is put together.

use crate::base::problem::problems;

problems! {
    Error unknown_resource() = "a texture, sampler, buffer or interpolated input is chosen at run time, or is never given a value",
        "Vulkan must know each one as it compiles: branch around its uses, or index an array of them";
    Error oversized(labels, values) = "SPIR-V allows at most {labels} labels in a `switch`, and {values} values in one constructor";
    Error target_too_old(feature, minor) = "this shader uses {feature}, which needs SPIR-V 1.{minor}",
        "choose a newer target with `--target-env`";
}
