// Writing frames as a GIF, which every slide program plays.

const CLEAR = 255; // The palette's last place: this pixel is as it was in the frame before.

const shadeOf = (pixels, at) => ((pixels[at] >> 2) << 12) | ((pixels[at + 1] >> 2) << 6) | (pixels[at + 2] >> 2);

// The commonest colours of these frames, less those that are too like a commoner one.
function paletteOf(frames) {
  const seen = new Map();
  for (const pixels of frames) {
    for (let at = 0; at < pixels.length; at += 4) {
      const shade = shadeOf(pixels, at);
      if (seen.has(shade)) seen.get(shade).count++;
      else seen.set(shade, { count: 1, color: [...pixels.subarray(at, at + 3)] });
    }
  }
  const palette = [];
  for (const { color } of [...seen.values()].sort((a, b) => b.count - a.count)) {
    const least = palette.length < 60 ? 0 : 14;
    if (palette.length < CLEAR && palette.every((other) => apart(color, other) > least)) palette.push(color);
  }
  return palette;
}

const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

// GIF's LZW: each run of pixels that has been seen before becomes one code, of up to 12 bits.
function compress(places) {
  const bytes = [];
  let [table, width, bits, count] = [new Map(), 9, 0, 0];
  const put = (code) => {
    bits |= code << count;
    for (count += width; count >= 8; count -= 8, bits >>= 8) bytes.push(bits & 255);
  };
  put(256);
  let run = places[0];
  for (const place of places.subarray(1)) {
    const longer = table.get((run << 8) | place);
    if (longer) {
      run = longer;
      continue;
    }
    put(run);
    const code = 258 + table.size;
    if (code < 4096) {
      table.set((run << 8) | place, code);
      if (code === 1 << width) width++;
    } else {
      put(256);
      [table, width] = [new Map(), 9];
    }
    run = place;
  }
  put(run);
  if (258 + table.size === 1 << width && width < 12) width++;
  put(257);
  return count ? [...bytes, bits] : bytes;
}

class Gif {
  constructor(width, height, palette) {
    const two = (value) => [value & 255, value >> 8];
    const text = (letters) => [...letters].map((letter) => letter.charCodeAt(0));
    const colors = upTo(256).flatMap((i) => palette[i] ?? [0, 0, 0]);
    Object.assign(this, { two, palette, size: [...two(width), ...two(height)], nearest: new Int16Array(1 << 18).fill(-1) });
    const forEver = [0x21, 0xff, 11, ...text("NETSCAPE2.0"), 3, 1, 0, 0, 0];
    this.parts = [[...text("GIF89a"), ...this.size, 0xf7, 0, 0, ...colors, ...forEver]];
  }

  add(pixels, hundredths) {
    const { palette, nearest, before } = this;
    const places = Uint8Array.from({ length: pixels.length / 4 }, (_, i) => {
      const shade = shadeOf(pixels, 4 * i);
      if (nearest[shade] < 0) {
        const distances = palette.map((color) => apart(color, pixels.subarray(4 * i, 4 * i + 3)));
        nearest[shade] = distances.indexOf(Math.min(...distances));
      }
      return nearest[shade];
    });
    const bytes = compress(before ? places.map((place, i) => (place === before[i] ? CLEAR : place)) : places);
    this.parts.push([0x21, 0xf9, 4, 0x05, ...this.two(hundredths), CLEAR, 0, 0x2c, 0, 0, 0, 0, ...this.size, 0, 8]);
    for (let at = 0; at < bytes.length; at += 255) this.parts.push([Math.min(255, bytes.length - at), ...bytes.slice(at, at + 255)]);
    this.parts.push([0]);
    this.before = places;
  }

  finish = () => new Blob([...this.parts, [0x3b]].map((part) => Uint8Array.from(part)), { type: "image/gif" });
}
