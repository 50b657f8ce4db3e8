// The line of figures under the panels. Names come from users, so they are only ever set as text.

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

const PHONE = matchMedia("(max-width: 640px)");
const GROUPED = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

function written(value) {
  const size = Math.abs(value);
  let text = size.toPrecision(5);
  if (size === 0) text = "0";
  else if (size >= 1e9 || size < 1e-4) text = size.toExponential(3);
  else if (size >= 1e4) text = GROUPED.format(size);
  return (value < 0 ? "−" : "") + text;
}

function equationOf(theta, { y, terms, factors }) {
  const slopes = terms.map((term, j) => {
    const slope = theta[j + 1] * factors[j + 1];
    return `${slope < 0 ? "−" : "+"} ${written(Math.abs(slope))} · ${term}`;
  });
  const long = y.length + terms.join("").length > 26;
  return `${long ? "ŷ" : y} = ${written(theta[0])} ${slopes.join(" ")}`;
}

function progressOf({ run, frame }, { points, runs }) {
  const step = run.steps[frame];
  const epoch = step / run.stepsPerEpoch;
  const epochs = run.stepsPerEpoch === 1 ? GROUPED.format(epoch) : epoch.toFixed(2);
  if (runs.length > 1) return `${run.label} · step ${GROUPED.format(step)} · epoch ${epochs}`;
  const parts = [`Step ${GROUPED.format(step)} of ${GROUPED.format(run.steps.at(-1))}`, `epoch ${epochs}`];
  if (points.used && step > 0) {
    const size = step % points.cycle === 0 ? points.last : points.size;
    const marked = size > points.marked ? `, ${points.marked} marked` : "";
    parts.push(`${GROUPED.format(size)} ${size === 1 ? "row" : "rows"}${marked}`);
  }
  return parts.join(" · ");
}

function writeReadout(box, moments, scene) {
  while (box.children.length > moments.length) box.lastChild.remove();
  while (box.children.length < moments.length) {
    box.appendChild(element("div", "gd-row")).append(...upTo(3).map(() => element("span", "")));
  }
  moments.forEach((moment, index) => {
    const { run, frame } = moment;
    const [progress, equation, cost] = box.children[index].children;
    const lowest = moments.length === 1 && !PHONE.matches ? ` · minimum ${written(scene.minimum)}` : "";
    progress.style.setProperty("--swatch", run.color);
    progress.textContent = progressOf(moment, scene);
    equation.textContent = equationOf(run.theta.map((values) => values[frame]), scene.equation);
    cost.textContent = `cost ${written(run.cost[frame])}${lowest}`;
  });
}
