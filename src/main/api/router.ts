import { analysis } from './routes/analysis.ts';
import { catalog } from './routes/catalog.ts';
import { detector } from './routes/detector.ts';
import { files } from './routes/files.ts';
import { history } from './routes/history.ts';
import { session } from './routes/session.ts';
import { simulation } from './routes/simulation.ts';

export const router = { session, files, analysis, detector, history, catalog, simulation };
export type Router = typeof router;
