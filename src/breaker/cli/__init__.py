"""The command line: typer and rich over the other packages."""
