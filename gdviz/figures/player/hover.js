// Pointing at the landscape shows that point's fit, its equation and its cost.

class Hover {
  constructor(player, fit, landscape) {
    const ghost = fit.overlay.path("gd-ghost");
    const label = landscape.overlay.box.appendChild(Object.assign(element("div", "gd-tip"), { hidden: true }));
    this.clear = () => {
      label.hidden = true;
      ghost.removeAttribute("d");
    };
    landscape.plot.addEventListener("pointerleave", this.clear);
    landscape.plot.addEventListener("pointermove", (event) => {
      const { scene } = player;
      if (!scene.lookup) return;
      const pixels = landscape.overlay.pixelsOf(event);
      if (event.buttons || !landscape.overlay.holds(pixels)) return this.clear();
      const moment = momentOf(runAt(landscape.overlay.toValues(pixels), scene), 0);
      label.replaceChildren(element("div", "", equationOf(moment, scene.equation)), element("b", "", moment.run.said));
      label.hidden = false;
      label.classList.toggle("gd-below", pixels[1] < landscape.overlay.size[1] / 3);
      if (scene.grid && fit.overlay.size) fit.overlay.traceValues(ghost, SHOWS[scene.grid.axes.length > 1 ? "boundary" : "curve"](moment, scene));
    });
  }
}
