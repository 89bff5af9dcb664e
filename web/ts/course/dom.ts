export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function button(label: string, action: () => unknown, className = "button"): HTMLButtonElement {
  return make("button", { type: "button", className, onclick: () => void action() }, label);
}

export function closeButton(name: string, action: () => void): HTMLButtonElement {
  const innerHTML = '<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d="M4 4l8 8M12 4l-8 8"/></svg>';
  return make("button", { className: "icon-button", ariaLabel: name, title: name, innerHTML, onclick: action });
}
