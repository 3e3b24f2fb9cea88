"""One runnable script a theorem."""
