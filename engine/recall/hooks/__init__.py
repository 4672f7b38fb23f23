"""What hooks run. All but `rebuild` import next to nothing: every start, prompt and tool call pays for them."""
