"""The `curvesmith` command: parses arguments, calls the library, prints."""
