//! Splitting a plan among machines. The split depends on the plan's order alone.

use super::Plan;
use crate::pack::embed::Container;
use std::str::FromStr;

/// Part `number` of `count`, from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    pub number: u32,
    pub count: u32,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let read = |(number, count): (&str, &str)| {
            Some(Shard { number: number.parse().ok()?, count: count.parse().ok()? })
        };
        let shard = text.split_once('/').and_then(read);
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or("expected K/N, with K from 1 to N")
    }
}

impl Plan {
    /// Selects the units of `shard`. Its bundles become packs with the shard in their names, since
    /// only packs can be merged.
    pub fn keep_shard(&mut self, shard: Shard) {
        let range = self.cut(shard.number - 1, shard.count)..self.cut(shard.number, shard.count);
        for (index, unit) in self.units.iter_mut().enumerate() {
            unit.is_selected &= range.contains(&index);
        }
        for bundle in &mut self.bundles {
            bundle.members.retain(|index| range.contains(index));
            let suffix = format!("{}-of-{}.pack", shard.number, shard.count);
            bundle.path = match bundle.container {
                Container::Pack => bundle.path.with_extension(suffix).into(),
                _ => bundle.path.with_added_extension(suffix).into(),
            };
            bundle.container = Container::Pack;
        }
    }

    /// Where the first `parts` of `count` end: at the end of a shader, if one is within a quarter
    /// of a part from the even split.
    fn cut(&self, parts: u32, count: u32) -> usize {
        let even = (self.units.len() as u64 * u64::from(parts) / u64::from(count)) as usize;
        let slack = self.units.len() / count as usize / 4;
        let ends = self.families().into_iter().map(|family| family.end);
        let nearest = std::iter::once(0).chain(ends).min_by_key(|end| end.abs_diff(even));
        nearest.filter(|end| end.abs_diff(even) <= slack).unwrap_or(even)
    }
}
