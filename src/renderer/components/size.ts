import { onScopeDispose, reactive, watch, type Ref } from 'vue';

/** An element's size. It keeps its last one while it is hidden. */
export function useSize(element: Readonly<Ref<Element | null>>): { width: number; height: number } {
  const size = reactive({ width: 600, height: 300 });
  const observer = new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width > 0 && contentRect.height > 0)
      Object.assign(size, { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) });
  });
  watch(element, (current) => {
    observer.disconnect();
    if (current) observer.observe(current);
  });
  onScopeDispose(() => {
    observer.disconnect();
  });
  return size;
}
