/** For ESLint, which can't look inside components. vue-tsc does, and never uses this. */
declare module '*.vue' {
  import type { Component } from 'vue';
  const component: Component;
  export default component;
}
