"""Makes, tries and publishes a release. `docs/releasing.md` describes the steps."""
