"""The locked writer: it applies runs to the notes, records hand edits, and erases."""
