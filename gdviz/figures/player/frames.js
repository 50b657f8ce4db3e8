// What each moving trace shows at a moment. Python computed every θ and cost; this only draws them.

const ARRAYS = { u1: Uint8Array, u2: Uint16Array, f4: Float32Array, f8: Float64Array };
const FOOTPRINTS = 40;

function unpack({ dtype, bdata }) {
  const text = atob(bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new ARRAYS[dtype](bytes.buffer);
}

function unpackRun(run) {
  const theta = run.theta.map(unpack);
  const cost = unpack(run.cost);
  const steps = run.steps ? unpack(run.steps) : Float64Array.from(cost, (_, i) => i);
  const clock = run.clock ? unpack(run.clock) : steps;
  return { ...run, theta, cost, steps, clock, path: run.path?.map(unpack) ?? theta };
}

function unpackPoints(points) {
  const used = points.used && unpack(points.used);
  return { ...points, x: points.x.map(unpack), y: unpack(points.y), used };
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

function predict(theta, points, row) {
  return points.x.reduce((sum, column, j) => sum + theta[j + 1] * column[row], theta[0]);
}

function rowsMarked(points, frame) {
  if (!points.used || frame === 0) return [];
  const width = points.marked;
  const rows = points.used.subarray((frame - 1) * width, frame * width);
  return Array.from(rows).filter((row) => row < points.y.length);
}

function placed(rows, { theta }, { points, stretch }) {
  if (points.x.length === 1) {
    return { x: rows.map((row) => points.x[0][row] * stretch), y: rows.map((row) => points.y[row]) };
  }
  return { x: rows.map((row) => points.y[row]), y: rows.map((row) => predict(theta, points, row)) };
}

// A logarithmic clock has no zero, so the start is drawn at its left edge.
function onAxis({ panels }) {
  const { type, range } = panels[1].layout.xaxis;
  const edge = type === "log" ? 10 ** range[0] : 0;
  return (time) => Math.max(time, edge);
}

const SHOWS = {
  line({ theta }, { stretch, panels }) {
    const x = panels[0].layout.xaxis.range;
    return { x: [...x], y: x.map((end) => theta[0] + (theta[1] * end) / stretch) };
  },
  residuals({ theta }, { points, stretch }) {
    const [x, y] = [[], []];
    for (let row = 0; row < points.drawn; row++) {
      x.push(points.x[0][row] * stretch, points.x[0][row] * stretch, null);
      y.push(points.y[row], predict(theta, points, row), null);
    }
    return { x, y };
  },
  predictions: (moment, scene) => placed(upTo(scene.points.drawn), moment, scene),
  batch: (moment, scene) => placed(rowsMarked(scene.points, moment.frame), moment, scene),
  costs: ({ run, soFar }, scene) => ({ x: soFar(run.clock).map(onAxis(scene)), y: soFar(run.cost) }),
  cost: ({ run, now }, scene) => ({ x: [now(run.clock)].map(onAxis(scene)), y: [now(run.cost)] }),
  path: ({ run, soFar }) => ({ x: soFar(run.path[0]), y: soFar(run.path[1]) }),
  position: ({ run, now }) => ({ x: [now(run.path[0])], y: [now(run.path[1])] }),
  footprints({ run, from }) {
    const [x, y] = run.path.map((values) => [...values.subarray(0, Math.min(from + 1, FOOTPRINTS))]);
    return { x, y };
  },
};
