import { ref } from 'vue';
import { DEFAULT_ARM_CUT_DEG } from '../../core/imaging/arm-study.ts';

/** Set in the Methods view, and used for the exported events too. */
export const armCutDeg = ref(DEFAULT_ARM_CUT_DEG);
