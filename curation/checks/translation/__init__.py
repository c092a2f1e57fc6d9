"""Rules that judge each translation against its source."""
