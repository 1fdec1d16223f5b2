/** The own properties of some objects at one moment. */
export type Properties = [owner: object, descriptors: Map<PropertyKey, PropertyDescriptor>][];

export function propertiesOf(owners: unknown[]): Properties {
  return [...new Set(owners)].filter(isObject).map((owner) => {
    const descriptors = new Map<PropertyKey, PropertyDescriptor>();
    for (const key of Reflect.ownKeys(owner)) {
      const descriptor = Reflect.getOwnPropertyDescriptor(owner, key);
      if (descriptor) descriptors.set(key, descriptor);
    }
    return [owner, descriptors];
  });
}

export interface Change {
  owner: object;
  key: PropertyKey;
  before?: PropertyDescriptor;
  after?: PropertyDescriptor;
}

export function changesSince(properties: Properties): Change[] {
  const changes: Change[] = [];
  for (const [owner, descriptors] of properties) {
    let remaining = descriptors.size;
    for (const key of Reflect.ownKeys(owner)) {
      const before = descriptors.get(key);
      const after = Reflect.getOwnPropertyDescriptor(owner, key);
      if (before) remaining -= 1;
      const same =
        before && after ? Object.is(before.value, after.value) && before.get === after.get : before === after;
      if (!same) changes.push({ owner, key, before, after });
    }
    if (remaining === 0) continue;
    for (const [key, before] of descriptors) if (!Object.hasOwn(owner, key)) changes.push({ owner, key, before });
  }
  return changes;
}

export function isObject(value: unknown): value is Record<PropertyKey, unknown> {
  return typeof value === 'function' || (typeof value === 'object' && value !== null);
}
