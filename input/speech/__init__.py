"""Whose words a `user` turn holds. Every handler's turns pass through here before they are stored."""
