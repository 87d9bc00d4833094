<script setup lang="ts">
import { computed, useTemplateRef } from 'vue';
import type { FieldImage } from '../../core/imaging/field.ts';
import { maximum } from '../../core/math/arrays.ts';
import { RAD_PER_DEG } from '../../core/sky/directions.ts';
import { registerFigure, serialize } from '../components/figures.ts';
import { COLOUR_MAPS, paint, palette } from '../components/palette.ts';
import { truth } from '../workspace/workspace.ts';

type Angles = { theta: number; phi: number };

const props = defineProps<{ title: string; image: FieldImage; found?: Angles | null; caption: string }>();
const svg = useTemplateRef('svg');
registerFigure(props.title, () => serialize(svg.value));

const href = computed(() => {
  const { size, values } = props.image;
  const peak = maximum(values) || 1;
  return paint(size, size, COLOUR_MAPS.sky, (pixel) => {
    const [column, row] = [pixel % size, size - 1 - Math.floor(pixel / size)];
    return Math.hypot(column - (size - 1) / 2, row - (size - 1) / 2) > size / 2
      ? NaN
      : values[row * size + column] / peak;
  });
});

const radius = (theta: number) => (100 * theta) / props.image.halfWidthDeg;
const rings = computed(() => [15, 30, 60, 120].filter((theta) => radius(theta) > 30 && radius(theta) < 95));
const place = ({ theta, phi }: Angles) =>
  `translate(${radius(theta) * Math.cos(phi * RAD_PER_DEG)} ${-radius(theta) * Math.sin(phi * RAD_PER_DEG)})`;
const inField = (angles?: Angles | null) => (angles && radius(angles.theta) <= 100 ? [place(angles)] : []);
</script>

<template>
  <div class="fill">
    <svg
      ref="svg"
      viewBox="-104 -104 222 226"
      role="img"
      :aria-label="`${title} image`"
      font-family="system-ui, sans-serif"
      font-size="11"
    >
      <rect x="-104" y="-104" width="222" height="226" :fill="palette.paper" />
      <image :href x="-100" y="-100" width="200" height="200" />
      <g v-for="theta in rings" :key="theta" opacity="0.55">
        <circle :r="radius(theta)" fill="none" stroke="#fff" stroke-width="0.5" stroke-dasharray="2 3" />
        <text :y="-radius(theta) - 2" fill="#fff" font-size="9" text-anchor="middle">{{ theta }}°</text>
      </g>
      <path
        v-for="transform in inField(found)"
        :key="transform"
        :transform
        d="M-11 0h6M11 0h-6M0-11v6M0 11v-6"
        stroke="#56b4e9"
        stroke-width="1.8"
      />
      <circle
        v-for="transform in inField(truth)"
        :key="transform"
        :transform
        r="7"
        fill="none"
        stroke="#35e0a1"
        stroke-width="1.2"
      />
      <g :fill="palette.muted">
        <text x="102" y="4">+x</text>
        <text y="117" text-anchor="middle">{{ caption }} · θ to {{ image.halfWidthDeg.toFixed(0) }}°</text>
      </g>
    </svg>
  </div>
</template>
