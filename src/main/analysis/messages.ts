import type { TaskName } from './tasks/index.ts';

export type ToProcess = { id: number; name: TaskName; input: unknown } | { id: number; cancel: true };

export type FromProcess =
  | { id: number; stage: string }
  | { id: number; output: unknown }
  | { id: number; error: string; causedByInput: boolean };

/** A running analysis process, whether Node's or Electron's. */
export interface ProcessHandle {
  send(message: ToProcess): void;
  kill(): void;
}

export type Launch = (onMessage: (message: FromProcess) => void, onExit: (cause: string) => void) => ProcessHandle;
