"""The Docker engine, and the images that the product is made of."""
