"""A person's own photos: bringing them in, finding them, tagging them and taking tags out."""
