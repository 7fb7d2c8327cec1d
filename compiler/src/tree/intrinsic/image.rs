//! Operations on textures, images and attachments.

use super::AtomicOp;

/// The first argument is the image; `arguments` says what the others are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageCall {
    pub op: ImageOp,
    pub arguments: ImageArguments,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageOp {
    Sample,
    Fetch,
    Gather,
    /// A gather in one of SPIR-V's `GatherModes`.
    GatherPattern(u8),
    Footprint,
    Read,
    Write,
    Atomic(AtomicOp),
    ReadAttachment,
    FragmentFetch,
    FragmentMask,
    Size,
    Levels,
    Samples,
    Lod,
}

bitflags::bitflags! {
    /// Those that are present stand in the order of these bits.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct ImageArguments: u16 {
        const COORDINATE = 1 << 0;
        /// No argument: the coordinate is divided by its last component.
        const PROJECTIVE = 1 << 1;
        /// The depth to compare with. Without it, a shadow sampler finds that in the coordinate.
        const COMPARE = 1 << 2;
        const LOD = 1 << 3;
        /// Two derivatives.
        const GRADIENT = 1 << 4;
        const SAMPLE = 1 << 5;
        const OFFSET = 1 << 6;
        /// An array of four.
        const OFFSETS = 1 << 7;
        const CLAMP = 1 << 8;
        /// The granularity of a footprint, and whether it is the coarse one.
        const GRANULARITY = 1 << 9;
        /// The place for the texel or the footprint; the call itself gives a status.
        const RESULT = 1 << 10;
        const COMPONENT = 1 << 11;
        const BIAS = 1 << 12;
        /// The texel to write, or the data of an atomic operation.
        const DATA = 1 << 13;
        /// The scope and semantics of an atomic operation.
        const SEMANTICS = 1 << 14;
    }
}

impl ImageArguments {
    /// Each that is present, in order. Unlike `iter`, it takes no time over the others.
    #[inline]
    pub fn kinds(self) -> impl Iterator<Item = ImageArguments> {
        std::iter::successors(Some(self.bits()), |bits| Some(bits & bits.wrapping_sub(1)))
            .take_while(|&bits| bits != 0)
            .map(|bits| ImageArguments::from_bits_retain(1 << bits.trailing_zeros()))
    }
}

impl ImageOp {
    /// How many arguments one kind stands for.
    pub fn count(self, kind: ImageArguments) -> usize {
        match (kind, self) {
            (ImageArguments::PROJECTIVE, _) => 0,
            (ImageArguments::GRADIENT | ImageArguments::GRANULARITY, _) => 2,
            (ImageArguments::DATA, ImageOp::Atomic(op)) => op.data_count(),
            (ImageArguments::SEMANTICS, ImageOp::Atomic(op)) => op.semantics_count(),
            _ => 1,
        }
    }
}

impl ImageCall {
    /// The number of arguments, the image included.
    pub fn arity(self) -> usize {
        1 + self.arguments.kinds().map(|kind| self.op.count(kind)).sum::<usize>()
    }

    /// The index of the first argument of a kind, if the call has one.
    pub fn position(self, kind: ImageArguments) -> Option<usize> {
        let earlier = self.arguments & ImageArguments::from_bits_retain(kind.bits() - 1);
        self.arguments.contains(kind).then(|| ImageCall { arguments: earlier, ..self }.arity())
    }
}
