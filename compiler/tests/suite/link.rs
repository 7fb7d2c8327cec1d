//! What only the whole shader shows.
