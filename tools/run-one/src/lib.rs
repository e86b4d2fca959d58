//! Runs one test program on Hermes and gives its result.
