"""The labelled phrases, and the fitting of the readers' weights to them."""
