"""Quality as a number: compile frozen fixtures in a scratch home, and score the result against a gold set."""
