"""Cluster stability by isolation and cohesion."""
