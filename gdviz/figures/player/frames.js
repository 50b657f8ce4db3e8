// What each moving trace shows at a moment. Python computed every θ and cost; this only draws them.

const ARRAYS = { u1: Uint8Array, u2: Uint16Array, f4: Float32Array, f8: Float64Array };
const FOOTPRINTS = 40;

function unpack({ dtype, bdata }) {
  const text = atob(bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new ARRAYS[dtype](bytes.buffer);
}

// The same, with every array in it unpacked.
function unpacked(value) {
  if (value?.bdata !== undefined) return unpack(value);
  if (Array.isArray(value)) return value.map(unpacked);
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, unpacked(part)]));
}

function unpackRun(packed, pair) {
  const run = unpacked(packed);
  run.steps ??= Float64Array.from(run.cost, (_, i) => i);
  run.clock ??= run.steps;
  run.coefficients ??= run.theta;
  run.path = [...pair.map((j) => run.theta[j]), run.cost].slice(0, 2);
  return run;
}

function unpackScene({ panels, runs, ...packed }) {
  return { panels, runs: runs.map((run) => unpackRun(run, packed.pair)), ...unpacked(packed) };
}

// The index of the last value that is not past `time`.
function lastAt(values, time) {
  let [low, high] = [0, values.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (values[middle] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

// A run at a time on the clock. Between two frames it glides from one to the next.
function momentOf(run, time) {
  const from = lastAt(run.clock, time);
  const moving = from + 1 < run.clock.length && time > run.clock[from];
  const share = moving ? (time - run.clock[from]) / (run.clock[from + 1] - run.clock[from]) : 0;
  const frame = from + moving;
  const now = (values) => values[from] + share * (values[frame] - values[from]);
  const soFar = (values) => [...values.subarray(0, from + 1), now(values)];
  return { run, from, frame, now, soFar, theta: run.theta.map(now) };
}

const upTo = (count) => Array.from({ length: count }, (_, i) => i);

function predict(theta, { terms }, row) {
  let sum = 0;
  for (let j = 0; j < theta.length; j++) sum += theta[j] * terms[j][row];
  return sum;
}

// What a prediction says of y: itself, or what Python's table gives for it.
function outputOf(prediction, { offset, output }) {
  if (!output) return prediction + offset;
  const last = output.values.length - 1;
  const place = Math.min(Math.max(((prediction / output.reach + 1) * last) / 2, 0), last - 1e-9);
  const below = Math.floor(place);
  return output.values[below] + (place - below) * (output.values[below + 1] - output.values[below]);
}

function rowsMarked(points, frame) {
  if (!points.used || frame === 0) return [];
  const width = points.marked;
  const rows = points.used.subarray((frame - 1) * width, frame * width);
  return Array.from(rows).filter((row) => row < points.across.length);
}

function placed(rows, { theta }, scene) {
  const { across, up } = scene.points;
  const height = (row) => up?.[row] ?? outputOf(predict(theta, scene.points, row), scene);
  return { x: rows.map((row) => across[row]), y: rows.map(height) };
}

// A logarithmic clock has no zero, so the start is drawn at its left edge.
function onAxis({ panels }) {
  const { type, range } = panels.find(({ name }) => name === "cost").layout.xaxis;
  const edge = type === "log" ? 10 ** range[0] : 0;
  return (time) => Math.max(time, edge);
}

const SHOWS = {
  curve({ theta }, scene) {
    const x = [...scene.grid.axes[0]];
    return { x, y: x.map((_, i) => outputOf(predict(theta, scene.grid, i), scene)) };
  },
  boundary: ({ theta }, { grid }) => zeroLine(grid.axes, predictGrid(theta, grid)),
  // One unbroken path, which runs along the fit from row to row. Separate pieces draw slowly.
  residuals({ theta }, scene, { rows }) {
    const { grid, points } = scene;
    const fit = (places, i) => outputOf(predict(theta, places, i), scene);
    const stops = [
      ...Array.from(grid.axes[0], (x, i) => [x, [fit(grid, i)]]),
      ...rows.map((row) => [points.across[row], [fit(points, row), points.up[row], fit(points, row)]]),
    ].sort((a, b) => a[0] - b[0]);
    return { x: stops.flatMap(([x, heights]) => heights.map(() => x)), y: stops.flatMap(([, heights]) => heights) };
  },
  predictions: (moment, scene, { rows }) => placed(rows, moment, scene),
  batch: (moment, scene) => placed(rowsMarked(scene.points, moment.frame), moment, scene),
  costs: ({ run, soFar }, scene, { of }) => ({ x: soFar(run.clock).map(onAxis(scene)), y: soFar(run[of]) }),
  cost: ({ run, now }, scene) => ({ x: [now(run.clock)].map(onAxis(scene)), y: [now(run.cost)] }),
  path: ({ run, soFar }) => ({ x: soFar(run.path[0]), y: soFar(run.path[1]) }),
  position: ({ run, now }) => ({ x: [now(run.path[0])], y: [now(run.path[1])] }),
  path3d: ({ run, soFar }) => ({ x: soFar(run.theta[0]), y: soFar(run.theta[1]), z: soFar(run.cost) }),
  position3d: ({ run, now }) => ({ x: [now(run.theta[0])], y: [now(run.theta[1])], z: [now(run.cost)] }),
  tangent({ run, now }) {
    const [x, y] = run.path.map((values, i) => [-1, 1].map((side) => now(values) + side * now(run.tangent[i])));
    return { x, y };
  },
  footprints({ run, from }) {
    const [x, y] = run.path.map((values) => [...values.subarray(0, Math.min(from + 1, FOOTPRINTS))]);
    return { x, y };
  },
};
