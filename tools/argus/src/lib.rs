//! Runs Jest tests on Hermes.
