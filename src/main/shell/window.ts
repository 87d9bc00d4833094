import { join } from 'node:path';
import { app, BrowserWindow, session } from 'electron';
import type { MenuCommand } from '../api/wire.ts';
import { resourcePath, ROOT } from '../paths.ts';
import { rememberBounds, savedBounds } from './bounds.ts';

export const SCHEME = 'burstlab';

/** No page may leave the app, open a window or get a permission. */
export function lockDown(): void {
  // Even with checking turned off, Chromium downloads a dictionary from Google for each of these languages.
  session.defaultSession.setSpellCheckerLanguages([]);
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, grant) => {
    grant(false);
  });
  app.on('web-contents-created', (_, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-navigate', (event) => {
      event.preventDefault();
    });
  });
}

export function createWindow(): BrowserWindow {
  const window = new BrowserWindow({
    width: 1440,
    height: 920,
    ...savedBounds(),
    minWidth: 1000,
    minHeight: 640,
    title: 'Burstlab',
    icon: resourcePath('icon.png'),
    webPreferences: {
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
      preload: join(ROOT, 'out', 'preload', 'index.cjs'),
    },
  });
  rememberBounds(window);
  void window.loadURL(`${SCHEME}://app/`);
  return window;
}

/** The page listens for commands once it has read its preferences and drawn itself, which is after it has loaded. */
const PAGE_DRAWN = `new Promise(function check(done) {
  if (document.querySelector('nav')) done();
  else setTimeout(check, 20, done);
})`;

export function sendCommand({ webContents }: BrowserWindow, command: MenuCommand): void {
  void webContents.executeJavaScript(PAGE_DRAWN).then(() => {
    webContents.send('command', command);
  });
}
