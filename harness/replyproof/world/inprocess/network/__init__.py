"""Sockets, TLS and DNS that end in memory."""
