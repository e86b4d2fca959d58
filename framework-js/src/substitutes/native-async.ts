// Runs an async function that the project's Babel leaves as it is, and that Argus has lowered to a
// generator. Like a native one, it uses the VM's `Promise` even when a preset has replaced the global.

import { RealPromise } from '../channel/primordials';

type Body = (...parameters: unknown[]) => Generator;

/** swc's helpers have this name. */
export function _(body: Body): (...parameters: unknown[]) => Promise<unknown> {
  return function (this: unknown) {
    const parameters = arguments as unknown as unknown[];
    return new RealPromise((resolve, reject) => {
      const generator = body.apply(this, parameters);
      const onValue = (value?: unknown): void => resume('next', value);
      const onError = (error: unknown): void => resume('throw', error);
      function resume(method: 'next' | 'throw', input: unknown): void {
        try {
          const step = generator[method](input);
          if (step.done === true) resolve(step.value);
          else RealPromise.resolve(step.value).then(onValue, onError);
        } catch (error) {
          reject(error);
        }
      }
      onValue();
    });
  };
}
