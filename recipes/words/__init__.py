"""The sources and steps behind the vocabulary, the lexicon and the gazetteer."""
