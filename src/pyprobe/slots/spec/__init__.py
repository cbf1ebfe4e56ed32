"""The game file: from text to plain data, and from plain data to checked `Rules`."""
