"""What the user does to the notes by command. Each change is a run, so it is logged and can be undone."""
