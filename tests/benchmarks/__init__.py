"""Speed against peers. Run `python -m tests.benchmarks [GROUP ...]`; pytest collects none of it."""
