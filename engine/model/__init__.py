"""The frozen values that a search is made of. The disk format is apart, in `store.records`."""
