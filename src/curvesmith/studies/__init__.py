"""Reports and charts about designs."""
