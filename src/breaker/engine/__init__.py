"""The pure fold from events to a verdict. No files, clock or harness names."""
