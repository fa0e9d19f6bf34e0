"""The attached phones, and sending to them."""
