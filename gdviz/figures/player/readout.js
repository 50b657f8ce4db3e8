// The line of figures under the panels. Names come from users, so they are only ever set as text.

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

const PHONE = matchMedia("(max-width: 640px)");
const GROUPED = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

function written(value, digits = 5) {
  const size = Math.abs(value);
  let text = size.toPrecision(digits);
  if (size === 0) text = "0";
  else if (size >= 1e9 || size < 1e-4) text = size.toExponential(digits > 5 ? digits - 1 : 3);
  else if (size >= 10 ** (digits - 1)) text = GROUPED.format(size);
  return (value < 0 ? "−" : "") + text;
}

function equationOf({ run, frame }, { before, terms, factors, digits, after, names }) {
  if (names) return names.map((name, j) => `${name} = ${written(run.theta[j][frame])}`).join(", ");
  const parts = terms.map((term, j) => {
    const value = run.coefficients[j][frame] * factors[j];
    const number = j ? `${value < 0 ? "−" : "+"} ${written(Math.abs(value), digits)}` : written(value, digits);
    return term ? `${number} · ${term}` : number;
  });
  return before + parts.join(" ") + after;
}

// Never 100% while a row is wrong.
const percent = (share) => `${share > 0.99 && share < 1 ? Math.floor(share * 1000) / 10 : Math.round(100 * share)}%`;

function scoresOf({ run, frame }, { minimum, minimumName, heldOutName, runs }) {
  const parts = [run.said ?? `cost ${written(run.cost[frame])}`];
  if (runs.length === 1 && minimum !== null && !PHONE.matches) parts.push(`${minimumName} ${written(minimum)}`);
  if (run.accuracy) parts.push(`accuracy ${percent(run.accuracy[frame])}`);
  if (run.heldOutCost && !run.said) {
    const accuracy = run.heldOutAccuracy ? `, ${percent(run.heldOutAccuracy[frame])}` : "";
    parts.push(`${heldOutName} ${written(run.heldOutCost[frame])}${accuracy}`);
  }
  return parts.join(" · ");
}

function progressOf({ run, frame }, { points, runs }) {
  if (run.said) return "By hand";
  const step = run.steps[frame];
  const parts = runs.length > 1 ? [run.label, `step ${GROUPED.format(step)}`] : [`Step ${GROUPED.format(step)} of ${GROUPED.format(run.steps.at(-1))}`];
  const epoch = step / run.stepsPerEpoch;
  if (points) parts.push(`epoch ${run.stepsPerEpoch === 1 ? GROUPED.format(epoch) : epoch.toFixed(2)}`);
  if (runs.length === 1 && points?.used && step > 0) {
    const size = step % points.cycle === 0 ? points.last : points.size;
    const marked = size > points.marked ? `, ${points.marked} marked` : "";
    parts.push(`${size < points.size ? "last " : ""}${GROUPED.format(size)} ${size === 1 ? "row" : "rows"}${marked}`);
  }
  return parts.join(" · ");
}

function writeReadout(box, moments, scene) {
  while (box.children.length > moments.length) box.lastChild.remove();
  while (box.children.length < moments.length) {
    box.appendChild(element("div", "gd-row")).append(...upTo(3).map(() => element("span", "")));
  }
  moments.forEach((moment, index) => {
    const [progress, equation, scores] = box.children[index].children;
    progress.style.setProperty("--swatch", moment.run.color);
    progress.textContent = progressOf(moment, scene);
    equation.textContent = equationOf(moment, scene.equation);
    scores.textContent = scoresOf(moment, scene);
  });
}
