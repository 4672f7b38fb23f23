"""Checks facts against their repository, with no model: names that have left it, and what its instructions say."""
