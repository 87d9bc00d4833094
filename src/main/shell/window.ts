import { join } from 'node:path';
import { app, BrowserWindow, session } from 'electron';
import type { MenuCommand } from '../api/wire.ts';
import { resourcePath, ROOT } from '../paths.ts';
import { rememberBounds, savedBounds } from './bounds.ts';

export const SCHEME = 'burstlab';

/** No page may leave the app, open a window or get a permission. */
export function lockDown(): void {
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

export function sendCommand({ webContents }: BrowserWindow, command: MenuCommand): void {
  const send = () => {
    webContents.send('command', command);
  };
  if (webContents.isLoading()) webContents.once('did-finish-load', send);
  else send();
}
