"""Benchmarks of Argus against its peers. `docs/performance.md` gives the method."""
