// @ts-check
import { IS_CHECKOUT } from '../bin/toolchain.mjs';
import { completeInstall } from './complete.mjs';

// npm hides what an install script prints.
if (!IS_CHECKOUT) completeInstall({ unseen: true });
