"""The agents that we drive with a model: single-turn and react."""
