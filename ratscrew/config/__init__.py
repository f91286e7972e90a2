"""The configuration, `table.toml`. All of it is optional. See docs/configuration.md."""
