// Saves copies of a history's first result until it is killed, and prints each id.
import { writeSync } from 'node:fs';
import { Store } from '../../src/main/history/database.ts';
import { History } from '../../src/main/history/history.ts';

const history = new History(new Store(process.argv[2]));
const first = history.get(1);
for (;;) writeSync(1, `${history.save(first)}\n`);
