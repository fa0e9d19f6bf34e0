"""Finding out what is wrong: `doctor`, the Test buttons, and classifying saved replies."""
