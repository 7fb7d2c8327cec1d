//! Files and their text.
