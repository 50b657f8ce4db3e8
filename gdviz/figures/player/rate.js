// The learning-rate bar. A drag moves through runs that Python has worked out, and only its
// release goes to the server.

class RateBar {
  constructor(bar, send, showPreview, abandon) {
    Object.assign(this, { bar, send, showPreview });
    [this.slider, this.typed] = bar.querySelectorAll("input");
    this.slider.onpointerdown = () => {
      this.held = true;
      if (this.previews === undefined) send({ previews: true });
    };
    this.slider.oninput = () => {
      this.moved = true;
      this.follow();
    };
    // A drag that ends where it began raises no change event.
    this.slider.onchange = () => this.release();
    this.slider.onpointerup = () => setTimeout(() => this.release());
    // A touch that turns into a scroll was never meant for the rate.
    this.slider.onpointercancel = () => {
      this.held = this.moved = false;
      abandon();
    };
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

  // Shows the worked-out rate that is nearest to the hand, so that a release gives what was seen.
  follow() {
    const wanted = Number(this.slider.value);
    const away = ({ rate }) => Math.abs(Math.log10(rate) - wanted);
    const nearest = this.held ? this.previews?.rates.reduce((a, b) => (away(b) < away(a) ? b : a)) : null;
    this.typed.value = this.slider.ariaValueText = nearest?.rate ?? Number((10 ** wanted).toPrecision(3));
    if (nearest) this.showPreview(this.previews.scene, nearest);
  }

  release() {
    if (this.moved) this.send({ rate: Number(this.typed.value) });
    this.held = this.moved = false;
  }

  // `settled` says that the server has heard all we sent, so its value is not an old one.
  update(rate, settled) {
    this.bar.hidden = !rate;
    if (!rate) return;
    if (rate.previewsKey !== this.previewsKey) [this.previews, this.previewsKey] = [undefined, rate.previewsKey];
    if (rate.previews && this.previews === undefined) {
      this.previews = JSON.parse(rate.previews);
      if (this.moved) this.follow();
    }
    if (this.held || !settled) return;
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
    const decades = upTo(Math.ceil(high - low)).map((i) => Math.ceil(low) + i).filter((power) => power < high - 0.4);
    this.bar.querySelector(".gd-decades").replaceChildren(
      ...decades.filter((_, i) => i % Math.ceil(decades.length / 7) === 0).map((power) => {
        const mark = element("span", "", Math.abs(power) < 5 ? String(Number(`1e${power}`)) : `1e${power}`);
        mark.style.left = `${(100 * (power - low)) / (high - low)}%`;
        return mark;
      }),
    );
    this.bar.querySelector(".gd-decay").textContent = rate.decay;
    auto.ariaPressed = rate.auto;
    auto.hidden = keep.hidden = rate.bare;
    keep.disabled = !rate.canKeep;
  }
}
