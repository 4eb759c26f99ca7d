"""Runs as JUnit XML, Markdown and a web page. Whatever a target or a scenario wrote stays text in each."""
