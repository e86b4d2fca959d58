//! Reads a project's Jest, Vitest and Babel settings, and finds its tests.
