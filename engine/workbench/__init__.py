"""Questions for a raw reply: what a selector finds, what changed, and what a resend gets."""
