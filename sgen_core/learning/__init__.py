"""Training a generator on a series, and reading the series' exponent off its closed loop."""
