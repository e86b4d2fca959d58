//! Finds, downloads, verifies or builds a Hermes, and fetches the runtime packages.
