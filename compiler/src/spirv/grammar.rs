//! Capabilities, their extensions, and what is newer than rspirv.
