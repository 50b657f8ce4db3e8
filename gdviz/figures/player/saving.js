// Saving what the panels show, as a picture or a GIF for slides.

const MARGIN = 12;
const MOST_GIF_FRAMES = 70;

function svgPart(tag, attributes, text = "") {
  const part = Object.assign(svgElement(tag), { textContent: text });
  for (const [name, value] of Object.entries(attributes)) part.setAttribute(name, value);
  return part;
}

function backgroundOf(part) {
  for (; part; part = part.parentElement) {
    const { backgroundColor } = getComputedStyle(part);
    if (backgroundColor !== "rgba(0, 0, 0, 0)") return backgroundColor;
  }
  return getComputedStyle(document.documentElement).colorScheme.includes("dark") && matchMedia("(prefers-color-scheme: dark)").matches ? "#121212" : "white";
}

// The line of figures for each run. Beside kept runs, every path is named in its own colour.
function captionsOf({ scene: { runs = [], keptRuns = [] }, part }, ink) {
  const figures = [...part("readout").children].map((row, i) => ({
    text: [...row.children].map((each) => each.textContent).join("\u2003\u2003"),
    fill: runs.length > 1 ? runs[i].color : ink,
  }));
  const named = keptRuns.length ? [...runs, ...keptRuns] : [];
  return [...figures, ...named.map(({ label, color }) => ({ text: `— ${label}`, fill: color }))];
}

// The panels with their titles, and the line of figures under them, as they lie on the page.
async function snapshot(player) {
  const origin = player.part("panels").getBoundingClientRect();
  const placeOf = (part) => {
    const { left, top, width, height } = part.getBoundingClientRect();
    return { x: left - origin.left + MARGIN, y: top - origin.top + MARGIN, width, height };
  };
  const { color, fontFamily, fontSize } = getComputedStyle(player.root);
  const rows = captionsOf(player, color);
  const line = 1.5 * parseFloat(fontSize);
  const [width, height] = [origin.width + 2 * MARGIN, origin.height + line * rows.length + 2 * MARGIN].map(Math.ceil);
  const picture = svgPart("svg", { width, height, "font-family": `${fontFamily}, sans-serif`, "font-size": fontSize });
  picture.append(svgPart("rect", { width, height, fill: backgroundOf(player.root) }));

  for (const { plot, title, shading, home } of player.shownPanels()) {
    const { x, y } = placeOf(title);
    picture.append(svgPart("text", { x, y, "dominant-baseline": "hanging", dy: "0.3em", fill: color, "font-weight": 600 }, title.textContent));
    if (shading.colors) {
      const [frame, canvas] = [placeOf(shading.frame), placeOf(shading.canvas)];
      const shade = svgPart("image", { ...canvas, x: canvas.x - frame.x, y: canvas.y - frame.y, preserveAspectRatio: "none", href: shading.canvas.toDataURL() });
      picture.appendChild(svgPart("svg", frame)).append(shade);
    }
    if (home.scene) picture.append(svgPart("image", { ...placeOf(plot), href: await Plotly.toImage(plot, { format: "png", scale: 2 }) }));
    else picture.appendChild(svgPart("svg", placeOf(plot))).append(...[...plot.querySelectorAll(".main-svg")].slice(0, 2).flatMap((layer) => [...layer.cloneNode(true).children]));
  }
  rows.forEach(({ text, fill }, i) => {
    const size = Math.min(parseFloat(fontSize), (1.8 * origin.width) / text.length);
    picture.append(svgPart("text", { x: MARGIN, y: MARGIN + origin.height + line * (i + 0.7), fill, "font-size": size }, text));
  });
  return new XMLSerializer().serializeToString(picture);
}

async function painted(svg, scale) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = Object.assign(element("canvas", ""), { width: scale * image.width, height: scale * image.height });
  canvas.getContext("2d", { willReadFrequently: true }).drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}

// At the pace of the player: the first steps one by one, and then ever more at a time.
async function filmed(player, onProgress) {
  const { playback } = player;
  const [position, count] = [playback.position, Math.min(MOST_GIF_FRAMES, 8 * playback.last + 1)];
  let size;
  const pixelsAt = async (frame) => {
    const share = count > 1 ? frame / (count - 1) : 1;
    playback.set(share < 1 ? 5 * ((1 + playback.last / 5) ** share - 1) : playback.last, false);
    await player.move();
    const canvas = await painted(await snapshot(player), 1);
    size ??= [canvas.width, canvas.height];
    return canvas.getContext("2d").getImageData(0, 0, ...size).data;
  };
  const palette = paletteOf([await pixelsAt(count - 1), await pixelsAt(0)]);
  const gif = new Gif(...size, palette);
  for (let frame = 0; frame < count; frame++) {
    onProgress(frame / count);
    gif.add(await pixelsAt(frame), frame === count - 1 ? 200 : frame ? 8 : 60);
  }
  playback.set(Math.ceil(position), false);
  await player.move();
  return gif.finish();
}

function offerSaving(player) {
  const choice = player.part("save");
  const label = choice.firstElementChild;
  const makers = {
    svg: async () => new Blob([await snapshot(player)], { type: "image/svg+xml" }),
    png: () => snapshot(player).then((svg) => painted(svg, 2)).then((canvas) => new Promise((done) => canvas.toBlob(done))),
    gif: () => filmed(player, (share) => (label.textContent = `${Math.round(100 * share)}%`)),
  };
  choice.onchange = async () => {
    const kind = choice.value;
    choice.value = "";
    player.root.inert = true;
    try {
      player.playback.set(Math.ceil(player.playback.position), false);
      await player.move();
      const link = Object.assign(element("a", ""), { href: URL.createObjectURL(await makers[kind]()), download: `gdviz.${kind}` });
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    } finally {
      player.root.inert = false;
      label.textContent = "Save";
      choice.focus({ preventScroll: true });
    }
  };
}
