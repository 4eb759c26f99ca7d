"""Generated scenarios. Each is built from parts whose meaning is known, so no parser is asked for the answer."""
