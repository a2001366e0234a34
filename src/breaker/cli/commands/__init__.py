"""One module per command. Each has a function `command` (or a typer `app`) and a help `PANEL`."""
