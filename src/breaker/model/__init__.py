"""The words that all parts share: events, settings, verdicts and how they are written down."""
