"""The incremental functions: start, update and finish."""
