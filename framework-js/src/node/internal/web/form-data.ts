// `FormData`, and its `multipart/form-data` form.

import { Buffer } from '../buffer';
import { BYTES, Blob, File } from './blob';

type Value = string | File;
type Field = [name: string, value: Value];

function fieldOf(name: string, value: unknown, filename: string | undefined): Field {
  if (!(value instanceof Blob)) return [name, String(value)];
  if (value instanceof File && filename === undefined) return [name, value];
  return [name, new File([value], filename ?? 'blob', { type: value.type })];
}

export class FormData {
  private fields: Field[] = [];

  append(name: string, value: unknown, filename?: string): void {
    this.fields.push(fieldOf(name, value, filename));
  }

  set(name: string, value: unknown, filename?: string): void {
    const first = this.fields.findIndex(([other]) => other === name);
    this.delete(name);
    this.fields.splice(first < 0 ? this.fields.length : first, 0, fieldOf(name, value, filename));
  }

  delete(name: string): void {
    this.fields = this.fields.filter(([other]) => other !== name);
  }

  getAll(name: string): Value[] {
    return this.fields.filter(([other]) => other === name).map(([, value]) => value);
  }

  get(name: string): Value | null {
    return this.getAll(name)[0] ?? null;
  }

  has(name: string): boolean {
    return this.get(name) !== null;
  }

  forEach(visit: (value: Value, name: string, form: this) => void, self?: unknown): void {
    for (const [name, value] of this.fields) visit.call(self, value, name, this);
  }

  entries(): IterableIterator<Field> {
    return this.fields.map(([name, value]): Field => [name, value]).values();
  }

  keys(): IterableIterator<string> {
    return this.fields.map(([name]) => name).values();
  }

  values(): IterableIterator<Value> {
    return this.fields.map(([, value]) => value).values();
  }

  [Symbol.iterator](): IterableIterator<Field> {
    return this.entries();
  }

  get [Symbol.toStringTag](): string {
    return 'FormData';
  }
}

/** React Native's class, whose files are addresses on the device. */
export interface DeviceFormData {
  getParts(): { fieldName: string; string?: string; name?: string; type?: string }[];
}

/** No device holds the files, so each keeps its name and type and is empty. */
export function fromDeviceForm(source: DeviceFormData): FormData {
  const form = new FormData();
  for (const { fieldName, string, name, type } of source.getParts()) {
    form.append(fieldName, string ?? new File([], name ?? 'blob', { type }));
  }
  return form;
}

function quoted(name: string): string {
  return `"${name.replace(/["\r\n]/g, encodeURIComponent)}"`;
}

export function toMultipart(form: FormData, boundary: string): Buffer {
  const parts = Array.from(form).flatMap(([name, value]) => {
    let head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}`;
    if (value instanceof File) {
      head += `; filename=${quoted(value.name)}\r\nContent-Type: ${value.type || 'application/octet-stream'}`;
    }
    return [head, '\r\n\r\n', value, '\r\n'];
  });
  return new Blob([...parts, `--${boundary}--\r\n`])[BYTES];
}

export function fromMultipart(bytes: Buffer, boundary: string): FormData {
  // Latin-1 keeps each byte as one character.
  const parts = `\r\n${bytes.toString('latin1')}`.split(`\r\n--${boundary}`).slice(1);
  if (!parts.pop()?.startsWith('--')) throw new TypeError('Failed to parse body as FormData.');
  const form = new FormData();
  for (const part of parts) {
    const headEnd = part.indexOf('\r\n\r\n');
    const head = Buffer.from(part.slice(0, headEnd), 'latin1').toString();
    const content = Buffer.from(part.slice(headEnd + 4), 'latin1');
    const parameter = (key: string): string | undefined =>
      new RegExp(`; *${key}="([^"]*)"`, 'i').exec(head)?.[1]?.replace(/%(?:22|0D|0A)/g, decodeURIComponent);
    const [name, filename] = [parameter('name'), parameter('filename')];
    if (name === undefined) throw new TypeError('Failed to parse body as FormData.');
    const type = /^content-type: *(.*)$/im.exec(head)?.[1] ?? 'text/plain';
    form.append(name, filename === undefined ? content.toString() : new File([content], filename, { type }));
  }
  return form;
}
