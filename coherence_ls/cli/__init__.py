"""The command line: it only presents what `advice` finds."""
