"""Knowledge about words and places: noise, traits, facets, the hierarchy and the gazetteer."""
