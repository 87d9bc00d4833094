import { BarChart, LineChart, ScatterChart } from 'echarts/charts';
import {
  GridComponent,
  LegendComponent,
  MarkAreaComponent,
  MarkLineComponent,
  TooltipComponent,
} from 'echarts/components';
import { use, type EChartsCoreOption } from 'echarts/core';
import { CanvasRenderer, SVGRenderer } from 'echarts/renderers';
import { palette, SERIES } from './palette.ts';

use([
  BarChart,
  LineChart,
  ScatterChart,
  GridComponent,
  LegendComponent,
  MarkAreaComponent,
  MarkLineComponent,
  TooltipComponent,
  CanvasRenderer,
  SVGRenderer,
]);

export const GRID = { left: 76, right: 16, top: 32, bottom: 40 };

export interface Axis {
  name: string;
  log?: boolean;
  min?: number;
  max?: number;
}

const tick = (value: number) => String(Number(value.toPrecision(10))).replace('-', '−');

function axisOption({ name, log, min, max }: Axis, nameGap: number) {
  const { muted, rule } = palette.value;
  return {
    type: log ? 'log' : 'value',
    name,
    min,
    max,
    scale: true,
    nameLocation: 'middle',
    nameGap,
    nameMoveOverlap: false,
    nameTextStyle: { color: muted },
    axisLine: { show: true, onZero: false, lineStyle: { color: muted } },
    axisTick: { show: true },
    axisLabel: {
      color: muted,
      formatter: tick,
      hideOverlap: true,
      showMinLabel: min === undefined,
      showMaxLabel: max === undefined,
    },
    splitLine: { lineStyle: { color: rule, opacity: 0.6 } },
  };
}

export function chartOption(x: Axis, y: Axis, series: object[], more: object = {}): EChartsCoreOption {
  const { ink, paper, rule } = palette.value;
  return {
    animation: false,
    color: SERIES,
    backgroundColor: paper,
    textStyle: { fontFamily: 'system-ui, sans-serif' },
    grid: { ...GRID, outerBoundsMode: 'none' },
    legend: {
      top: 3,
      padding: 1,
      right: GRID.right,
      itemWidth: 14,
      itemHeight: 8,
      textStyle: { color: ink, fontSize: 11 },
    },
    // Drawn on the canvas and not as HTML, so names from files stay text.
    tooltip: {
      renderMode: 'richText',
      confine: true,
      backgroundColor: paper,
      borderColor: rule,
      textStyle: { color: ink, fontSize: 11 },
    },
    xAxis: axisOption(x, 24),
    yAxis: axisOption(y, 58),
    series,
    ...more,
  };
}

/** A histogram's outline, broken where a value is NaN. */
export function steps(
  name: string,
  edges: ArrayLike<number>,
  values: Iterable<number>,
  color: string,
  more: object = {},
): object {
  const data = [...values].flatMap((value, i) =>
    [edges[i], edges[i + 1]].map((x) => [x, Number.isNaN(value) ? null : value]),
  );
  return { name, type: 'line', data, color, symbol: 'none', silent: true, lineStyle: { width: 1 }, ...more };
}

/** Labelled vertical lines, to add to a series. */
export function verticals(lines: [x: number, label: string][], color: string): object {
  const label = { color, fontSize: 10, position: 'end', distance: 2 };
  const data = lines.map(([xAxis, formatter]) => ({ xAxis, label: { ...label, formatter } }));
  return { markLine: { silent: true, symbol: 'none', precision: 6, lineStyle: { color, type: 'dashed' }, data } };
}

/** Shaded stretches of the x axis, to add to a series. */
export function bands(parts: { from: number; to: number; color: string }[]): object {
  return {
    markArea: {
      silent: true,
      data: parts.map(({ from, to, color }) => [{ xAxis: from, itemStyle: { color, opacity: 0.13 } }, { xAxis: to }]),
    },
  };
}
