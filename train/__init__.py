"""Data, training, calibration, evaluation and benchmarks. Run each script as `python -m train.NAME`."""
