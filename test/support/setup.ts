import { afterAll } from 'vitest';
import { removeScratch, scratch } from './folders.ts';

// No test may touch the user's own history.
process.env.BURSTLAB_HOME = scratch();
afterAll(removeScratch);
