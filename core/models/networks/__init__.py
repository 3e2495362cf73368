"""The torch modules, and the code that loads, exports and serves them."""
