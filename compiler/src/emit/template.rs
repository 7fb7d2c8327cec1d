//! Words that become a part of any module by being copied with that module's ids.

pub enum Word {
    Literal(u32),
    /// An id of the function's own, counted from its first.
    Own(u32),
    /// The id of the global in this slot.
    Slot(u32),
}

#[derive(Debug, Default)]
pub struct Template {
    len: usize,
    /// With zeros past the length, which are added many at a time.
    words: Vec<u32>,
    /// All ones beside each [`Word::Own`], so that the copy is a loop with no branch.
    own_masks: Vec<i8>,
    /// Where each [`Word::Slot`] stands.
    gaps: Vec<u32>,
}

/// What a module gives a function.
#[derive(Clone, Copy)]
pub struct Ids<'a> {
    pub first_own: u32,
    pub of_slots: &'a [u32],
}

/// Writes the words that a template has grown by.
pub struct Pen<'a> {
    words: &'a mut [u32],
    own_masks: &'a mut [i8],
    gaps: &'a mut Vec<u32>,
    at: usize,
}

impl Template {
    pub fn with_room(words: usize, gaps: usize) -> Template {
        let mut template = Template { gaps: Vec::with_capacity(gaps), ..Template::default() };
        template.make_room(words);
        template
    }

    #[inline(never)]
    fn make_room(&mut self, words: usize) {
        self.words.resize(words, 0);
        self.own_masks.resize(words, 0);
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn grow(&mut self, words: usize) -> Pen<'_> {
        let (at, len) = (self.len(), self.len() + words);
        if len > self.words.len() {
            self.make_room(2 * len + 24);
        }
        self.len = len;
        let (words, own_masks) = (&mut self.words[..len], &mut self.own_masks[..len]);
        Pen { words, own_masks, gaps: &mut self.gaps, at }
    }

    #[inline]
    pub fn append(&self, ids: Ids, out: &mut Vec<u32>) {
        if self.len > 0 {
            let start = out.len();
            out.resize(start + self.len(), 0);
            self.fill(ids, &mut out[start..]);
        }
    }

    pub fn fill(&self, ids: Ids, copy: &mut [u32]) {
        for ((copy, &word), &mask) in copy.iter_mut().zip(&self.words).zip(&self.own_masks) {
            *copy = word.wrapping_add(ids.first_own & i32::from(mask) as u32);
        }
        for &gap in &self.gaps {
            let word = &mut copy[gap as usize];
            *word = ids.of_slots[*word as usize];
        }
    }
}

impl Pen<'_> {
    #[inline(always)]
    pub fn put(&mut self, word: Word) {
        let (Word::Literal(number) | Word::Own(number) | Word::Slot(number)) = word;
        self.words[self.at] = number;
        match word {
            Word::Literal(_) => {}
            Word::Own(_) => self.own_masks[self.at] = -1,
            Word::Slot(_) => self.gaps.push(self.at as u32),
        }
        self.at += 1;
    }
}
