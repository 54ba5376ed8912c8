// Finding and filling the parts of a page. Every text comes from a template, to be translated there.

/**
 * The element that a template promises.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function find(selector, root = document) {
  const found = root.querySelector(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return /** @type {T} */ (found);
}

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {T[]}
 */
export function findAll(selector, root = document) {
  return /** @type {T[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * The element, at or above an event's target, that fits the selector.
 * @template {Element} [T=HTMLElement]
 * @param {Event} event
 * @param {string} selector
 * @returns {T | null}
 */
export function targetOf(event, selector) {
  const found = event.target instanceof Element ? event.target.closest(selector) : null;
  return /** @type {T | null} */ (found);
}

/**
 * A new copy of the element in a `<template>`.
 * @param {string} id
 */
export function fromTemplate(id) {
  const { content } = /** @type {HTMLTemplateElement} */ (find(`template#${id}`));
  return /** @type {HTMLElement} */ (find("*", content).cloneNode(true));
}

/**
 * A wording with each `{name}` filled in.
 * @param {string | undefined} wording
 * @param {Record<string, string | number>} values
 */
export function fill(wording, values) {
  return (wording ?? "").replace(/\{(\w+)\}/g, (_all, name) => String(values[name]));
}
