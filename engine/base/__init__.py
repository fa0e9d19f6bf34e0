"""Small pieces that know nothing of searching: errors, text, links, threads and files."""
