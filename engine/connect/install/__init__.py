"""What `install` changes outside the home. Each part is first a plan, which can be shown before it is applied."""
