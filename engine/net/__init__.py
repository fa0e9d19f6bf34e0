"""HTTP: the one transport, its proxies and certificates, and the masking of secrets."""
