import { readFileSync } from 'node:fs';
import { screen, type BrowserWindow, type Rectangle } from 'electron';
import { writeAtomically } from '../../core/formats/write-file.ts';
import { homePath } from '../paths.ts';

const FILE = homePath('window', 'bounds.json');

/** Where the window last was, if that is still on a screen. Losing this is harmless, so faults are passed over. */
export function savedBounds(): Partial<Rectangle> {
  try {
    const bounds = JSON.parse(readFileSync(FILE, 'utf8')) as Rectangle;
    const { x, y, width, height } = screen.getDisplayMatching(bounds).workArea;
    return bounds.x < x + width && bounds.x + bounds.width > x && bounds.y >= y && bounds.y < y + height ? bounds : {};
  } catch {
    return {};
  }
}

export function rememberBounds(window: BrowserWindow): void {
  window.on('close', () => {
    try {
      writeAtomically(FILE, JSON.stringify(window.getNormalBounds()), { overwrite: true });
    } catch (error) {
      console.warn(error);
    }
  });
}
