//! Reads the qualifiers of one declaration, and checks that they go together.

use super::layout::Given;
use super::problems;
use crate::base::TokenIndex;
use crate::glsl::Extension::*;
use crate::glsl::layouts::Storage;
use crate::glsl::qualifiers::QualifierWord as Q;
use crate::glsl::{Gate, Stages};
use crate::options::Stage::{self, *};
use crate::parse::glsl::syntax::{Qualifier, QualifierKind};
use crate::spirv::{DecorationKind, StorageClass};
use crate::tree::{ExprId, SpirvInstruction};
use crate::types::{Flags, Precision, Qualifiers};
use crate::typing::Subject;
use crate::typing::glsl::checker::Checker;
use smallvec::SmallVec;

/// What the qualifiers of a declaration say, before its kind and type are taken into account.
pub(super) struct Stated {
    pub storage: Storage,
    /// The class of [`Storage::SPIRV`].
    pub class: Option<StorageClass>,
    pub words: Words,
    /// Flags and precision, and the decorations and needs that the source spells out.
    pub qualifiers: Qualifiers,
    pub layouts: SmallVec<Given, 4>,
    pub heap_offset: Option<ExprId>,
    pub instruction: Option<Box<SpirvInstruction>>,
    /// The first qualifier, or the type.
    pub token: TokenIndex,
}

bitflags::bitflags! {
    /// The qualifiers that only inputs and outputs take, in the order of [`WORDS`].
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Words: u16 {
        const INVARIANT = 1 << 0;
        const SMOOTH = 1 << 1;
        const FLAT = 1 << 2;
        const NO_PERSPECTIVE = 1 << 3;
        const EXPLICIT = 1 << 4;
        const PER_VERTEX = 1 << 5;
        const CENTROID = 1 << 6;
        const SAMPLE = 1 << 7;
        const PATCH = 1 << 8;
        const PER_PRIMITIVE = 1 << 9;
        const PER_VIEW = 1 << 10;
        const TASK = 1 << 11;

        const INTERPOLATION = Self::SMOOTH.bits() | Self::FLAT.bits()
            | Self::NO_PERSPECTIVE.bits() | Self::EXPLICIT.bits();
        const AUXILIARY = Self::CENTROID.bits() | Self::SAMPLE.bits() | Self::PATCH.bits();
    }
}

const WORDS: [(Q, &str, Option<DecorationKind>); 12] = [
    (Q::Invariant, "invariant", Some(DecorationKind::Invariant)),
    (Q::Smooth, "smooth", None),
    (Q::Flat, "flat", Some(DecorationKind::Flat)),
    (Q::NoPerspective, "noperspective", Some(DecorationKind::NoPerspective)),
    (Q::ExplicitInterpolation, "__explicitInterpAMD", Some(DecorationKind::ExplicitInterpAMD)),
    (Q::PerVertex, "pervertexEXT", Some(DecorationKind::PerVertexKHR)),
    (Q::Centroid, "centroid", Some(DecorationKind::Centroid)),
    (Q::Sample, "sample", Some(DecorationKind::Sample)),
    (Q::Patch, "patch", Some(DecorationKind::Patch)),
    (Q::PerPrimitive, "perprimitiveEXT", Some(DecorationKind::PerPrimitiveEXT)),
    (Q::PerView, "perviewNV", Some(DecorationKind::PerViewNV)),
    (Q::Task, "taskNV", Some(DecorationKind::PerTaskNV)),
];

impl Words {
    fn rows(self) -> impl Iterator<Item = &'static (Q, &'static str, Option<DecorationKind>)> {
        self.iter().map(|word| &WORDS[word.bits().trailing_zeros() as usize])
    }

    pub fn first_name(self) -> Option<&'static str> {
        self.rows().next().map(|row| row.1)
    }

    pub fn decorations(self) -> impl Iterator<Item = DecorationKind> {
        self.rows().filter_map(|row| row.2)
    }
}

/// A storage qualifier, in the order of the bits of [`Storage`].
pub(super) struct StorageRow {
    word: Option<Q>,
    pub name: &'static str,
    /// For a global; `uniform` and `buffer` also depend on type and layout.
    pub class: StorageClass,
    pub stages: Stages,
}

const fn storage(word: Q, name: &'static str, class: StorageClass, stages: &[Stage]) -> StorageRow {
    let stages = if stages.is_empty() { Stages::ALL } else { Stages::of(stages) };
    StorageRow { word: Some(word), name, class, stages }
}

const TRACING: &[Stage] = &[RayGeneration, ClosestHit, Miss];

