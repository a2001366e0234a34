"""What went on before: sessions, replay, report and share."""
