# Tests of hcc --check-kernels.
