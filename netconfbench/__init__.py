"""NetConfBench for other harnesses: `netconfbench.inspect` and `netconfbench.gymnasium`."""
