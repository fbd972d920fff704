"""Reading and writing files and plain data, for the saves, the library and the settings."""
