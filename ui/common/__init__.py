"""What several features share: saving, the colours of verdicts, and wording."""
