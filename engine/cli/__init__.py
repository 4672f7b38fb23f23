"""The command line. It only parses and presents; `commands/` has a module for each command."""
