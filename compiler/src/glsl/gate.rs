//! Where a feature of the language is available.

use super::{Extension, Extensions};
use crate::options::{Stage, Version};

/// A version that no shader has.
const NEVER: u16 = u16::MAX;

/// A feature is available in its stages, from its version on or under any of its extensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gate {
    pub desktop: u16,
    pub es: u16,
    pub extensions: &'static [Extension],
    pub stages: Stages,
    /// The least minor version of SPIR-V.
    pub spirv: u8,
}

impl Gate {
    pub const ALWAYS: Gate = Gate::since(0, 0);

    pub const fn since(desktop: u16, es: u16) -> Gate {
        Gate { desktop, es, extensions: &[], stages: Stages::ALL, spirv: 0 }
    }

    /// Not a part of ESSL.
    pub const fn desktop(version: u16) -> Gate {
        Gate::since(version, NEVER)
    }

    /// Not a part of desktop GLSL.
    pub const fn es(version: u16) -> Gate {
        Gate::since(NEVER, version)
    }

    pub const fn extension(any_of: &'static [Extension]) -> Gate {
        Gate::since(NEVER, NEVER).or(any_of)
    }

    pub const fn or(self, any_of: &'static [Extension]) -> Gate {
        Gate { extensions: any_of, ..self }
    }

    pub const fn only_in(self, stages: Stages) -> Gate {
        Gate { stages, ..self }
    }

    pub const fn with_spirv(self, minor: u8) -> Gate {
        Gate { spirv: minor, ..self }
    }

    /// The version from which the feature is a part of the language of `version`.
    pub fn core_from(&self, version: Version) -> Option<u16> {
        Some(if version.is_es() { self.es } else { self.desktop }).filter(|&from| from != NEVER)
    }

    #[inline]
    pub fn is_core(&self, version: Version) -> bool {
        version.number >= if version.is_es() { self.es } else { self.desktop }
    }

    /// Whether version and extensions admit the feature, in its stages.
    pub fn is_open(&self, version: Version, enabled: &Extensions) -> bool {
        self.is_core(version) || enabled.contains_any(self.extensions)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stages(u16);

impl Stages {
    pub const ALL: Stages = Stages(u16::MAX);
    pub const VERTEX: Stages = Stages::of(&[Stage::Vertex]);
    pub const GEOMETRY: Stages = Stages::of(&[Stage::Geometry]);
    pub const FRAGMENT: Stages = Stages::of(&[Stage::Fragment]);
    pub const COMPUTE: Stages = Stages::of(&[Stage::Compute]);
    pub const TASK: Stages = Stages::of(&[Stage::Task]);
    pub const MESH: Stages = Stages::of(&[Stage::Mesh]);
    pub const TESSELLATION: Stages = Stages::of(&[Stage::TessControl, Stage::TessEvaluation]);
    pub const WORKGROUP: Stages = Stages::of(&[Stage::Compute, Stage::Task, Stage::Mesh]);
    pub const RAY_TRACING: Stages = Stages::of(&[
        Stage::RayGeneration,
        Stage::Intersection,
        Stage::AnyHit,
        Stage::ClosestHit,
        Stage::Miss,
        Stage::Callable,
    ]);

    /// Fragment shaders, and any shader whose invocations form derivative groups.
    pub const DERIVATIVES: Stages = Stages::FRAGMENT.and(Stages::DERIVATIVE_GROUPS);
    pub const DERIVATIVE_GROUPS: Stages = Stages(1 << 15);

    pub const fn of(stages: &[Stage]) -> Stages {
        match stages {
            [] => Stages(0),
            [first, rest @ ..] => Stages(1 << *first as u16).and(Stages::of(rest)),
        }
    }

    /// The stages of both.
    pub const fn and(self, other: Stages) -> Stages {
        Stages(self.0 | other.0)
    }

    pub const fn except(self, other: Stages) -> Stages {
        Stages(self.0 & !other.0)
    }

    pub const fn overlaps(self, other: Stages) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn contains(self, stage: Stage) -> bool {
        self.0 >> stage as u16 & 1 == 1
    }
}
