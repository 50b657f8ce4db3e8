// Fitting by hand: drag the line, or its point on the landscape, and the other follows.

const KNOB_SHARES = [0.2, 0.8]; // Of the way across the chart.

class Hand {
  run = null; // The fit in hand, while there is one.

  constructor(player, fit, landscape) {
    Object.assign(this, { player, fit: fit.overlay, landscape: landscape.overlay });
    const grab = () => this.run || this.begin(player.frame().moments[0].theta);
    this.arrow = this.landscape.path("gd-arrow");
    this.point = this.landscape.handle("gd-point", "The point on the landscape. Move it with the arrow keys.", {
      grab,
      move: (pixels) => this.moveTo(this.landscape.toValues(pixels)),
    });
    this.ends = ["left", "right"].map((side, end) =>
      this.fit.handle("gd-end", `The ${side} end of the line. Move it with the up and down keys.`, {
        grab,
        move: ([, up]) => this.lineThrough(this.knobPixels().with(end, [this.knobPixels()[end][0], up]), end),
      }),
    );
    this.line = this.fit.path("gd-line");
    let grabbed;
    this.fit.draggable(this.line, {
      grab: ([, up]) => {
        grab();
        grabbed = { up, knobs: this.knobPixels() };
      },
      move: ([, up]) => this.lineThrough(grabbed.knobs.map(([x, y]) => [x, y + up - grabbed.up]), 1),
    });

    this.button = fit.addButton("Fit by hand", () => (this.run ? this.end() : this.begin()));
    this.tools = player.part("hand-tools");
    const [descend, cancel] = this.tools.querySelectorAll("button");
    descend.onclick = () => player.send({ descend: this.run.point });
    cancel.onclick = () => this.end();
  }

  get isLine() {
    return this.player.scene.grid?.axes[0].length === 2;
  }

  // From the button it starts where the run did, so that there is something left to find.
  begin(theta) {
    const { playback, scene, points } = this.player;
    points.end();
    if (!this.isLine) this.player.showAllPanels();
    playback.set(Math.ceil(playback.position), false);
    this.tools.firstElementChild.textContent = `Drag ${this.isLine ? "the line, or its" : "the"} point on the landscape. The arrow points downhill.`;
    this.moveTo(scene.pair.map((j) => theta?.[j] ?? scene.runs[0].theta[j][0]));
    if (!theta) (this.isLine && this.fit.box.offsetParent ? this.ends[1] : this.point).focus({ preventScroll: true });
  }

  end() {
    if (!this.run) return;
    if (this.player.root.contains(document.activeElement)) this.button.focus({ preventScroll: true });
    this.run = null;
    this.player.move();
  }

  moveTo(place) {
    if (!place.every(Number.isFinite)) return;
    this.run = runAt(place, this.player.scene);
    this.player.move();
  }

  // A line's terms at any x lie between those at its two ends.
  termsAt(pixel) {
    const { axes: [[low, high]], terms } = this.player.scene.grid;
    const share = (this.fit.toValues([pixel, 0])[0] - low) / (high - low);
    return terms.map(([first, last]) => first + share * (last - first));
  }

  knobPixels(theta = this.run.theta.map(([value]) => value)) {
    return KNOB_SHARES.map((share) => {
      const across = share * this.fit.size[0];
      return [across, this.fit.toPixels([0, dot(theta, this.termsAt(across)) + this.player.scene.offset])[1]];
    });
  }

  // With no intercept, the knob that was moved decides alone.
  lineThrough(knobs, moved) {
    const { offset, pair } = this.player.scene;
    const terms = knobs.map(([across]) => this.termsAt(across));
    const [p, q] = knobs.map((pixels) => this.fit.toValues(pixels)[1] - offset);
    if (pair.length === 1) return this.moveTo([[p, q][moved] / terms[moved][0]]);
    const [[a, b], [c, d]] = terms;
    const theta = [p * d - q * b, q * a - p * c].map((value) => value / (a * d - b * c));
    this.moveTo(pair.map((j) => theta[j]));
  }

  show(frame) {
    const { root, playback, preview } = this.player;
    this.button.ariaPressed = Boolean(this.run);
    root.classList.toggle("gd-by-hand", Boolean(this.run));
    root.classList.toggle("gd-grabbable", !playback.playing && !preview);
    root.classList.toggle("gd-straight", this.isLine);
    if (playback.playing || preview) return;
    const [moment] = frame.moments;
    if (this.isLine && this.fit.size) {
      this.fit.traceValues(this.line, SHOWS.curve(moment, frame.scene));
      this.knobPixels(moment.theta).forEach((pixels, end) => this.fit.put(this.ends[end], pixels));
    }
    if (!this.landscape.size) return;
    const place = moment.run.path.map(moment.now);
    const from = this.landscape.toPixels(place.map((value) => value || 0));
    this.landscape.put(this.point, from);
    const to = this.landscape.toPixels(place.map((value, i) => value + (this.run?.downhill[i] ?? 0)));
    this.landscape.trace(this.arrow, arrowFrom(from, to));
  }
}

// Steeper ground gives a longer arrow, but a gentle slope's must still be seen.
function arrowFrom(from, to) {
  const [angle, distance] = [Math.atan2, Math.hypot].map((measure) => measure(to[1] - from[1], to[0] - from[0]));
  const length = Math.min(11 * Math.sqrt(distance), 75);
  const beyond = ([x, y], turn, pixels) => [x + pixels * Math.cos(angle + turn), y + pixels * Math.sin(angle + turn)];
  const tip = beyond(from, 0, length);
  return length > 3 ? [from, tip, null, beyond(tip, 2.6, 9), tip, beyond(tip, -2.6, 9)] : [];
}
