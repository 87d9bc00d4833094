export interface TaskContext {
  /** Reports a stage, and rejects if the task has been cancelled. */
  checkpoint: (stage: string) => Promise<void>;
}
