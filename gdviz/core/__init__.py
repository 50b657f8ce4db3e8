"""Gradient descent, in numpy alone.

Read in this order: `losses` (how wrong one row is), `objective` (the hill and its slope),
`optimizers` (one step), `sampling` (which rows a step sees), `walk` (the loop) and `descent`
(the call). `features`, `penalties` and `scaling` shape the hill. Then `defaults` and `pace` (the
automatic choices), and `bottom` and `diagnosis` (the verdict).
"""
