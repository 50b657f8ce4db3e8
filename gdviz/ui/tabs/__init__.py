"""What opens in a tab. Each is computed only while it is open."""
