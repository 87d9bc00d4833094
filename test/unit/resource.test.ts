import { expect, it, vi } from 'vitest';
import { nextTick, ref } from 'vue';

vi.stubGlobal('location', { href: 'http://127.0.0.1/' });
vi.stubGlobal('window', {});
const { resource } = await import('../../src/renderer/api/resource.ts');

function slowResource() {
  const [request, file] = [ref(1), ref('a')];
  const calls: { asked: number; answer: (value: string) => void }[] = [];
  const load = (asked: number) => new Promise<string>((answer) => calls.push({ asked, answer }));
  return {
    request,
    file,
    calls,
    state: resource(
      'Testing',
      () => request.value,
      load,
      () => file.value,
    ),
  };
}

it('skips the requests made during a slow one, and ends on the newest', async () => {
  const { request, calls, state } = slowResource();
  for (const next of [2, 3, 4]) {
    request.value = next;
    await nextTick();
  }
  calls[0].answer('old');
  await vi.waitFor(() => expect(calls.map(({ asked }) => asked)).toEqual([1, 4]));
  expect(state.stale).toBe(true);
  calls[1].answer('new');
  await vi.waitFor(() => expect(state).toMatchObject({ value: 'new', stale: false }));
});

it("never shows one file's answer for another", async () => {
  const { file, calls, state } = slowResource();
  file.value = 'b';
  await nextTick();
  calls[0].answer('about a');
  await vi.waitFor(() => expect(calls).toHaveLength(2));
  expect(state.value).toBeNull();
  calls[1].answer('about b');
  await vi.waitFor(() => expect(state.value).toBe('about b'));
});
