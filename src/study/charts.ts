import { init, type CustomSeriesOption, type EChartsOption, type LineSeriesOption } from 'echarts';
import { METHODS } from '../core/localization/methods/index.ts';
import { METHOD_NAMES, type MethodName } from '../core/localization/settings.ts';
import { findOutcome, METRICS, summarise, type Metric, type Outcome } from './outcomes.ts';
import { ABLATIONS, type Protocol } from './protocol.ts';

const [WIDTH, HEIGHT] = [960, 700];

/** Okabe and Ito's colours, in the order of METHOD_NAMES. */
const COLOURS = ['#000000', '#d55e00', '#0072b2', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];

/** One outcome for each place along the axis. */
interface Curve {
  name: string;
  colour: string;
  line: 'solid' | 'dashed' | 'none';
  outcomes: (Outcome | undefined)[];
}

function errorBars(points: number[][], colour: string): CustomSeriesOption {
  return {
    type: 'custom',
    data: points,
    encode: { x: 0, y: [1, 2] },
    renderItem(_, api) {
      const [[x1, y1], [x2, y2]] = [1, 2].map((end) => api.coord([api.value(0), api.value(end)]));
      return { type: 'line', shape: { x1, y1, x2, y2 }, style: { stroke: colour, lineWidth: 1.5 } };
    },
  };
}

function seriesOf({ name, colour, line, outcomes }: Curve, metric: Metric): (LineSeriesOption | CustomSeriesOption)[] {
  const points = outcomes.flatMap((outcome, x) => {
    const summary = summarise(outcome, metric);
    const { scale } = METRICS[metric];
    return summary ? [{ x, y: scale * summary.mean, spread: scale * (summary.spread ?? 0) }] : [];
  });
  return [
    {
      type: 'line',
      name,
      color: colour,
      symbol: line === 'dashed' ? 'emptyCircle' : 'circle',
      symbolSize: 7,
      lineStyle: line === 'none' ? { width: 0 } : { type: line },
      data: points.map(({ x, y }) => [x, y]),
    },
    errorBars(
      points.map(({ x, y, spread }) => [x, y - spread, y + spread]),
      colour,
    ),
  ];
}

/** An SVG with a panel for each metric. */
function chart(places: string[], curves: Curve[]): string {
  const metrics = Object.keys(METRICS) as Metric[];
  const corners = metrics.map((_, i) => ({ left: 50 + (i % 2) * 480, top: 100 + Math.floor(i / 2) * 310 }));
  const option: EChartsOption = {
    animation: false,
    backgroundColor: '#ffffff',
    legend: { top: 8 },
    title: metrics.map((metric, i) => ({
      text: METRICS[metric].title,
      left: corners[i].left,
      top: corners[i].top - 36,
      textStyle: { fontSize: 14 },
    })),
    grid: corners.map((corner) => ({ ...corner, width: 410, height: 240 })),
    xAxis: metrics.map((_, gridIndex) => ({
      gridIndex,
      type: 'category',
      data: places,
      axisLabel: { interval: 0, fontSize: 11 },
    })),
    yAxis: metrics.map((metric, gridIndex) => ({ gridIndex, scale: metric === 'ssim' })),
    series: metrics.flatMap((metric, panel) =>
      curves
        .flatMap((curve) => seriesOf(curve, metric))
        .map((each) => ({ ...each, xAxisIndex: panel, yAxisIndex: panel })),
    ),
  };
  const drawing = init(null, null, { renderer: 'svg', ssr: true, width: WIDTH, height: HEIGHT });
  drawing.setOption(option);
  const svg = drawing.renderToSVGString();
  drawing.dispose();
  return svg;
}

/** Against duration. With `clean`, only the methods that were also run without the background, both ways. */
export function durationChart({ durations }: Protocol, outcomes: Outcome[], clean: boolean): string {
  const curve = (method: MethodName, background: boolean): Curve => ({
    name: `${METHODS[method].label}${background ? '' : ', no background'}`,
    colour: COLOURS[METHOD_NAMES.indexOf(method) % COLOURS.length],
    line: background ? 'solid' : 'dashed',
    outcomes: durations.map((durationS) => findOutcome(outcomes, method, { durationS, background })),
  });
  const curves = METHOD_NAMES.flatMap((method) => {
    const [noisy, quiet] = [curve(method, true), curve(method, false)];
    return clean ? (quiet.outcomes[0] ? [noisy, quiet] : []) : [noisy];
  });
  return chart(
    durations.map((duration) => `${duration} s`),
    curves,
  );
}

export function ablationChart({ ablationDurations }: Protocol, outcomes: Outcome[]): string {
  const ablations = [null, ...ABLATIONS];
  const curves = (['comptonunet', 'likelihood'] as const)
    .flatMap((method) => ablationDurations.map((durationS) => ({ method, durationS })))
    .map(({ method, durationS }, i): Curve => ({
      name: `${METHODS[method].label}, ${durationS} s`,
      colour: COLOURS[(i + 1) % COLOURS.length],
      line: 'none',
      outcomes: ablations.map((without) => findOutcome(outcomes, method, { durationS, background: true }, without)),
    }));
  return chart(
    ablations.map((without) => (without ? `no\n${without}` : 'all')),
    curves,
  );
}
