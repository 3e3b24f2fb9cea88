"""Results set for reading."""
