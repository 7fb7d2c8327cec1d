//! Whether one stage writes what the next reads, by Vulkan's rules: the same scalar type in the
//! same location and components, of which the output may have more.

use super::Slot;

impl Slot {
    /// The components that it has in `location`, as bits.
    fn components_in(&self, location: u32) -> u32 {
        let row = location.checked_sub(self.location).filter(|&row| row < self.locations);
        // A wide vector of 64-bit values spills into a second location.
        let Some(row) = row.map(|row| row % self.components.div_ceil(4)) else { return 0 };
        ((1 << self.components) - 1) << self.component >> (4 * row) & 0b1111
    }

    fn all_locations(&self) -> std::ops::Range<u32> {
        self.location..self.location.saturating_add(self.locations)
    }

    /// Whether the two have a component of a location in common.
    pub fn overlaps(&self, other: &Slot) -> bool {
        self.all_locations().any(|at| self.components_in(at) & other.components_in(at) != 0)
    }

    /// What is wrong, if this input of the shader `reader` is not among the `outputs` of `writer`.
    pub fn mismatch(&self, reader: &str, outputs: &[Slot], writer: &str) -> Option<String> {
        let fault = |location| {
            let wanted = self.components_in(location);
            let output = outputs.iter().find(|output| output.components_in(location) & wanted != 0);
            let fits = |output: &Slot| {
                (output.scalar, output.component) == (self.scalar, self.component)
                    && output.components_in(location) & wanted == wanted
            };
            (!output.is_some_and(fits)).then_some((location, output))
        };
        let (location, output) = self.all_locations().find_map(fault)?;
        let declared = |slot: &Slot| format!("`{} {}`", slot.ty, slot.name);
        let (read, written) = (declared(self), output.map_or("nothing".to_owned(), declared));
        Some(format!(
            "{reader} reads {read} at location {location}, where {writer} writes {written}"
        ))
    }
}
