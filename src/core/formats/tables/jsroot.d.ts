/** The little of jsroot that is used. The package's own declarations don't cover these entry points. */
declare module 'jsroot/io' {
  export interface Tree {
    fEntries: number;
    fBranches: { arr: { fName: string }[] };
  }
  export function openFile(bytes: ArrayBuffer): Promise<{
    fKeys: { fName: string; fClassName: string }[];
    readObject(name: string): Promise<Tree>;
  }>;
}

declare module 'jsroot/tree' {
  import type { Tree } from 'jsroot/io';
  export class TSelector {
    tgtobj: Record<string, number | bigint | ArrayLike<number | bigint>>;
    Process: () => void;
    addBranch(branch: string, as: string): number;
  }
  export function treeProcess(tree: Tree, selector: TSelector): Promise<unknown>;
}
