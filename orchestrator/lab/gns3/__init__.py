"""The lab that runs on GNS3."""
