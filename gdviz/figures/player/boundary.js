// Drawing a grid of predictions: the line where they are zero, and the shading on either side.

const FINER = 4; // Pixels of shading for each cell of the grid.

const predictGrid = (theta, grid) => Float64Array.from(grid.terms[0], (_, i) => predict(theta, grid, i));

// One short piece for each cell that the line crosses (marching squares).
function zeroLine([xs, ys], heights) {
  const line = { x: [], y: [] };
  const at = ([i, j]) => heights[j * xs.length + i];
  for (let j = 0; j + 1 < ys.length; j++) {
    for (let i = 0; i + 1 < xs.length; i++) {
      const corners = [[i, j], [i + 1, j], [i + 1, j + 1], [i, j + 1]];
      corners.forEach((from, side) => {
        const to = corners[(side + 1) % 4];
        if (at(from) > 0 === at(to) > 0) return;
        const share = at(from) / (at(from) - at(to));
        line.x.push(xs[from[0]] + share * (xs[to[0]] - xs[from[0]]));
        line.y.push(ys[from[1]] + share * (ys[to[1]] - ys[from[1]]));
        if (line.x.length % 3 === 2) [line.x, line.y].forEach((values) => values.push(null));
      });
    }
  }
  return line;
}

// A canvas behind a chart, since Plotly cannot redraw a heat map at every frame.
class Shading {
  constructor(plot) {
    this.plot = plot;
    this.frame = element("div", "gd-shading");
    this.canvas = this.frame.appendChild(element("canvas", ""));
    plot.before(this.frame);
  }

  // Lays the canvas under the chart's axes, however they are zoomed.
  place(scene, colors) {
    this.frame.hidden = !colors;
    this.colors = colors?.map((hex) => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16)));
    if (!colors) return;
    const [area, box] = [this.plot.querySelector(".nsewdrag"), this.frame.parentNode].map((e) => e.getBoundingClientRect());
    const [left, top] = [area.left - box.left, area.top - box.top];
    this.frame.style.cssText = `left: ${left}px; top: ${top}px; width: ${area.width}px; height: ${area.height}px`;
    const [x, y] = [this.plot.layout.xaxis, this.plot.layout.yaxis].map(({ range: [low, high] }, i) => {
      const ends = [0, -1].map((end) => (100 * (scene.grid.axes[i].at(end) - low)) / (high - low));
      return [ends[0], ends[1] - ends[0]];
    });
    this.canvas.style.cssText = `left: ${x[0]}%; width: ${x[1]}%; bottom: ${y[0]}%; height: ${y[1]}%`;
  }

  paint({ scene, moments }) {
    if (!this.colors) return;
    const side = scene.grid.axes[0].length;
    const size = FINER * (side - 1);
    if (this.image?.width !== size) {
      this.canvas.width = this.canvas.height = size;
      this.image = new ImageData(size, size);
    }
    const [heights, pixels] = [predictGrid(moments[0].theta, scene.grid), this.image.data];
    const between = (i, share) => heights[i] + share * (heights[i + 1] - heights[i]);
    for (let pixel = 0; pixel < size * size; pixel++) {
      const across = ((pixel % size) + 0.5) / FINER;
      const up = (size - Math.floor(pixel / size) - 0.5) / FINER;
      const cell = Math.floor(up) * side + Math.floor(across);
      const below = between(cell, across % 1);
      const chance = outputOf(below + (up % 1) * (between(cell + side, across % 1) - below), scene);
      const color = this.colors[chance > 0.5 ? 1 : 0];
      for (let i = 0; i < 3; i++) pixels[4 * pixel + i] = color[i];
      pixels[4 * pixel + 3] = 150 * Math.abs(chance - 0.5);
    }
    this.canvas.getContext("2d").putImageData(this.image, 0, 0);
  }
}
