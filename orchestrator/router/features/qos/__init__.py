"""Quality of service: nftables classifies, marks and polices; HTB queues."""
