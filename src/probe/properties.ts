const { defineProperty, deleteProperty, getOwnPropertyDescriptor, getPrototypeOf, isExtensible, ownKeys } = Reflect;
const { is } = Object;

interface Property {
  key: PropertyKey;
  descriptor: PropertyDescriptor;
  /** Read even though it is an accessor, since its setter keeps the value out of sight. */
  hidden: boolean;
  value: unknown;
}

function read(object: object, key: PropertyKey): unknown {
  try {
    return (object as Record<PropertyKey, unknown>)[key];
  } catch {
    return undefined;
  }
}

/** The own properties of one object, as they should be at the start of every trial. */
export class Properties {
  readonly #object: object;
  readonly #prototype: object | null;
  readonly #extensible: boolean;
  readonly #hides: (key: PropertyKey, descriptor: PropertyDescriptor) => boolean;
  readonly #front: object;
  #expected: Property[];

  /** `front` is what the object is changed through, if it backs the global of a vm context. */
  constructor(object: object, hides = (_key: PropertyKey, _descriptor: PropertyDescriptor) => false, front = object) {
    this.#front = front;
    this.#object = object;
    this.#prototype = getPrototypeOf(object);
    this.#extensible = isExtensible(object);
    this.#hides = hides;
    this.#expected = this.#current();
  }

  /** Returns a function that makes whatever has changed in the meantime part of what is expected. */
  keepChanges(): () => void {
    const before = this.#matches(this.#expected) ? this.#expected : this.#current();
    return () => {
      if (this.#matches(before)) return;
      const unchanged = new Set(before.filter((property) => this.#holds(property)).map(({ key }) => key));
      const changed = this.#current().filter(({ key }) => !unchanged.has(key));
      const replaced = new Set([...before, ...changed].map(({ key }) => key).filter((key) => !unchanged.has(key)));
      this.#expected = [...this.#expected.filter(({ key }) => !replaced.has(key)), ...changed];
    };
  }

  /** False if the object cannot be put back. */
  restore(): boolean {
    const object = this.#object;
    if (getPrototypeOf(object) !== this.#prototype || isExtensible(object) !== this.#extensible) return false;
    if (this.#matches(this.#expected)) return true;
    let whole = true;
    const keys = new Set(this.#expected.map(({ key }) => key));
    for (const key of ownKeys(object)) if (!keys.has(key) && !deleteProperty(this.#front, key)) whole = false;
    for (const property of this.#expected) {
      if (this.#holds(property)) continue;
      const { key, descriptor, hidden, value } = property;
      if (!defineProperty(this.#front, key, descriptor)) whole = false;
      else if (hidden && !is(read(object, key), value)) descriptor.set?.call(object, value);
    }
    return whole;
  }

  #current(): Property[] {
    return ownKeys(this.#object).map((key) => {
      // Without a prototype, so that a polluted `Object.prototype` cannot add to it.
      const descriptor: PropertyDescriptor = {
        __proto__: null,
        ...getOwnPropertyDescriptor(this.#object, key),
      } as object;
      const hidden = descriptor.set !== undefined && this.#hides(key, descriptor);
      return { key, descriptor, hidden, value: hidden ? read(this.#object, key) : descriptor.value };
    });
  }

  #matches(properties: Property[]): boolean {
    if (ownKeys(this.#object).length !== properties.length) return false;
    for (let index = 0; index < properties.length; index++) if (!this.#holds(properties[index]!)) return false;
    return true;
  }

  #holds({ key, descriptor, hidden, value }: Property): boolean {
    if (descriptor.get) {
      if (getOwnPropertyDescriptor(this.#object, key)?.get !== descriptor.get) return false;
      if (!hidden) return true;
    }
    return is(read(this.#object, key), value);
  }
}
