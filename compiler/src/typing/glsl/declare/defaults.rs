//! What earlier declarations settle for later ones in every stage: precisions and block layouts.

use super::problems;
use super::qualifiers::Stated;
use crate::base::{Id, TokenIndex};
use crate::glsl::layouts::Storage;
use crate::options::Stage;
use crate::parse::glsl::syntax::{Qualifier, TypeId};
use crate::tree::{Signature, Variable};
use crate::types::layout::{Packing, Rules};
use crate::types::{Dim, Image, ImageKind, Opaque, Precision, Scalar, Type};
use crate::typing::glsl::Dialect;
use crate::typing::glsl::checker::Checker;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Defaults {
    float: Precision,
    int: Precision,
    /// For uniform, buffer and shared blocks.
    rules: [Rules; 3],
    rare: Option<Box<Rare>>,
}

/// What few shaders have, kept apart so that the others copy and hash less.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Rare {
    opaque: Vec<(Type, Precision)>,
    /// For each binding of atomic counters in turn, a range of bytes. The last ends where the next
    /// counter goes.
    pub counters: Vec<(u32, std::ops::Range<u32>)>,
    /// The blocks that relaxed rules have gathered so far.
    pub gathered: Vec<Id<Variable>>,
    /// The function control that prototypes ask for.
    pub controls: Vec<(Id<Signature>, u32)>,
}

impl Defaults {
    pub fn initial(dialect: &Dialect, stage: Stage) -> Defaults {
        let (float, int) = match stage {
            Stage::Fragment if dialect.version.is_es() => (Precision::None, Precision::Medium),
            _ => (Precision::High, Precision::High),
        };
        let rules = [Packing::Std140, Packing::Std430, Packing::Std430].map(Rules::new);
        Defaults { float, int, rules, rare: None }
    }

    pub(super) fn rare(&self) -> Option<&Rare> {
        self.rare.as_deref()
    }

    pub(super) fn rules(&self, storage: Storage) -> Rules {
        self.rules[rules_index(storage)]
    }
}

fn rules_index(storage: Storage) -> usize {
    match storage {
        Storage::UNIFORM => 0,
        Storage::BUFFER => 1,
        _ => 2,
    }
}

/// A texture has the default precision of the sampler that is made from it.
fn precision_key(ty: Type) -> Type {
    match ty {
        Type::Image(image) if image.kind == ImageKind::Texture => {
            Type::Image(Image { kind: ImageKind::Combined, ..image })
        }
        _ => ty,
    }
}

impl Checker<'_> {
    fn defaults_mut(&mut self) -> &mut Defaults {
        self.out.defaults.get_or_insert_with(|| Box::new(self.context.defaults.clone()))
    }

    pub(super) fn rare_defaults_mut(&mut self) -> &mut Rare {
        self.defaults_mut().rare.get_or_insert_default()
    }

    /// OpenGL's desktop language accepts precisions and gives them no meaning.
    pub(super) fn obeys_precision(&self) -> bool {
        self.is_vulkan() || self.is_es()
    }

    /// The precision of something declared with this type, which may be stated.
    pub(super) fn precision(
        &mut self,
        ty: Type,
        stated: Precision,
        token: TokenIndex,
    ) -> Precision {
        let ty = self.types.innermost(ty);
        let Some(default) = self.precision_by_default(ty).filter(|_| self.obeys_precision()) else {
            if stated != Precision::None
                && self.obeys_precision()
                && !matches!(ty, Type::Error | Type::Generic(_))
            {
                self.report(token, problems::no_precision(self.types.display(ty)));
            }
            return Precision::None;
        };
        if ty == Type::Opaque(Opaque::AtomicCounter) && stated.is_relaxed() {
            self.report(token, problems::counter_precision());
        }
        if stated != Precision::None {
            return stated;
        }
        if default == Precision::None {
            // One report is enough for each type.
            let base = ty.scalar().map_or(ty, Type::Scalar);
            self.report(token, problems::missing_precision(self.types.display(base)));
            self.set_precision(base, Precision::Medium);
            return Precision::Medium;
        }
        default
    }

    /// None for a type that has no precision.
    fn precision_by_default(&self, ty: Type) -> Option<Precision> {
        match ty {
            Type::Image(_) | Type::Sampler { .. } => {}
            Type::Opaque(Opaque::AtomicCounter) => return Some(Precision::High),
            _ => {
                return match ty.scalar()? {
                    Scalar::F32 => Some(self.defaults().float),
                    Scalar::I32 | Scalar::U32 => Some(self.defaults().int),
                    _ => None,
                };
            }
        }
        let key = precision_key(ty);
        let set =
            self.defaults().rare().and_then(|rare| rare.opaque.iter().find(|row| row.0 == key));
        let is_plain = |dim| key == Type::Image(Image::new(ImageKind::Combined, Scalar::F32, dim));
        Some(match set {
            Some(&(_, precision)) => precision,
            None if !self.is_es() => Precision::High,
            None if is_plain(Dim::D2) || is_plain(Dim::Cube) => Precision::Low,
            None => Precision::None,
        })
    }

    /// `precision highp float;`
    pub(super) fn default_precision(
        &mut self,
        qualifiers: &[Qualifier],
        ty: TypeId,
        token: TokenIndex,
    ) {
        let precision = self.stated(qualifiers, token).qualifiers.precision;
        match self.specified_type(ty) {
            Type::Error => {}
            ty @ (Type::FLOAT | Type::INT | Type::Image(_) | Type::Sampler { .. }) => {
                self.set_precision(ty, precision)
            }
            Type::Opaque(Opaque::AtomicCounter) if precision.is_relaxed() => {
                self.report(token, problems::counter_precision())
            }
            Type::Opaque(Opaque::AtomicCounter) => {}
            ty => self.report(token, problems::default_precision(self.types.display(ty))),
        }
    }

    fn set_precision(&mut self, ty: Type, precision: Precision) {
        match ty {
            _ if self.precision_by_default(ty) == Some(precision) => {}
            Type::FLOAT => self.defaults_mut().float = precision,
            Type::INT => self.defaults_mut().int = precision,
            _ => {
                let (key, opaque) = (precision_key(ty), &mut self.rare_defaults_mut().opaque);
                opaque.retain(|row| row.0 != key);
                opaque.push((key, precision));
            }
        }
    }

    /// `layout(std430, row_major) buffer;`
    pub(super) fn default_block_layout(&mut self, stated: &Stated) {
        let rules = stated.rules(self.defaults().rules(stated.storage));
        self.defaults_mut().rules[rules_index(stated.storage)] = rules;
    }
}
