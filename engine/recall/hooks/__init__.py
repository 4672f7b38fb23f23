"""What runs when a session starts or ends. `wire` and `prebuilt` import next to nothing: every start pays for them."""
