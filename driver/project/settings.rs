//! Compiler options as one layer gives them: the manifest, a profile, a shader or the command line.

use crate::compiler::options::{
    BindingShift, Conventions, DebugInfo, HlslVersion, Macro, OptimizationLevel, Options,
    RelaxedRules, ResourceKind, SpirvVersion, Stage, Target,
};
use crate::plan::{Axis, Choice, set_macro};
use crate::spelling;
use std::path::{Path, PathBuf};
use std::str::FromStr;

pub const TARGETS: &[&str] =
    &["vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "vulkan1.4", "opengl"];

pub const OPTIMIZATION_LEVELS: &[(&str, OptimizationLevel)] = &[
    ("none", OptimizationLevel::None),
    ("size", OptimizationLevel::Size),
    ("performance", OptimizationLevel::Performance),
];

pub const DEBUG_LEVELS: &[(&str, DebugInfo)] = &[
    ("none", DebugInfo::Stripped),
    ("names", DebugInfo::Names),
    ("lines", DebugInfo::Lines),
    ("full", DebugInfo::NonSemantic { source: true }),
];

/// Whether each is HLSL.
pub const LANGUAGES: &[(&str, bool)] = &[("glsl", false), ("hlsl", true)];

pub const CONVENTIONS: &[(&str, Conventions)] =
    &[("dxc", Conventions::Dxc), ("glslang", Conventions::Glslang)];

pub const REGISTER_CLASSES: &[(&str, ResourceKind)] = &[
    ("b", ResourceKind::UniformBuffer),
    ("s", ResourceKind::Sampler),
    ("t", ResourceKind::Texture),
    ("u", ResourceKind::UnorderedAccess),
];

/// Sets an option that is on or off.
pub type Switch = fn(&mut Options, bool);

pub const SWITCHES: &[(&str, Switch)] = &[
    ("auto-bindings", |options, on| options.interface.auto_bindings = on),
    ("auto-locations", |options, on| options.interface.auto_locations = on),
    ("hlsl-16bit-types", |options, on| {
        options.language.hlsl.iter_mut().for_each(|it| it.sixteen_bit_types = on)
    }),
    ("hlsl-dx-position-w", |options, on| {
        options.language.hlsl.iter_mut().for_each(|it| it.dx_position_w = on)
    }),
    ("hlsl-dx9", |options, on| options.language.hlsl.iter_mut().for_each(|it| it.dx9 = on)),
    ("invert-y", |options, on| options.code.invert_y = on),
    ("keep-names", |options, on| options.code.keep_names = on),
    ("lints", |options, on| options.warnings.lints = on),
    ("nan-clamp", |options, on| options.code.nan_clamp = on),
    ("preserve-bindings", |options, on| options.code.preserve_bindings = on),
    ("relaxed", |options, on| options.language.relaxed = on.then(RelaxedRules::default)),
    ("warnings-as-errors", |options, on| options.warnings.as_errors = on),
];

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub include: Vec<PathBuf>,
    pub defines: Vec<Macro>,
    pub target: Option<Target>,
    pub spirv: Option<SpirvVersion>,
    pub optimize: Option<OptimizationLevel>,
    pub debug: Option<DebugInfo>,
    pub is_hlsl: Option<bool>,
    pub conventions: Option<Conventions>,
    pub hlsl_version: Option<HlslVersion>,
    /// By the class of HLSL's registers.
    pub register_shifts: Vec<BindingShift>,
    pub switches: Vec<(Switch, bool)>,
}

impl Settings {
    /// Lays these settings over `options`. Their include paths are searched first.
    pub fn apply(&self, options: &mut Options) {
        options.preprocessor.include_paths.splice(..0, self.include.iter().cloned());
        self.defines
            .iter()
            .for_each(|setting| set_macro(&mut options.preprocessor.macros, setting));
        options.target = self.target.unwrap_or(options.target);
        options.target.spirv = self.spirv.unwrap_or(options.target.spirv);
        options.code.optimization = self.optimize.unwrap_or(options.code.optimization);
        options.code.debug = self.debug.unwrap_or(options.code.debug);
        if let Some(hlsl) = &mut options.language.hlsl {
            hlsl.conventions = self.conventions.unwrap_or(hlsl.conventions);
            hlsl.chosen_version = self.hlsl_version.or(hlsl.chosen_version);
            hlsl.shift_by_register |= !self.register_shifts.is_empty();
            options.interface.shifts.extend(&self.register_shifts);
        }
        self.switches.iter().for_each(|(set, on)| set(options, *on));
    }
}

/// The options for `file`, where each of the `layers` wins over those before it.
pub fn options(
    file: &Path,
    stage: Option<Stage>,
    entry_point: Option<&str>,
    layers: &[&Settings],
) -> Options {
    let mut options =
        Options { stage, default_stage: spelling::stage_of(file), ..Options::default() };
    options.warnings.lints = true;
    options.interface.entry_point = entry_point.map(str::to_owned);
    options.interface.source_entry_point = entry_point.map(str::to_owned);
    let is_hlsl = layers.iter().rev().find_map(|layer| layer.is_hlsl);
    options.language.hlsl = is_hlsl.unwrap_or(spelling::is_hlsl(file)).then(Default::default);
    layers.iter().for_each(|layer| layer.apply(&mut options));
    options
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// A `-D` of the command line: `NAME`, `NAME=VALUE`, or the axis `NAME={A,B}`, in which an empty
/// item is "not defined".
#[derive(Clone, Debug)]
pub struct Definition {
    /// As typed.
    pub text: String,
    name: String,
    values: Vec<Option<String>>,
    is_axis: bool,
}

impl FromStr for Definition {
    type Err = String;

    fn from_str(text: &str) -> Result<Definition, String> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        let list = value.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        // A plain macro may have parameters.
        let bare = if list.is_some() { name } else { name.split('(').next().unwrap_or(name) };
        if !is_identifier(bare) {
            return Err(format!("`{name}` is not the name of a macro"));
        }
        let values = list.map_or_else(|| vec![Some(value.to_owned())], items);
        if rustc_hash::FxHashSet::from_iter(&values).len() < values.len() {
            return Err("a value is listed twice".into());
        }
        Ok(Definition {
            text: text.to_owned(),
            name: name.to_owned(),
            values,
            is_axis: list.is_some(),
        })
    }
}

/// Splits at the commas outside brackets.
fn items(list: &str) -> Vec<Option<String>> {
    let mut depth = 0;
    let ends_item = |c| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        c == ',' && depth == 0
    };
    list.split(ends_item)
        .map(|item| Some(item.trim().to_owned()).filter(|item| !item.is_empty()))
        .collect()
}

impl Definition {
    /// Narrows or replaces the axis of this name if there is one; else adds an axis or a macro.
    pub fn apply(&self, axes: &mut Vec<Axis>, macros: &mut Vec<Macro>) {
        let earlier =
            axes.iter().position(|axis| axis.name == self.name).map(|index| axes.remove(index));
        let choice = |value: &Option<String>| {
            let mut known = earlier.iter().flat_map(|axis| &axis.choices);
            let known = known.find(|choice| choice.label == *value).cloned();
            known.unwrap_or_else(|| Choice::plain(&self.name, value.clone()))
        };
        let choices: Vec<_> = self.values.iter().map(choice).collect();
        if self.is_axis || earlier.is_some() {
            axes.push(Axis { name: self.name.clone(), choices });
        } else {
            set_macro(macros, &choices[0].macros[0]);
        }
    }
}
