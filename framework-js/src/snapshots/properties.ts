// Property matchers: `toMatchSnapshot({ id: expect.any(Number) })` stores the matcher, not the id.

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A copy of `received` that has `properties` in place of the values that they matched. */
export function overlay(received: unknown, properties: unknown): unknown {
  if (Array.isArray(received) && Array.isArray(properties)) {
    return Array.from(received, (item, index) =>
      index < properties.length ? overlay(item, properties[index]) : (item as unknown),
    );
  }
  if (!isRecord(received) || !isRecord(properties) || properties['$$typeof']) return properties;
  const copy = { ...received };
  for (const key of Object.keys(properties)) copy[key] = overlay(received[key], properties[key]);
  return copy;
}
