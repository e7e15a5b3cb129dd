// Everything reaches the page through these, as text nodes: nothing is parsed as markup.

/** @typedef {Node | string | false | null} Child */

/** @param {Child[]} children */
const present = (children) => children.filter((child) => child !== false && child !== null);

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function typed(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/** @param {string} id */
export const byId = (id) => typed(id, HTMLElement);

/**
 * @param {string} tag
 * @param {string} classes
 * @param {Child[]} children
 */
export function make(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...present(children));
  return made;
}

/**
 * @param {HTMLElement} element
 * @param {Partial<CSSStyleDeclaration>} style
 */
export function styled(element, style) {
  Object.assign(element.style, style);
  return element;
}

/**
 * @param {string | number} value
 * @param {boolean | null} pressed null for one that is not a switch
 * @param {Child[]} children
 */
export function button(value, pressed, ...children) {
  const made = make("button", "", ...children);
  made.setAttribute("value", String(value));
  if (pressed !== null) made.setAttribute("aria-pressed", String(pressed));
  return made;
}

/**
 * Gives an element these children, changing only what differs, so that a button
 * keeps its focus and a touch that has begun on it.
 * @param {Node} parent
 * @param {Child[]} children
 */
export function show(parent, ...children) {
  const wanted = present(children).map((child) => (typeof child === "string" ? new Text(child) : child));
  for (const extra of [...parent.childNodes].slice(wanted.length)) extra.remove();
  wanted.forEach((child, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.appendChild(child);
    else if (old.isEqualNode(child)) return;
    else if (old instanceof HTMLElement && child instanceof HTMLElement && old.tagName === child.tagName) {
      for (const name of new Set([...old.getAttributeNames(), ...child.getAttributeNames()])) {
        const value = child.getAttribute(name);
        if (name === "style") old.style.cssText = child.style.cssText;
        else if (value === null) old.removeAttribute(name);
        else old.setAttribute(name, value);
      }
      show(old, ...child.childNodes);
    } else old.replaceWith(child);
  });
}

/**
 * Calls act with the value of any button that is pressed within an element.
 * @param {string} id
 * @param {(value: string) => void} act
 */
export function onPress(id, act) {
  byId(id).addEventListener("click", ({ target }) => {
    const pressed = target instanceof Element && target.closest("button");
    if (pressed) act(pressed.value);
  });
}

/**
 * Sizes a canvas to its box, and returns it cleared, to be drawn on in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function surface(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.lineJoin = context.lineCap = "round";
  return context;
}

/** @param {string} colour */
export const swatch = (colour) => styled(make("i", "swatch"), { background: colour });

/** @param {api.Level} level */
export const mark = (level) => `mark level${level}`;
