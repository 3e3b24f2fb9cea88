"""Files, loaded code, caches and time: what the product needs from the machine."""
