"""A model, its terms, and the settings that decide it."""
