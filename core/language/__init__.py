"""What code can tell about a sentence with no model: its words, its cues, and whether another says the same."""
