"""The native modules, and the one place that chooses among the backends."""
