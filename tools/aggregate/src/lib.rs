//! Turns results into reports and an exit code.
