"""Gradient descent in plain Python floats, sharing no code with gdviz."""

import math


def cost(theta, x, y, factor):
    errors = [predict(theta, row) - truth for row, truth in zip(x, y, strict=True)]
    return factor * math.fsum(error**2 for error in errors) / len(y)


def predict(theta, row):
    return theta[0] + math.fsum(slope * value for slope, value in zip(theta[1:], row, strict=True))


def descend(x, y, start, batches, rates, factor, momentum=0.0, clip=math.inf):
    theta, velocity, path = list(start), [0.0] * len(start), [list(start)]
    for batch, rate in zip(batches, rates, strict=True):
        errors = {i: predict(theta, x[i]) - y[i] for i in batch}
        for j in range(len(theta)):
            slope = 2 * factor * math.fsum(errors[i] * [1, *x[i]][j] for i in batch) / len(batch)
            velocity[j] = momentum * velocity[j] + max(-clip, min(slope, clip))
            theta[j] -= rate * velocity[j]
        path.append(list(theta))
    return path
