// A layer over a chart's axes, for what follows the hand: lines, labels and things to drag.

const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const svgElement = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);

class Overlay {
  constructor(plot) {
    this.plot = plot;
    this.box = element("div", "gd-overlay");
    this.svg = this.box.appendChild(svgElement("svg"));
    plot.after(this.box);
  }

  // Only Plotly's own axes know where a value is once they are zoomed, or hold dates.
  get axes() {
    const { xaxis, yaxis } = this.plot._fullLayout;
    return [xaxis, yaxis];
  }

  place() {
    const [x, y] = this.axes;
    const [left, top] = [this.plot.offsetLeft + x._offset, this.plot.offsetTop + y._offset];
    this.box.style.cssText = `left: ${left}px; top: ${top}px; width: ${x._length}px; height: ${y._length}px`;
    this.size = [x._length, y._length];
  }

  toPixels = (place) => this.axes.map((axis, i) => axis.l2p(place[i]));
  toValues = (pixels) => this.axes.map((axis, i) => axis.p2l(pixels[i]));
  inside = (pixels) => pixels.map((value, i) => Math.min(Math.max(value, 0), this.size[i]));
  holds = (pixels) => this.inside(pixels).every((value, i) => value === pixels[i]);

  pixelsOf({ clientX, clientY }) {
    const { left, top } = this.box.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  path(className) {
    const path = this.svg.appendChild(svgElement("path"));
    path.setAttribute("class", className);
    return path;
  }

  // A null parts one piece from the next.
  trace(path, pixels) {
    const steps = pixels.map((pair, i) => (pair ? `${pixels[i - 1] ? "L" : "M"}${pair.map((value) => value.toFixed(1))}` : ""));
    path.setAttribute("d", steps.join(""));
  }

  traceValues(path, { x, y }) {
    this.trace(path, x.map((across, i) => (across === null ? null : this.toPixels([across, y[i]]))));
  }

  // Calls `move` with pixels inside the chart as `target` is dragged.
  draggable(target, { grab, move, release }) {
    target.onpointerdown = (event) => {
      if (event.button) return;
      event.preventDefault();
      target.setPointerCapture(event.pointerId);
      grab?.(this.pixelsOf(event), event);
    };
    target.onpointermove = (event) => target.hasPointerCapture(event.pointerId) && move(this.inside(this.pixelsOf(event)));
    target.onpointerup = (event) => target.hasPointerCapture(event.pointerId) && release?.();
  }

  // A knob that the pointer drags and the arrow keys nudge.
  handle(className, label, actions) {
    const knob = this.box.appendChild(Object.assign(element("span", `gd-handle ${className}`), { tabIndex: 0, role: "button", ariaLabel: label }));
    this.draggable(knob, { ...actions, grab: (...given) => (actions.grab?.(...given), knob.focus({ preventScroll: true })) });
    knob.onkeydown = (event) => {
      if (!NUDGES[event.key] || !knob.pixels) return;
      event.preventDefault();
      event.stopPropagation();
      actions.move(this.inside(knob.pixels.map((value, i) => value + NUDGES[event.key][i] * (event.shiftKey ? 20 : 4))));
      actions.nudged?.();
    };
    return knob;
  }

  put(knob, pixels) {
    knob.pixels = this.inside(pixels);
    knob.classList.toggle("gd-beyond", !this.holds(pixels));
    knob.style.translate = knob.pixels.map((value) => `${value}px`).join(" ");
  }
}
