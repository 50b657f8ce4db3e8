"""Working out which update a learner's own history of θ follows. Their code is never run."""
