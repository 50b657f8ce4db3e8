// The position in the timeline, and the controls that move it.

// Frames a second: slow at first, where the steps are large, then ever faster.
const pace = (position) => 3 + 0.6 * position;
const KEYS = { " ": "toggle", k: "toggle", ArrowLeft: "back", ArrowRight: "forward", Home: "restart", End: "finish" };

class Playback {
  position = 0;
  last = 0;
  playing = false;

  constructor(root, onMove, onRest) {
    Object.assign(this, { root, onMove, onRest });
    [this.scrub, this.speed, this.button] = ["scrub", "speed", "play"].map((name) => root.querySelector(`.gd-${name}`));
    for (const button of root.querySelectorAll("[data-do]")) button.onclick = () => this[button.dataset.do]();
    this.scrub.oninput = () => this.rest(Number(this.scrub.value));
    root.onkeydown = (event) => {
      const taken = event.target.matches(event.key === " " ? "button, select, input:not([type=range])" : "select, input");
      if (!KEYS[event.key] || taken || this.scrub.closest("[inert], .gd-waiting") || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this[KEYS[event.key]]();
    };
  }

  toggle() {
    if (this.playing) this.rest(Math.ceil(this.position));
    else this.play(this.position < this.last ? this.position : 0);
  }
  back() { this.rest(Math.ceil(this.position) - 1); }
  forward() { this.rest(Math.floor(this.position) + 1); }
  finish() { this.rest(this.last); }
  restart() {
    if (this.playing) this.play(0);
    else this.rest(0);
  }

  play(position) {
    this.set(position, true);
    let before;
    const tick = (now) => {
      const seconds = Math.min(0.1, (now - (before ?? now)) / 1000);
      const next = this.position + seconds * this.speed.value * pace(this.position);
      before = now;
      if (next >= this.last) return this.finish();
      this.set(next, true);
      this.onMove();
      this.request = requestAnimationFrame(tick);
    };
    this.request = requestAnimationFrame(tick);
  }

  rest(position) {
    this.set(position, false);
    this.onMove();
    this.onRest();
  }

  set(position, playing) {
    cancelAnimationFrame(this.request);
    this.position = Math.max(0, Math.min(this.last, position));
    this.playing = playing;
    this.scrub.max = this.last;
    this.scrub.value = Math.ceil(this.position);
    this.scrub.style.setProperty("--played", `${(100 * Math.ceil(this.position)) / (this.last || 1)}%`);
    this.root.classList.toggle("gd-playing", playing);
    if (!playing) this.root.classList.remove("gd-first-play");
    if (this.position === this.last) this.root.classList.remove("gd-unfinished-play");
    this.button.ariaLabel = playing ? "Pause" : "Play";
  }
}
