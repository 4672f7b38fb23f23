"""The backend with no model: cue phrases, verbatim sentences, and supersession by subject."""
