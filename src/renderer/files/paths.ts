import { asJob } from '../api/activity.ts';
import { api, desktop } from '../api/client.ts';

export function fileName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** Paths on the machine that analyses. A browser sends the files there, in one folder so that they can include each other. */
export async function pathsOf(files: File[]): Promise<string[]> {
  const own = files.map((file) => desktop?.pathOf(file) ?? '');
  if (!own.includes('')) return own;
  const folder = files.length > 1 ? crypto.randomUUID() : null;
  return asJob('Sending', (job) => Array.fromAsync(files, (file) => api.files.upload({ file, folder }, job)));
}

/** Shows the system's file dialog. Empty if it is dismissed. */
export function choosePaths(options: { multiple?: boolean; webkitdirectory?: boolean } = {}): Promise<string[]> {
  const input = Object.assign(document.createElement('input'), { type: 'file', ...options });
  return new Promise((resolve) => {
    for (const event of ['change', 'cancel']) {
      input.addEventListener(event, () => {
        resolve(pathsOf([...(input.files ?? [])]));
      });
    }
    input.click();
  });
}

async function filesOf(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile)
    return [
      await new Promise<File>((resolve, reject) => {
        (entry as FileSystemFileEntry).file(resolve, reject);
      }),
    ];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => {
      reader.readEntries(resolve, reject);
    });
    if (some.length === 0) return files;
    files.push(...(await Promise.all(some.filter(({ isFile }) => isFile).map(filesOf))).flat());
  }
}

export async function droppedPaths(transfer: DataTransfer): Promise<string[]> {
  const folders = [...transfer.items]
    .flatMap((item) => item.webkitGetAsEntry() ?? [])
    .filter(({ isDirectory }) => isDirectory);
  return pathsOf(
    desktop || folders.length === 0 ? [...transfer.files] : (await Promise.all(folders.map(filesOf))).flat(),
  );
}

/** The desktop shows its save dialog, which asks before replacing a file; a browser downloads. */
export function saveAs(name: string, content: Blob): void {
  const url = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(url);
  }, 60_000);
}
