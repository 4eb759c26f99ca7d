"""The world that a target runs in: files, web, DNS, clock and chat platform."""
