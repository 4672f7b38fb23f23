"""One memory on several machines: git carries the notes, and code merges them."""
