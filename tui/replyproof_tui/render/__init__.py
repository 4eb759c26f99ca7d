"""Results as styled text. Nothing here parses markup, so text from a run always stays text."""
