"""The backend with no model: sentence forms, verbatim sentences, and supersession by subject."""
