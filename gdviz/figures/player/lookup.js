// Any point of the landscape as a run of one frame, read from Python's tables.

// The three ticks nearest to `at`, and the weights that pass a parabola through them.
function neighbours(ticks, at) {
  const middle = Math.min(Math.max(lastAt(ticks, at), 1), ticks.length - 2);
  const three = [middle - 1, middle, middle + 1];
  return three.map((i) => [i, three.reduce((weight, k) => (k === i ? weight : (weight * (at - ticks[k])) / (ticks[i] - ticks[k])), 1)]);
}

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

// With one parameter, the second value of `place` is only the cost.
const pointAt = (place, { roundTo }) => roundTo.map((unit, i) => Number((Math.round(place[i] / unit) * unit).toPrecision(15)));

function runAt(place, scene) {
  const { lookup, pair, minimum, runs: [{ color }] } = scene;
  const point = pointAt(place, scene);
  const away = pair.map((j, i) => point[i] - lookup.held[j]);
  const onTicks = lookup.toTicks.map((row) => dot(row, away));
  const cells = onTicks.reduce(
    (cells, at) => cells.flatMap(([cell, share]) => neighbours(lookup.ticks, at).map(([i, weight]) => [cell * lookup.ticks.length + i, share * weight])),
    [[0, 1]],
  );
  const read = (table) => cells.reduce((sum, [cell, weight]) => sum + weight * table[cell], 0);
  const isBeyond = !lookup.isExact && onTicks.some((at) => Math.abs(at) > lookup.ticks.at(-1));
  const once = (value) => Float64Array.of(value);
  const cost = isBeyond ? NaN : Math.max(read(lookup.cost), minimum ?? -Infinity);
  const frame = {
    theta: lookup.held.map((value, j) => once(point[pair.indexOf(j)] ?? value)),
    coefficients: lookup.coefficients.map((value, j) => once(value + dot(lookup.perUnit[j], away))),
    cost: once(cost),
    heldOutCost: once(NaN),
    tangent: [once(0), once(0)],
  };
  const said = isBeyond ? "cost off the map" : `cost ${lookup.isExact ? written(cost) : `≈ ${written(cost, 3)}`}`;
  return { ...unpackRun(frame, pair), color, point, said, downhill: lookup.downhill.map((table) => (isBeyond ? 0 : read(table))) };
}
