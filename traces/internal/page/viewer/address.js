// Keeps the reader's place in the page's address, so that it outlives a reload and Back, and can be shared.

/** Browsers refuse a page that rewrites its address much more often. */
const PAUSE_MS = 350;

/**
 * @typedef {object} Placed
 * @property {() => string} describe Gives the address's fragment.
 * @property {(fragment: string) => void} restore Goes there, and scrolls to it.
 * @property {Element | undefined} scroller What scrolls beside the page itself.
 */

export class Address {
  /** @type {number | undefined} */
  #pause;
  #stale = false;
  /** While it is set, the changes that are reported are not the reader's own. */
  #busy = false;

  /** @param {Placed} page */
  constructor(page) {
    this.page = page;
  }

  /** Goes to the place in the address, and follows it from then on. */
  start() {
    history.scrollRestoration = "manual";
    this.#restore();
    addEventListener("popstate", () => this.#restore());
    addEventListener("scroll", () => this.update(), { capture: true });
  }

  /** Notes a change of place that Back does not undo, such as a zoom. */
  update() {
    if (this.#busy) return;
    this.#stale = true;
    if (this.#pause === undefined) this.#catchUp();
  }

  /**
   * Makes a change that Back undoes.
   * @param {() => void} change
   */
  jump(change) {
    this.#write("replaceState");
    const before = this.page.describe();
    this.#quietly(change);
    this.#write(this.page.describe() === before && scrollY === history.state?.page ? "replaceState" : "pushState");
  }

  #catchUp() {
    this.#pause = this.#stale ? setTimeout(() => this.#catchUp(), PAUSE_MS) : undefined;
    if (this.#stale) this.#write("replaceState");
  }

  /** @param {"replaceState" | "pushState"} method */
  #write(method) {
    this.#stale = false;
    const [scrolls, fragment] = [{ page: scrollY, inner: this.page.scroller?.scrollTop ?? 0 }, this.page.describe()];
    try {
      history[method](scrolls, "", location.href.split("#")[0] + (fragment && `#${fragment}`));
    } catch {
      // A page in a sandbox, as in a preview of mail, has no address of its own.
    }
  }

  /** How far the page was scrolled is only in the history: it would mean nothing in another window. */
  #restore() {
    this.#stale = false;
    this.#quietly(() => this.page.restore(location.hash.slice(1)));
    if (!history.state) return;
    scrollTo(0, history.state.page);
    this.page.scroller?.scrollTo(0, history.state.inner);
  }

  /** @param {() => void} change */
  #quietly(change) {
    this.#busy = true;
    change();
    this.#busy = false;
  }
}
