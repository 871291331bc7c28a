"""SSH to each device, on loopback and outside the lab, so that no config can lock the harness out."""

import warnings

# asyncssh names the DSA classes as it loads; we offer no such key, and users can do nothing about it.
warnings.filterwarnings("ignore", message="DSA is deprecated", module=r"asyncssh\.")
