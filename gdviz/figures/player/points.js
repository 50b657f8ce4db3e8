// Moving, adding and removing the points of small data. The server makes each edit, on release.

const REACH = { mouse: 12, pen: 16, touch: 24 }; // Pixels within which a press picks a point.
const TURNS = { PageDown: 1, PageUp: -1, n: 1, p: -1 };

class Points {
  isOn = false;

  constructor(player, fit) {
    Object.assign(this, { player, panel: fit, overlay: fit.overlay });
    this.tether = this.overlay.path("gd-tether");
    const surface = this.overlay.box.appendChild(element("div", "gd-surface"));
    this.overlay.draggable(surface, {
      grab: (pixels, { pointerType }) => this.pick(pixels, REACH[pointerType] ?? REACH.mouse),
      move: (pixels) => Math.hypot(...pixels.map((value, i) => value - this.pressed[i])) > 3 && this.carry(pixels),
      release: () => this.drop(),
    });
    this.knob = this.overlay.handle("gd-chosen", "The chosen point. Arrow keys move it, N and P choose another, and Delete removes it.", {
      move: (pixels) => this.carry(pixels),
      nudged: () => {
        clearTimeout(this.dropping);
        this.dropping = setTimeout(() => this.drop(), 350);
      },
    });
    player.root.addEventListener("keydown", (event) => this.isOn && this.answerKey(event));

    this.button = fit.addButton("Move points", () => (this.isOn ? this.end() : this.begin()));
    this.tools = player.part("point-tools");
    const [add, remove, undo, done] = this.tools.querySelectorAll("button");
    this.undo = undo;
    add.onclick = () => {
      this.line = null;
      this.carry(this.overlay.size.map((side) => side / 2));
      this.drop();
    };
    remove.onclick = () => this.remove();
    undo.onclick = () => player.send({ undo: true });
    done.onclick = () => this.end();
  }

  get lines() {
    return this.player.options.points?.lines ?? [];
  }

  // From left to right. A zoom may hide some.
  linesInView() {
    const places = this.lines.map((line) => [line, this.pixelsOf(line)]).filter(([, pixels]) => this.overlay.holds(pixels));
    return places.sort((a, b) => a[1][0] - b[1][0]).map(([line]) => line);
  }

  pixelsOf(line) {
    const { across, up } = this.player.scene.points;
    const row = this.lines.indexOf(line);
    return this.overlay.toPixels([across[row], up[row]]);
  }

  begin() {
    const { hand, scene } = this.player;
    hand.end();
    this.isOn = true;
    this.panel.holdAxes(true);
    const hint = scene.grid.axes.length > 1 ? "It gets the ringed point's class." : "The run follows.";
    this.tools.firstElementChild.textContent = `Drag a point, or press beside them to add one. ${hint}`;
    this.player.move();
    this.knob.focus({ preventScroll: true });
  }

  end() {
    if (!this.isOn) return;
    this.drop();
    this.isOn = false;
    if (this.player.root.contains(document.activeElement)) this.button.focus({ preventScroll: true });
    this.panel.holdAxes(false);
    this.player.draw();
  }

  // A press beside every point is a new one, which has no line yet.
  pick(pixels, reach) {
    this.drop();
    const away = (line) => Math.hypot(...this.pixelsOf(line).map((value, i) => value - pixels[i]));
    const nearest = this.lines.reduce((a, b) => (away(b) < away(a) ? b : a));
    [this.pressed, this.line] = [pixels, away(nearest) <= reach ? nearest : null];
    if (this.line === null) this.carry(pixels);
    else this.choose(nearest);
    this.knob.focus({ preventScroll: true });
  }

  choose(line) {
    this.line = line;
    this.knob.style.opacity = line ? 1 : 0;
    if (!line) return;
    this.lastTouched = line;
    this.overlay.put(this.knob, this.pixelsOf(line));
    this.overlay.trace(this.tether, []);
  }

  carry(pixels) {
    if (this.line === undefined) return;
    this.isCarried = true;
    this.knob.style.opacity = 1;
    this.overlay.put(this.knob, pixels);
    this.overlay.trace(this.tether, this.lines.includes(this.line) ? [this.pixelsOf(this.line), pixels] : []);
  }

  drop() {
    clearTimeout(this.dropping);
    if (!this.isCarried) return;
    this.isCarried = false;
    const place = this.overlay.toValues(this.knob.pixels);
    this.player.send(this.line === null ? { add: place, like: this.lastTouched ?? 0 } : { move: this.line, to: place });
    this.line ??= undefined; // So that it is added only once.
  }

  remove() {
    this.isCarried = false;
    if (this.lines.includes(this.line)) this.player.send({ remove: this.line });
  }

  answerKey(event) {
    const turn = !event.ctrlKey && !event.metaKey && TURNS[event.key];
    if (event.key === "z" && (event.ctrlKey || event.metaKey)) this.undo.click();
    else if (event.target !== this.knob) return;
    else if (event.key === "Delete" || event.key === "Backspace") this.remove();
    else if (turn) {
      this.drop();
      const order = this.linesInView();
      this.choose(order.at((order.indexOf(this.line) + turn) % order.length));
    } else return;
    event.preventDefault();
  }

  show() {
    const { root, options, inFlight } = this.player;
    this.button.hidden = !this.lines.length;
    this.button.ariaPressed = this.isOn;
    root.classList.toggle("gd-editing", this.isOn);
    if (!this.isOn) return;
    this.undo.disabled = !options.points.canUndo;
    if (this.isCarried || inFlight) return;
    const inView = this.linesInView();
    this.choose(inView.includes(this.line) ? this.line : this.lines.findLast((line) => inView.includes(line)));
  }
}