#[rustfmt::skip]
static STORAGES: [StorageRow; 20] = {
    use StorageClass as C;
    [
        StorageRow { word: None, ..storage(Q::Const, "", C::Private, &[]) },
        storage(Q::Const, "const", C::Private, &[]),
        storage(Q::In, "in", C::Input, &[]),
        storage(Q::Out, "out", C::Output, &[]),
        storage(Q::InOut, "inout", C::Private, &[]),
        storage(Q::Uniform, "uniform", C::Uniform, &[]),
        storage(Q::Buffer, "buffer", C::StorageBuffer, &[]),
        storage(Q::Shared, "shared", C::Workgroup, &[Compute, Task, Mesh]),
        storage(Q::TileImage, "tileImageEXT", C::TileImageEXT, &[Fragment]),
        storage(Q::RayPayload, "rayPayloadEXT", C::RayPayloadKHR, TRACING),
        storage(Q::RayPayloadIn, "rayPayloadInEXT", C::IncomingRayPayloadKHR, &[AnyHit, ClosestHit, Miss]),
        storage(Q::HitAttribute, "hitAttributeEXT", C::HitAttributeKHR, &[Intersection, AnyHit, ClosestHit]),
        storage(Q::CallableData, "callableDataEXT", C::CallableDataKHR, &[RayGeneration, ClosestHit, Miss, Callable]),
        storage(Q::CallableDataIn, "callableDataInEXT", C::IncomingCallableDataKHR, &[Callable]),
        storage(Q::HitObjectAttributeNv, "hitObjectAttributeNV", C::HitObjectAttributeNV, TRACING),
        storage(Q::HitObjectAttribute, "hitObjectAttributeEXT", C::HitObjectAttributeEXT, TRACING),
        storage(Q::TaskPayloadShared, "taskPayloadSharedEXT", C::TaskPayloadWorkgroupEXT, &[Task, Mesh]),
        storage(Q::ResourceHeap, "resourceheap", C::UniformConstant, &[]),
        storage(Q::SamplerHeap, "samplerheap", C::UniformConstant, &[]),
        StorageRow { word: None, ..storage(Q::Const, "spirv_storage_class", C::Private, &[]) },
    ]
};

pub(super) fn storage_row(storage: Storage) -> &'static StorageRow {
    &STORAGES[storage.bits().trailing_zeros() as usize]
}

const FLAG_NAMES: [(Flags, &str); 12] = [
    (Flags::READONLY, "readonly"),
    (Flags::WRITEONLY, "writeonly"),
    (Flags::RESTRICT, "restrict"),
    (Flags::VOLATILE, "volatile"),
    (Flags::ANY_COHERENT, "coherent"),
    (Flags::NONPRIVATE, "nonprivate"),
    (Flags::NONTEMPORAL, "nontemporal"),
    (Flags::PRECISE, "precise"),
    (Flags::NONUNIFORM, "nonuniformEXT"),
    (Flags::CONST, "const"),
    (Flags::BY_REFERENCE, "spirv_by_reference"),
    (Flags::LITERAL, "spirv_literal"),
];

fn flag_name(flags: Flags) -> Option<&'static str> {
    FLAG_NAMES.iter().find(|row| flags.intersects(row.0)).map(|row| row.1)
}

const ANY_ORDER: Gate = Gate::since(420, 310).or(&[ARB_shading_language_420pack]);

impl Stated {
    pub fn flags(&self) -> Flags {
        self.qualifiers.flags
    }

    pub fn is(&self, storage: Storage) -> bool {
        self.storage.intersects(storage)
    }
}

