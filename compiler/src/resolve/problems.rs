//! Features that a unit's version, extensions, stage or target lack.

use crate::base::problem::problems;

problems! {
    Error missing_extension(subject, extension) = "{subject} needs the extension {extension}",
        "add `#extension {extension} : require`";
    Error missing_version(subject, version) = "{subject} needs `#version {version}` or later";
    Error wrong_profile(subject, language) = "{subject} is not a part of {language}";
    Error wrong_stage(subject, stage) = "{subject} is not available in {stage} shaders";
    Error no_derivatives(subject, stage) = "{subject} needs derivatives, which this {stage} shader does not have",
        "in compute, task and mesh shaders, `GL_KHR_compute_shader_derivatives` has `layout(derivative_group_quadsKHR) in;`";
    Error old_spirv(subject, minor) = "{subject} needs SPIR-V 1.{minor}",
        "choose a newer target with `--target-env`";
    Warning extension_used(subject, extension) = "{subject} uses the extension {extension}";
}
