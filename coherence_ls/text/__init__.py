"""Source to paragraphs to sentences, as spans of the untouched source, and rewrites of those spans."""
