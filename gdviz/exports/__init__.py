"""What a learner can take home from a run, as text."""
