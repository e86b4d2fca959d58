//! Argus's own host, and the pieces that it and a stock legacy VM load.

mod killing;
mod pieces;
mod sharing;