impl Checker<'_> {
    /// `token` stands in for the first qualifier if there is none.
    pub(super) fn stated(&mut self, qualifiers: &[Qualifier], token: TokenIndex) -> Stated {
        let mut stated = Stated {
            storage: Storage::PLAIN,
            class: None,
            words: Words::empty(),
            qualifiers: Qualifiers::default(),
            layouts: SmallVec::new(),
            heap_offset: None,
            instruction: None,
            token: qualifiers.first().map_or(token, |first| first.token),
        };
        let (mut highest_rank, mut layout_count) = (0, 0);
        for Qualifier { kind, token } in qualifiers {
            match kind {
                QualifierKind::Word(word, gate) => {
                    let (name, rank) = self.add_word(&mut stated, *word, *token);
                    self.require(**gate, Subject::Word(name), *token);
                    if rank.is_some_and(|rank| rank < highest_rank) {
                        self.require(
                            ANY_ORDER,
                            Subject::Phrase("this order of qualifiers"),
                            *token,
                        );
                    }
                    highest_rank = highest_rank.max(rank.unwrap_or(0));
                }
                QualifierKind::Spirv(word, arguments) => {
                    self.spirv_qualifier(&mut stated, *word, arguments, *token)
                }
                QualifierKind::Layout(_) => layout_count += 1,
            }
        }
        // The storage decides between layout qualifiers of one name, so they come last.
        for qualifier in qualifiers.iter().filter(|_| layout_count > 0) {
            if let QualifierKind::Layout(entries) = &qualifier.kind {
                entries.iter().for_each(|&(name, value)| self.add_layout(&mut stated, name, value));
            }
        }
        if layout_count > 1 {
            self.require(ANY_ORDER, Subject::Phrase("a second `layout`"), stated.token);
        }
        stated
    }

    /// Gives the word's name, and its place in the order that old versions insist on.
    fn add_word(
        &mut self,
        stated: &mut Stated,
        word: Q,
        token: TokenIndex,
    ) -> (&'static str, Option<u8>) {
        match word {
            Q::Precision(precision) => {
                if stated.qualifiers.precision != Precision::None {
                    self.report(token, problems::repeated_qualifier("precision"));
                }
                stated.qualifiers.precision = precision;
                ("precision", Some(5))
            }
            Q::Flag(flag) => {
                let name = flag_name(flag).unwrap_or_default();
                let rivals =
                    if Flags::ANY_COHERENT.contains(flag) { Flags::ANY_COHERENT } else { flag };
                if stated.flags().intersects(rivals) {
                    self.report(token, problems::repeated_qualifier(format_args!("`{name}`")));
                }
                stated.qualifiers.flags |= flag;
                (name, (flag == Flags::PRECISE).then_some(0))
            }
            Q::Subroutine => {
                self.report(token, problems::not_in_spirv("subroutines"));
                ("subroutine", None)
            }
            Q::Attribute | Q::Varying => (self.add_legacy_storage(stated, word, token), Some(4)),
            _ => match STORAGES.iter().position(|row| row.word == Some(word)) {
                Some(bit) => {
                    self.add_storage(stated, Storage::from_bits_retain(1 << bit), token);
                    (STORAGES[bit].name, Some(4))
                }
                None => self.add_interface_word(stated, word, token),
            },
        }
    }

    fn add_interface_word(
        &mut self,
        stated: &mut Stated,
        word: Q,
        token: TokenIndex,
    ) -> (&'static str, Option<u8>) {
        let bit = WORDS.iter().position(|row| row.0 == word).unwrap_or(0);
        let (word, name) = (Words::from_bits_retain(1 << bit), WORDS[bit].1);
        let (rivals, rank) = match word {
            Words::INVARIANT => (word, Some(1)),
            _ if Words::INTERPOLATION.contains(word) => (Words::INTERPOLATION, Some(2)),
            _ if Words::AUXILIARY.contains(word) => (Words::AUXILIARY, Some(3)),
            _ => (word, None),
        };
        if let Some(earlier) = (stated.words & rivals).first_name() {
            self.report(token, problems::layout_conflict(name, earlier));
        }
        stated.words |= word;
        (name, rank)
    }

    pub(super) fn add_storage(&mut self, stated: &mut Stated, storage: Storage, token: TokenIndex) {
        let both = stated.storage | storage;
        stated.storage = if stated.storage == Storage::PLAIN {
            storage
        } else if both == Storage::IO {
            Storage::INOUT
        } else if both == Storage::CONST | Storage::IN {
            stated.qualifiers.flags |= Flags::CONST;
            Storage::IN
        } else {
            return self.report(token, problems::repeated_qualifier("storage qualifier"));
        };
    }

    fn add_legacy_storage(
        &mut self,
        stated: &mut Stated,
        word: Q,
        token: TokenIndex,
    ) -> &'static str {
        let is_attribute = word == Q::Attribute;
        let name = if is_attribute { "attribute" } else { "varying" };
        if self.dialect.version.number >= 420 {
            self.report(token, problems::removed(name, "`in` or `out`"));
        } else if is_attribute {
            self.require_stages(Stages::VERTEX, Subject::Word(name), token);
        }
        let is_output = !is_attribute && self.stage() == Some(Vertex);
        self.add_storage(stated, if is_output { Storage::OUT } else { Storage::IN }, token);
        name
    }

    /// Reports the first of these words and flags that is stated.
    #[inline]
    pub(super) fn forbid(&mut self, stated: &Stated, words: Words, flags: Flags, place: &str) {
        let (words, flags) = (stated.words & words, stated.flags() & flags);
        if !(words.is_empty() && flags.is_empty()) {
            let name = words.first_name().or(flag_name(flags)).unwrap_or_default();
            self.report(stated.token, problems::misplaced_qualifier(name, place));
        }
    }

    pub(super) fn forbid_precision(&mut self, stated: &Stated, place: &str) {
        let name = ["", "lowp", "mediump", "highp"][stated.qualifiers.precision as usize];
        if !name.is_empty() {
            self.report(stated.token, problems::misplaced_qualifier(name, place));
        }
    }

    /// Reports unless the storage is one of those allowed.
    #[inline]
    pub(super) fn allow_storage(&mut self, stated: &Stated, allowed: Storage, place: &str) -> bool {
        if !stated.is(allowed) {
            let name = storage_row(stated.storage).name;
            self.report(stated.token, problems::misplaced_qualifier(name, place));
        }
        stated.is(allowed)
    }
}
