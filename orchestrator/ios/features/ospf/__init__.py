"""OSPFv2. What OSPFv3 spells the same way is defined here for both."""
