"""The pages of a PDF as they are drawn, and the question for its password."""
