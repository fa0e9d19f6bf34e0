"""A long run of the real window, on a network, phones and a disk that keep failing."""
