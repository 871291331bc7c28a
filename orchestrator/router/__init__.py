"""The open router: an IOS command line in front of FRR and the Linux data plane."""
