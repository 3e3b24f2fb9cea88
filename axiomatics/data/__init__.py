"""Users' data files, and measures at data scale."""
