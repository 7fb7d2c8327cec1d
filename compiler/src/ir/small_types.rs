//! The 8- and 16-bit types, which a device may be able to store and yet not compute with. A module
//! must ask for no more than it uses.

use crate::spirv::{Capability, Need};
use crate::types::Scalar;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct SmallTypes: u8 {
        const INT8 = 1;
        const INT16 = 2;
        const FLOAT16 = 4;

                const ANY_16 = Self::INT16.bits() | Self::FLOAT16.bits();
    }
}

impl SmallTypes {
    pub fn of(scalar: Scalar) -> SmallTypes {
        match scalar {
            Scalar::I8 | Scalar::U8 => SmallTypes::INT8,
            Scalar::I16 | Scalar::U16 => SmallTypes::INT16,
            Scalar::F16 => SmallTypes::FLOAT16,
            _ => SmallTypes::empty(),
        }
    }

    /// What computing with these types needs.
    pub fn arithmetic(self) -> impl Iterator<Item = Need> {
        [
            (SmallTypes::INT8, Capability::Int8),
            (SmallTypes::INT16, Capability::Int16),
            (SmallTypes::FLOAT16, Capability::Float16),
        ]
        .into_iter()
        .filter(move |row| self.contains(row.0))
        .map(|row| row.1.into())
    }

    /// The types that these capabilities let a module declare, load, store and convert.
    pub fn stored_under(capabilities: &[u32]) -> SmallTypes {
        let has = |first: Capability, last: Capability| {
            capabilities.iter().any(|c| (first as u32..=last as u32).contains(c))
        };
        let mut stored = SmallTypes::empty();
        stored.set(
            SmallTypes::ANY_16,
            has(Capability::StorageBuffer16BitAccess, Capability::StorageInputOutput16),
        );
        stored.set(
            SmallTypes::INT8,
            has(Capability::StorageBuffer8BitAccess, Capability::StoragePushConstant8),
        );
        stored
    }
}
