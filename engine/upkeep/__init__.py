"""Is the home sound, is it connected, and how good is its memory?"""
