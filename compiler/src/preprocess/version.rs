//! `#version`, and which stages each version has.

use super::problems;
use super::run::{Carried, Preprocessor, Source};
use super::trace::Spot;
use crate::base::Problem;
use crate::glsl::Extension::*;
use crate::glsl::Gate;
use crate::lex::{Directive, DirectiveKind};
use crate::options::{Profile, Stage, Version};

const DESKTOP_VERSIONS: [u16; 10] = [140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
const ES_VERSIONS: [u16; 2] = [310, 320];

impl<'db, T: Carried> Preprocessor<'db, T> {
    /// Settles the version before anything else is read, and says where it stands.
    pub fn read_version(&mut self, source: Source<'db>) -> Spot {
        let mut directives = source.lexed.directives.iter();
        let directive = directives.find(|line| matches!(line.kind, DirectiveKind::Version { .. }));
        let spot = source.spot(directive.map_or(0, |directive| directive.start + 1));
        let version = match (self.setup.forced_version, directive) {
            (Some(version), _) => Some(version),
            (None, Some(directive)) => self.written_version(source, directive),
            (None, None) => {
                self.stop(spot, problems::missing_version());
                None
            }
        };
        match version.map(|version| (version, unsupported(version))) {
            Some((Version { number, profile: Profile::Compatibility }, None)) => {
                self.version = Version { number, profile: Profile::Core };
                self.report(spot, problems::compatibility_profile());
            }
            Some((version, None)) => self.version = version,
            Some((_, Some(problem))) => self.stop(spot, problem),
            None => {}
        }
        spot
    }

    fn written_version(&mut self, source: Source<'db>, directive: &Directive) -> Option<Version> {
        let mut operands = source.operands(directive);
        let mut word = || operands.next().map(|token| self.spelling(token));
        let (number, profile) = (word().and_then(|number| number.parse().ok()), word());
        let version = number.and_then(|number| match profile {
            None => Some(Version { number, profile: Profile::Core }),
            Some("core") if number >= 150 => Some(Version { number, profile: Profile::Core }),
            Some("compatibility") => Some(Version { number, profile: Profile::Compatibility }),
            Some("es") => Some(Version { number, profile: Profile::Es }),
            Some(_) => None,
        });
        match version {
            Some(_) => self.expect_end(operands),
            None => self.malformed(source, directive, "#version 450` or `#version 320 es"),
        }
        version
    }

    pub fn check_version_place(&mut self, source: Source, directive: &Directive) {
        let spot = source.spot(directive.start + 1);
        if directive.start != 0 || self.open != [self.setup.source] {
            self.report(spot, problems::misplaced_version());
        } else if directive.kind == (DirectiveKind::Version { late_for_es: true }) {
            self.report(spot, problems::late_es_version());
        }
    }

    pub fn check_stage(&mut self, spot: Spot) {
        let Some(stage) = self.stage() else { return };
        let gate = stage_gate(stage);
        if gate.is_open(self.version, &self.enabled.union(self.requested)) {
            return;
        }
        let profile = if self.version.is_es() { " es" } else { "" };
        let help = match (gate.core_from(self.version), gate.extensions) {
            (Some(number), _) => format!("use `#version {number}{profile}`"),
            (None, [extension, ..]) => format!("add `#extension {extension} : require`"),
            (None, []) => format!("use `#version {}`", gate.desktop),
        };
        self.report(spot, problems::stage_not_in_version(stage).with_help(help));
    }
}

fn unsupported(version: Version) -> Option<Problem> {
    let Version { number, profile } = version;
    match profile {
        Profile::Core | Profile::Compatibility if DESKTOP_VERSIONS.contains(&number) => None,
        Profile::Es if ES_VERSIONS.contains(&number) => None,
        Profile::Core if ES_VERSIONS.contains(&number) => Some(problems::version_needs_es(number)),
        Profile::Core | Profile::Compatibility => Some(problems::unsupported_version(number)),
        Profile::Es => Some(problems::unsupported_version(format_args!("{number} es"))),
    }
}

fn stage_gate(stage: Stage) -> Gate {
    match stage {
        Stage::Vertex | Stage::Fragment => Gate::ALWAYS,
        Stage::TessControl | Stage::TessEvaluation => Gate::since(400, 320).or(&[
            EXT_tessellation_shader,
            OES_tessellation_shader,
            ARB_tessellation_shader,
        ]),
        Stage::Geometry => Gate::since(150, 320).or(&[EXT_geometry_shader, OES_geometry_shader]),
        Stage::Compute => Gate::since(430, 310).or(&[ARB_compute_shader]),
        Stage::Task | Stage::Mesh => Gate::extension(&[EXT_mesh_shader, NV_mesh_shader]),
        _ => Gate::desktop(460),
    }
}
