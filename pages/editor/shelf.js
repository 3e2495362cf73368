// JSON values that outlive a reload, kept apart for each workspace.

export class Shelf {
  /** `area` is "localStorage" or "sessionStorage". */
  constructor(area, prefix) {
    this.area = area;
    this.prefix = `finsieve:${prefix}:`;
    this.unstored = new Map(); // what a full or forbidden storage would not take
  }

  get(name) {
    if (this.unstored.has(name)) return this.unstored.get(name);
    return this.#tried((storage) => JSON.parse(storage.getItem(this.prefix + name)));
  }

  set(name, value) {
    const stored = this.#tried((storage) => {
      storage.setItem(this.prefix + name, JSON.stringify(value));
      return true;
    });
    if (stored) this.unstored.delete(name);
    else this.unstored.set(name, value);
  }

  remove(name) {
    this.unstored.delete(name);
    this.#tried((storage) => storage.removeItem(this.prefix + name));
  }

  values() {
    const keys = this.#tried(Object.keys) ?? [];
    const own = keys.filter((key) => key.startsWith(this.prefix));
    return own.map((key) => this.get(key.slice(this.prefix.length))).filter(Boolean);
  }

  #tried(use) {
    try {
      return use(window[this.area]);
    } catch {
      return null;
    }
  }
}
