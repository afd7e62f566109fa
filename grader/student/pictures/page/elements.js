// The page is built from nodes alone, never from markup, so no text of a student's can become an element.
'use strict';

function filled(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === 'function') node.addEventListener(name, value);
        else if (value !== false && value !== undefined) node.setAttribute(name, value);
    }
    return refill(node, children);
}

// Children may be nested lists. Those that are false, null or empty are left out.
function refill(node, ...children) {
    node.replaceChildren(...children.flat(Infinity).filter(child => child));
    return node;
}

// el('p.faint', {title: 'An attribute', click: listener}, 'Text', child); the attributes may be left out.
function el(kind, ...rest) {
    const [tag, ...classes] = kind.split('.');
    const node = document.createElement(tag);
    if (classes.length > 0) node.className = classes.join(' ');
    return filled(node, rest[0]?.constructor === Object ? rest.shift() : {}, rest);
}

function svg(tag, attributes, ...children) {
    return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

const commas = number => number.toLocaleString('en-US', {maximumFractionDigits: 2});
const countOf = (count, noun, plural = noun + 's') => `${commas(count)} ${count === 1 ? noun : plural}`;
const briefly = value => (typeof value === 'number' && value % 1 !== 0 ? Number(value.toPrecision(3)) : value);
const capitalised = text => text[0].toUpperCase() + text.slice(1);
const caseText = name => name.replaceAll('=', ' = ');
const range = count => Array.from({length: count}, (_, index) => index);

function greatest(items, measure) {
    return items.reduce((best, item) => (measure(item) > measure(best) ? item : best), items[0]);
}

// The colours of page.css, for canvases.
function readPalette() {
    const style = getComputedStyle(document.documentElement);
    const names = [
        'card',
        'ink',
        'bad',
        'wash',
        'plain',
        'other',
        'right',
        'wrong',
        'unwritten',
        'outside',
        'read',
        'write',
        'atomic',
    ];
    return Object.fromEntries(names.map(name => [name, style.getPropertyValue(`--${name}`).trim()]));
}

function legend(entries) {
    return el(
        'p.legend',
        entries.filter(entry => entry).map(([key, text]) => el('span', el(`i.key.${key}`), text)),
    );
}
