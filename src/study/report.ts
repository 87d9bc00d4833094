import { join } from 'node:path';
import { writeAtomically } from '../core/formats/write-file.ts';
import type { Direction } from '../core/sky/directions.ts';
import { ablationChart, durationChart } from './charts.ts';
import type { Outcome } from './outcomes.ts';
import { pictureGrid } from './picture-grid.ts';
import type { Protocol } from './protocol.ts';
import { ablationTables, durationTables, quartileTable, trainingTable } from './tables.ts';

export interface Findings {
  protocol: Protocol;
  outcomes: Outcome[];
  /** The direction of the first test burst of each duration. */
  pictured: Direction<'instrument'>[];
  /** Where the training and the test bursts came from. */
  origins: [string, string];
}

function preface({ protocol, origins }: Findings): string {
  const { size, flux, trainingRuns, validationRuns, testRuns, seeds, bestSeeds } = protocol;
  return [
    `Written by \`npm run study\`. All bursts are simulated, with a flux of ${flux} photons/cm²/s.`,
    '',
    `- Each condition has ${trainingRuns} training and ${validationRuns} validation bursts from ${origins[0]}, and ${testRuns} test bursts from ${origins[1]}.`,
    `- Maps are ${size} × ${size}. A network sees up to ${protocol.eventsPerSecond} events for each second of a burst, and ${protocol.mostEvents} in all.`,
    `- Training has a warm-up of ${protocol.warmUpEpochs} epochs, a patience of ${protocol.patience}, and a limit of ${protocol.mostEpochs}.`,
    `- A network's figure is the mean over the test bursts, for the best ${bestSeeds} of ${seeds} seeds by validation loss; ± is the standard deviation between those seeds.`,
    '- A number in brackets is how many bursts a method placed, where it declined the others.',
  ].join('\n');
}

/** Writes README.md and its figures into `folder`. */
export function writeReport(folder: string, findings: Findings): void {
  const { protocol, outcomes, pictured } = findings;
  const figure = (name: string, caption: string, svg: string) => {
    writeAtomically(join(folder, `${name}.svg`), svg, { overwrite: true });
    return `![${caption}](${name}.svg)`;
  };
  const parts = [
    '# Results of the study',
    preface(findings),
    "## Accuracy against duration (the paper's Figure 3)",
    figure('durations', 'Each metric against duration', durationChart(protocol, outcomes, false)),
    durationTables(protocol, outcomes, true),
    '## Pictures (Figure 4)',
    'The first test burst of each duration, out to 36° from the boresight. Each map is scaled to its own peak, and the ring marks the truth.',
    figure('pictures', "Each method's map of five bursts", pictureGrid(protocol, outcomes, pictured)),
    protocol.withoutBackground && [
      '## Without the background (Figure 5)',
      figure('background', 'Each metric with and without the background', durationChart(protocol, outcomes, true)),
      durationTables(protocol, outcomes, false),
    ],
    protocol.ablationDurations.length > 0 && [
      '## Ablations (Figure 6)',
      figure('ablations', 'Each metric with one input left out', ablationChart(protocol, outcomes)),
      ablationTables(protocol, outcomes),
    ],
    '## Beside BATSE (section IV.3)',
    "The networks' rows are for the one best seed. BATSE's are its catalog's estimates for real bursts of flux 1.",
    quartileTable(outcomes),
    '## Training',
    trainingTable(protocol, outcomes),
  ];
  writeAtomically(join(folder, 'README.md'), `${parts.flat().filter(Boolean).join('\n\n')}\n`, { overwrite: true });
}
