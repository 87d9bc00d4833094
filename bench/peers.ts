import { eventsIn } from '../src/core/events/event-list.ts';
import { span } from '../src/core/events/intervals.ts';
import { parseFile } from '../src/core/formats/byte-source.ts';
import { readHdus } from '../src/core/formats/fits/hdus.ts';
import { readNativeFits } from '../src/core/formats/native-fits.ts';
import { backProjectCones, RING_SIGMA_DEG } from '../src/core/imaging/compton-projection.ts';
import { selectCones } from '../src/core/imaging/cones.ts';
import { pixelDirections } from '../src/core/imaging/field.ts';
import { chooseModel } from '../src/core/localization/networks/bank.ts';
import { networkInputs } from '../src/core/localization/networks/inputs.ts';
import { findBursts, timingStreams } from '../src/core/timing/bursts.ts';
import { evenEdges, lightCurve, PLAIN_WEIGHTS } from '../src/core/timing/light-curve.ts';
import { SHORTEST_SCALE_S } from '../src/core/timing/trigger.ts';
import { runOn } from '../src/main/analysis/inference.ts';
import { loadInstrument } from '../src/main/analysis/instruments.ts';
import { listModels } from '../src/main/analysis/models.ts';
import { commandLine } from '../test/support/cli.ts';
import { printTable, python, timeMs } from './support.ts';

const FIELD = { size: 256, halfWidthDeg: 36 };

/** The engine's parts beside the Python tools for the same work, on a 100 s burst and on an orbit. */
export async function peers(): Promise<void> {
  const cli = commandLine();
  const files = [await cli.simulate(100, '--seed 79'), await cli.simulate(30, '--seed 79 --margin 2850')];
  const read = (file: string) => parseFile(file, (source) => readNativeFits(readHdus(source)));
  const { events: all, stream, gti } = read(files[0]);
  if (!all) throw new Error('The simulation has no events.');
  const timing = timingStreams(stream);
  const events = eventsIn(all, findBursts(timing)[0].window);
  const [cones, instrument] = [selectCones(events), loadInstrument(null)];
  const model = chooseModel(listModels(), 'comptonunet', instrument, null, 100, 100);
  const inputs = networkInputs(events, instrument, model.inputs);

  const ours: [string, string, number][] = [
    ['FITS into columns, 200,000 events', 'astropy', await timeMs(() => read(files[0]), 9)],
    ['FITS into columns, 7 million events', 'astropy', await timeMs(() => read(files[1]), 3)],
    [
      'trigger and T90 with errors, 16 ms bins',
      "astropy's `bayesian_blocks` alone",
      await timeMs(() => findBursts(timingStreams(stream)), 9),
    ],
    [
      `Compton back-projection, ${cones.time.length} cones`,
      'NumPy',
      await timeMs(() => backProjectCones(cones, FIELD)),
    ],
    ['ComptonUNet, CPU', 'PyTorch', await timeMs(() => runOn('cpu', model, inputs), 20)],
  ];
  const work = {
    files,
    counts: [...lightCurve(timing.search, PLAIN_WEIGHTS, evenEdges(stream, span(gti), SHORTEST_SCALE_S)).counts],
    toward: [...pixelDirections(FIELD)],
    axes: [cones.axisX, cones.axisY, cones.axisZ].map((column) => [...column]),
    cosines: [...cones.cosine],
    sigmaDeg: RING_SIGMA_DEG,
    size: model.inputs.size,
    events: model.inputs.maxEvents,
  };
  const theirs = JSON.parse(python('peers.py', [], JSON.stringify(work))) as number[];
  printTable(
    ['work', 'ms', 'peer', "peer's ms", 'ratio'],
    ours.map(([name, peer, ms], i) => [name, ms, peer, theirs[i], theirs[i] / ms]),
  );
}
