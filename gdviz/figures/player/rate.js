// The learning-rate bar. It only reports what the hand does: the server runs the descent again.

class RateBar {
  constructor(bar, send) {
    this.bar = bar;
    [this.slider, this.typed] = bar.querySelectorAll("input");
    const dragged = (held) => () => {
      this.held = held;
      this.typed.value = this.slider.ariaValueText = Number((10 ** this.slider.value).toPrecision(3));
      send({ rate: Number(this.typed.value), held });
    };
    this.slider.oninput = dragged(true);
    this.slider.onchange = dragged(false);
    // A drag that ends where it began raises no change event.
    this.slider.onpointerup = () => setTimeout(() => this.held && this.slider.onchange());
    this.typed.oninput = () => (this.editing = true);
    this.typed.onblur = () => (this.editing = false);
    // The server refuses what is no rate, and sends back the one in use. An empty box means auto.
    this.typed.onchange = () => {
      const text = this.typed.value.trim().replace(",", ".");
      this.editing = false;
      send({ rate: text ? (Number.isFinite(Number(text)) ? Number(text) : 0) : null });
    };
    bar.querySelector(".gd-auto").onclick = () => send({ rate: null });
    bar.querySelector(".gd-keep").onclick = () => send({ keep: true });
  }

  // `settled` says that the server has heard all we sent, so its value is not an old one.
  update(rate, settled) {
    this.bar.hidden = !rate;
    if (!rate || this.held || !settled) return;
    const [low, high] = rate.span;
    Object.assign(this.slider, { min: low, max: high });
    this.slider.value = Math.log10(rate.value);
    this.slider.ariaValueText = rate.value;
    if (!this.editing) this.typed.value = rate.value;
    const [limit, auto, keep] = ["limit", "auto", "keep"].map((name) => this.bar.querySelector(`.gd-${name}`));
    limit.classList.toggle("gd-none", !rate.limit);
    limit.classList.toggle("gd-bound", rate.isOnlyABound);
    limit.style.setProperty("--at", rate.limit ? (Math.log10(rate.limit) - low) / (high - low) : 0.8);
    limit.firstChild.textContent = rate.limitLabel;
    this.bar.querySelector(".gd-decay").textContent = rate.decay;
    auto.ariaPressed = rate.auto;
    auto.hidden = keep.hidden = rate.bare;
    keep.disabled = !rate.canKeep;
  }
}
