"""What surrounds every page: the channel bar, its controls, and the script in the browser."""
