// The scene in words: what a thread read and wrote, or who touched an element.
class Inspector {
    static MOST_ROWS = 300;

    constructor(explorer) {
        this.explorer = explorer;
        this.summary = el('div.summary', {'aria-live': 'polite'});
        this.list = el('ol.touches');
        this.node = el('section.card.inspector', el('div', this.summary, this.list));
    }

    build() {
        this.subject = undefined;
    }

    show(scene) {
        const {kind, launch, block, thread, memory, element, race} = scene.focus;
        const subject = [kind, launch, block, thread, memory, element, race, scene.place.block];
        const hadKeyboard = this.list.contains(document.activeElement);
        if (!this.subject?.every((part, index) => part === subject[index])) this.describe(scene);
        this.subject = subject;
        for (const row of this.list.querySelectorAll('button')) {
            const isCurrent = row.touch.request === scene.request && row.touch.lane === scene.lane;
            row.setAttribute('aria-current', isCurrent);
            if (!isCurrent) continue;
            if (hadKeyboard) row.focus({preventScroll: true});
            const top = row.offsetTop - this.list.scrollTop;
            if (top < 0 || top + row.offsetHeight > this.list.clientHeight)
                this.list.scrollTop = row.offsetTop - this.list.clientHeight / 2;
        }
    }

    describe(scene) {
        const {run} = this.explorer;
        const {focus, place, bright} = scene;
        const [title, ...lines] = this[`${focus.kind}Summary`](scene);
        const isCut = focus.kind === 'element' ? run.leftOut > 0 : !run.isWhole(place);
        refill(
            this.summary,
            el('h3', title),
            lines.filter(line => line).map(line => el('p', line)),
            isCut && el('p.warning', 'The trace is cut, so this may not be all.'),
        );
        let barriers = 0;
        const rows = bright.slice(0, Inspector.MOST_ROWS).map(touch => {
            const passed = focus.kind === 'thread' ? touch.request.barriers - barriers : 0;
            barriers = touch.request.barriers;
            return [
                passed > 0 && el('li.barrier', passed === 1 ? 'barrier' : countOf(passed, 'barrier')),
                el('li', this.row(touch, focus.kind !== 'thread')),
            ];
        });
        const more = bright.length - Inspector.MOST_ROWS;
        refill(this.list, rows, more > 0 && el('li.faint', `and ${commas(more)} more`));
        this.list.scrollTop = 0;
    }

    row(touch, namesThread) {
        const {run} = this.explorer;
        const {request, lane} = touch;
        const {memory, verb} = request;
        const [first, last] = memory.span(request, lane);
        const isSteady = memory.initial && !memory.argument.is_output && !memory.actual && first === last;
        const isInside = first >= 0 && last < memory.elements;
        const deed = el(`span.verb.${VERBS[verb].colour}`, VERBS[verb].past);
        const launch = run.launches.length > 1 ? ` in launch ${request.launch + 1}` : '';
        const words = namesThread
            ? [run.threadName(threadOf(touch)), ' ', deed, ` it${launch}`]
            : [
                  deed,
                  ' ',
                  el('code', memory.elementName(first, last)),
                  isSteady && isInside && el('span.faint', ` = ${briefly(memory.initial[first])}`),
              ];
        const row = el(
            'button',
            {click: () => this.explorer.hold(focusOn(touch))},
            el('span', words, hasLane(request.strays, lane) && el('b.error', isInside ? ' refused' : ' outside')),
            request.where.line > 0 && el('span.line', ` line ${request.where.line}`),
        );
        row.touch = touch;
        return row;
    }

    threadSummary({focus, bright}) {
        const {run} = this.explorer;
        const counts = VERBS.map((verb, index) => [
            bright.filter(touch => touch.request.verb === index).length,
            verb.noun,
        ]).filter(([count]) => count > 0);
        return [
            capitalised(run.threadName(focus)),
            `Lane ${focus.thread % WARP} of warp ${Math.floor(focus.thread / WARP)}. ` +
                (counts.length > 0
                    ? `${counts.map(([count, noun]) => countOf(count, noun)).join(', ')}.`
                    : run.isWhole(focus)
                      ? 'It touched no memory.'
                      : ''),
        ];
    }

    blockSummary({focus, faint}) {
        const {run} = this.explorer;
        const lines = run.memories.flatMap(memory =>
            VERBS.map((verb, index) => {
                const touches = faint.filter(({request}) => request.memory === memory && request.verb === index);
                const {size} = new Set(touches.flatMap(touch => memory.elementsOf(touch)));
                return size > 0 && `It ${verb.past} ${countOf(size, 'element')} of ${memory.name || 'no buffer'}.`;
            }),
        );
        return [
            capitalised(run.blockName(focus)),
            ...lines,
            faint.length === 0 && run.isWhole(focus) && 'It touched no memory.',
        ];
    }

    elementSummary({focus: {memory, element}, place, bright}) {
        const {run} = this.explorer;
        const whose = memory.space === 'shared' && run.launches.length > 0 ? ` of ${run.blockName(place)}` : '';
        const threads = new Set(bright.map(touch => Object.values(threadOf(touch)).join())).size;
        return [
            memory.elementName(element) + whose,
            placeText(memory, element),
            valueSentence(memory, element),
            threads > 0 ? `${countOf(threads, 'thread')} touched it.` : run.leftOut === 0 && 'No thread touched it.',
        ];
    }

    raceSummary({focus: {race}}) {
        return [
            `A race for ${race.memory.elementName(race.element)}`,
            placeText(race.memory, race.element),
            'Choose a side to see all that its thread did.',
        ];
    }
}

function placeText({argument, space, elementBytes, elements}, element) {
    if (element >= elements) return `Past the end: there are only ${countOf(elements, 'element')}.`;
    if (space === 'shared') return `In bank ${Math.floor((element * elementBytes) / 4) % WARP}.`;
    if (!(argument?.rank > 1)) return '';
    const {extents, pitch, channels, rank} = argument;
    const line = Math.floor(element / pitch);
    return (
        capitalised(
            [
                rank > 2 && `plane ${Math.floor(line / extents[1])}`,
                `row ${line % extents[1]}`,
                `column ${Math.floor((element % pitch) / channels)}`,
                channels > 1 && `channel ${(element % pitch) % channels}`,
            ]
                .filter(part => part)
                .join(', '),
        ) + '.'
    );
}

function valueSentence(memory, element) {
    const [initial, actual, expected] = ['initial', 'actual', 'expected'].map(which =>
        memory.valueText(which, element),
    );
    const mark = memory.marks?.[element];
    if (mark === undefined) return initial && `It ${memory.argument.is_output ? 'started as' : 'holds'} ${initial}.`;
    if (mark === PADDING) return 'It is padding, and was left alone.';
    if (mark === RIGHT) return actual ? `It is ${actual}, which is right.` : 'It is right.';
    if (mark === UNWRITTEN)
        return expected ? `It was never written, and should be ${expected}.` : 'It was never written.';
    if (!actual) return 'It is wrong.';
    if (actual === expected) return `It is ${actual}, which is right, but another channel of its pixel is not.`;
    return expected ? `It is ${actual}, but should be ${expected}.` : `It was ${initial}, and is now ${actual}.`;
}
