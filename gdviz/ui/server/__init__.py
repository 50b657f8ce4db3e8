"""What the server needs besides the pages."""
