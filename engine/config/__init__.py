"""What the user has chosen: the settings file, the secrets in the keyring, and the folders."""
