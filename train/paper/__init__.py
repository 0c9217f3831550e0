"""The models, baselines and tables of Li and Jurafsky (2016)."""
