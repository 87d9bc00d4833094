import { onScopeDispose } from 'vue';
import { saveAs } from '../files/paths.ts';

/** Every plot on the page, by its title, as a function that gives its SVG. */
export const figures = new Map<string, () => string>();

export function registerFigure(title: string, svg: () => string): void {
  figures.set(title, svg);
  onScopeDispose(() => figures.get(title) === svg && figures.delete(title));
}

export function serialize(svg: SVGSVGElement | null): string {
  const copy = svg?.cloneNode(true) as SVGSVGElement;
  const { width, height } = copy.viewBox.baseVal;
  const scale = Math.max(1, 600 / width);
  copy.setAttribute('width', String(scale * width));
  copy.setAttribute('height', String(scale * height));
  return new XMLSerializer().serializeToString(copy);
}

export function svgUrl(svg: string): string {
  return `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
}

export async function saveFigure(title: string, kind: 'png' | 'svg'): Promise<void> {
  const svg = figures.get(title)?.() ?? '';
  const name = `${title.toLowerCase().replace(/\W+/g, '-')}.${kind}`;
  if (kind === 'svg') {
    saveAs(name, new Blob([svg], { type: 'image/svg+xml' }));
    return;
  }
  const image = Object.assign(new Image(), { src: svgUrl(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  saveAs(name, await canvas.convertToBlob());
}
