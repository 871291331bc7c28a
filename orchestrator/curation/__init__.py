"""What is done with stored runs: rescoring, merging, and harvesting their solutions."""
