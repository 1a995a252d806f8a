"""First-order tests for power leakage, in simulation. docs/masking.md has the models."""
