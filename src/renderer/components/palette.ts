import { interpolateCividis, interpolateInferno } from 'd3-scale-chromatic';
import { computed } from 'vue';
import { clamp } from '../../core/math/arrays.ts';
import { isDark } from '../workspace/preferences.ts';

/** Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness. */
export const SERIES = ['#56b4e9', '#e69f00', '#009e73', '#cc79a7', '#d55e00', '#0072b2'];

/** Plots are exported on their own, so they can't take these from the style sheet. */
export const palette = computed(() =>
  isDark.value
    ? { ink: '#e3e7ee', muted: '#98a2b3', rule: '#2e3644', paper: '#1a1f29', accent: '#6cb2ff' }
    : { ink: '#1c2430', muted: '#5b6677', rule: '#dde2ea', paper: '#ffffff', accent: '#0b63c5' },
);

/** 256 colours, four bytes each. */
function colourTable(scale: (share: number) => string): Uint8ClampedArray {
  const context = new OffscreenCanvas(256, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  for (let i = 0; i < 256; i++) {
    context.fillStyle = scale(i / 255);
    context.fillRect(i, 0, 1, 1);
  }
  return context.getImageData(0, 0, 256, 1).data;
}

/** Both rise evenly in lightness, so they read the same in grey. */
export const COLOUR_MAPS = {
  sky: colourTable((share) => interpolateInferno(0.03 + 0.97 * share)),
  counts: colourTable(interpolateCividis),
};

/** A PNG data URL of values from 0 to 1, row by row from the top. NaN is transparent. */
export function paint(
  width: number,
  height: number,
  colours: Uint8ClampedArray,
  shareAt: (pixel: number) => number,
): string {
  const image = new ImageData(width, height);
  const [pixels, table] = [new Uint32Array(image.data.buffer), new Uint32Array(colours.buffer)];
  for (let i = 0; i < pixels.length; i++) {
    const share = shareAt(i);
    if (!Number.isNaN(share)) pixels[i] = table[Math.round(255 * clamp(share, 0, 1))];
  }
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas.toDataURL();
}
