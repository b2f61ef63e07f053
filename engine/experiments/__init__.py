"""Many runs: races of algorithms over seeds, and sweeps of an option."""
