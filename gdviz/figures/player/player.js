// Joins the panels, the playback and the rate bar, and talks to the server if there is one.

class Player {
  panels = [];
  options = {};
  waiting = [];

  constructor(parent) {
    this.root = parent.appendChild(element("div", "gd-player"));
    this.root.innerHTML = ASSETS.html;
    this.part = (name) => this.root.querySelector(`.gd-${name}`);
    this.playback = new Playback(this.root, () => this.move(), () => this.reportStep());
    this.rateBar = new RateBar(this.part("rate"), this.send, this.showPreview, () => this.update(this.options));
    this.observer = new ResizeObserver(() => this.size() !== this.drawnSize && this.draw());
    this.observer.observe(this.part("panels"));
  }

  update(options) {
    const before = this.options;
    this.options = options;
    if (options.answered === this.inFlight) this.sendNext();
    const replay = options.replay !== before.replay;
    // The last preview stays until the exact run has come.
    const previewEnds = this.preview && !this.rateBar.held && !this.inFlight;
    if (previewEnds) this.endPreview();
    const changed = !this.scene || replay || previewEnds || options.scene !== before.scene;
    if (changed) this.load(JSON.parse(options.scene), !this.scene || replay);
    if (this.scene.runs) {
      const seek = options.seek && options.seek.id !== before.seek?.id;
      if (seek) this.playback.set(lastAt(this.scene.runs[0].steps, options.seek.step), false);
      else if (options.follow && (!before.follow || changed)) {
        this.playback.set(Math.ceil(this.playback.position), false);
        this.reportStep();
      }
      this.rateBar.update(options.rate, !this.inFlight);
    }
    if (changed || this.look() !== this.drawnLook || options.log !== before.log) this.draw(options.log !== before.log);
    else this.move();
  }

  load(scene, fromTheTop) {
    const { playback, root } = this;
    this.part("timeline").hidden = !scene.runs;
    root.classList.toggle("gd-still", !scene.runs);
    if (!scene.runs) return (this.scene = scene);

    const time = this.scene?.runs && playback.position < playback.last ? this.time() : Infinity;
    this.scene = unpackScene(scene);
    const { runs } = this.scene;
    this.times = [...new Set(runs.flatMap((run) => [...run.clock]))].sort((a, b) => a - b);
    playback.last = this.times.length - 1;
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (fromTheTop && still) playback.set(playback.last, false);
    else if (fromTheTop) playback.play(0);
    else if (playback.playing) playback.play(lastAt(this.times, time));
    else playback.set(lastAt(this.times, time), false);
    if (fromTheTop && playback.playing) root.classList.add("gd-first-play");

    Object.assign(root, { tabIndex: 0, role: "group", ariaLabel: "Player. Space plays, and the arrow keys step." });
    const hasMore = Boolean(runs[0].accuracy || runs[0].heldOutCost);
    root.classList.toggle("gd-race", runs.length > 1);
    root.classList.toggle("gd-long", scene.equation.isLong || hasMore);
    root.classList.toggle("gd-more", hasMore);
    root.style.setProperty("--accent", runs.length > 1 ? "#66728a" : runs[0].color);
    this.part("kept").replaceChildren(
      ...scene.keptRuns.map(({ label, color }) => {
        const button = element("button", "", `${label} ✕`);
        button.style.setProperty("--swatch", color);
        return Object.assign(button, { title: "Remove this kept run", onclick: () => this.send({ forget: label }) });
      }),
    );
  }

  // While the rate is dragged, the whole run is the answer.
  showPreview = (scene, { run, word, tone }) => {
    if (run === this.preview?.packed) return;
    const isFirst = !this.preview;
    const shared = this.preview?.shared ?? unpackScene({ ...scene, runs: [] });
    const whole = unpackRun(run, shared.pair);
    whole.coefficients = run.lastCoefficients.map((value) => ({ [whole.cost.length - 1]: value }));
    this.preview = { packed: run, shared, scene: { ...shared, runs: [whole] } };
    Object.assign(this.part("word"), { hidden: false, textContent: word, className: `gd-word gd-${tone}` });
    if (!isFirst) return this.move();
    if (!this.options.follow) this.playback.set(this.playback.last, false);
    this.draw();
  };

  endPreview() {
    this.preview = null;
    this.part("word").hidden = true;
  }

  time() {
    const { position } = this.playback;
    const [from, to] = [Math.floor(position), Math.ceil(position)].map((i) => this.times[i]);
    return from + (position % 1) * (to - from);
  }

  frame() {
    const { scene } = this.preview ?? this;
    if (!scene.runs) return null;
    const moments = scene.runs.map((run) => momentOf(run, this.preview ? Infinity : this.time()));
    writeReadout(this.part("readout"), moments, scene);
    return { scene, moments };
  }

  shownPanels() {
    const enlarged = this.panels.filter((panel) => panel.box.classList.contains("gd-enlarged"));
    return enlarged.length ? enlarged : this.panels;
  }

  size = () => `${this.root.clientWidth} ${this.shownPanels()[0]?.plot.clientHeight}`;
  look = () => ["color", "fontSize"].map((name) => getComputedStyle(this.root)[name]).join();

  draw(setLog) {
    if (!this.root.clientWidth) return;
    const figures = (this.preview ?? this).scene.panels;
    while (this.panels.length < figures.length) {
      this.panels.push(new Panel(this.part("panels"), this.send, () => this.draw()));
      setLog = true;
    }
    const frame = this.frame();
    this.panels.forEach((panel, i) => {
      if (setLog) panel.log.checked = Boolean(this.options.log);
      if (this.shownPanels().includes(panel)) panel.draw(figures[i], frame, this.options);
    });
    [this.drawnSize, this.drawnLook] = [this.size(), this.look()];
    this.root.dispatchEvent(new CustomEvent("gd-drawn", { bubbles: true, detail: this.options }));
  }

  move() {
    const frame = this.frame();
    if (frame) this.shownPanels().forEach((panel) => panel.move(frame));
  }

  reportStep() {
    if (!this.options.follow) return;
    const [run] = this.scene.runs;
    this.send({ step: run.steps[lastAt(run.clock, this.time())] });
  }

  // One request is in flight at a time, and a newer value replaces the last if that is of its kind.
  send = (message) => {
    if (!this.options.post) return;
    const [kind] = Object.keys(message);
    if (kind !== "forget" && kind in (this.waiting.at(-1) ?? {})) this.waiting.pop();
    this.waiting.push(message);
    if (!this.inFlight) this.sendNext();
  };

  sendNext() {
    clearInterval(this.resending);
    const message = this.waiting.shift();
    this.inFlight = message && String(Math.random());
    if (!message) return;
    // A dropped connection never answers. The server knows a repeat by its id.
    const post = () => this.options.post({ ...message, id: this.inFlight });
    this.resending = setInterval(post, 4000);
    post();
  }

  remove() {
    this.playback.set(0, false);
    clearInterval(this.resending);
    this.observer.disconnect();
    this.panels.forEach((panel) => panel.remove());
    this.root.remove();
  }
}

document.head.append(element("style", "", ASSETS.css));

// Shows a scene, given as JSON, in `parent`, reusing the player that is there.
// Returns a function that removes it.
export function show(parent, options) {
  parent.player ??= new Player(parent);
  parent.player.update(options);
  return () => {
    parent.player?.remove();
    delete parent.player;
  };
}
