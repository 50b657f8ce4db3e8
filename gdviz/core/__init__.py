"""Gradient descent for linear regression, in numpy alone.

Read in this order: `cost` (the hill and its slope), `optimizers` (one step),
`sampling` (which rows a step sees), `walk` (the loop) and `descent` (the call).
Then `defaults` and `pace` (the automatic choices), and `diagnosis` (the verdict).
"""
