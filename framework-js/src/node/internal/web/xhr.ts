// Node has no `XMLHttpRequest`, but a device does, so interceptors patch it and clients such as axios
// use it. Code that finds one counts on these two classes of a browser beside it.

const device = globalThis as unknown as { XMLHttpRequest: new () => { upload: object } };

/** Nothing is one: it is only there for `body instanceof Document`. */
export function Document(): never {
  throw new TypeError('There is no DOM on Hermes.');
}

export const XMLHttpRequestUpload = (Object.getPrototypeOf(new device.XMLHttpRequest().upload) as object).constructor;
