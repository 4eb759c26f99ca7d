"""Where a target that is a process runs: its namespace, its folders, and the world served to it."""
