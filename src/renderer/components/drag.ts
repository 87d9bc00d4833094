/** Follows the pointer from a press until its release, with the distance moved in pixels. */
export function drag(press: PointerEvent, move: (dx: number, dy: number) => void, end?: () => void): void {
  if (press.button !== 0) return;
  const listening = new AbortController();
  const follow = ({ clientX, clientY }: PointerEvent) => {
    if (clientX !== press.clientX || clientY !== press.clientY) move(clientX - press.clientX, clientY - press.clientY);
  };
  const finish = () => {
    listening.abort();
    end?.();
  };
  addEventListener('pointermove', follow, listening);
  addEventListener('pointerup', finish, listening);
  addEventListener('pointercancel', finish, listening);
}
