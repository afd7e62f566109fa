// One request of one warp: its lanes above, and below them the sectors, banks or addresses that they want.
// The costs in the words are the simulator's own.
class WarpPanel {
    static SLOT = 36; // The width of a lane, and of a bank.
    static TOP = 70; // Of what the lanes point to.
    static HEIGHT = 156;

    constructor(explorer) {
        this.explorer = explorer;
        this.title = el('h3');
        this.place = el('span.faint');
        this.steps = [-1, 1].map(step =>
            el('button', {click: () => this.step(step)}, step < 0 ? '← Earlier' : 'Later →'),
        );
        this.quote = el('code');
        this.words = el('p.cost');
        this.picture = svg('svg', {viewBox: `0 0 ${WARP * WarpPanel.SLOT} ${WarpPanel.HEIGHT}`, 'aria-hidden': true});
        this.node = el(
            'section.card.warp',
            el('header', this.title, this.place, this.steps),
            el('p.quote', this.quote),
            this.words,
            el('div.scrolls', this.picture),
        );
    }

    build() {}

    step(step) {
        const request = this.requests[this.requests.indexOf(this.request) + step];
        if (!request) return;
        this.explorer.hold(
            focusOn(hasLane(request.lanes, this.lane) ? {request, lane: this.lane} : firstTouch(request)),
        );
    }

    show({request, lane}) {
        const {run} = this.explorer;
        Object.assign(this, {request, lane, requests: request ? run.ofWarp(threadOf({request, lane: 0})) : []});
        const place = this.requests.indexOf(request);
        this.steps[0].setAttribute('aria-disabled', place <= 0);
        this.steps[1].setAttribute('aria-disabled', place + 1 >= this.requests.length);
        refill(this.place, request && `access ${commas(place + 1)} of ${commas(this.requests.length)}`);
        refill(this.quote, request && sourceLine(this.explorer.sources, request.where).trim());
        if (!request) {
            refill(this.title, 'Warp');
            refill(this.words, 'Point at a thread that touched memory to see what its warp asked for.');
            refill(this.picture);
            return;
        }
        const {memory, verb, where} = request;
        refill(
            this.title,
            `Warp ${request.warp} of ${run.blockName(request)} `,
            el(`span.verb.${VERBS[verb].colour}`, VERBS[verb].past),
            ' ',
            el('code', memory.name || 'no buffer'),
            where.line > 0 && ` at line ${where.line}`,
        );
        const lanes = lanesIn(request.lanes & ~request.strays);
        const isByAddress = verb === ATOMIC || memory.space === 'constant' || request.isFetch;
        const draw = isByAddress ? 'addresses' : memory.space === 'shared' ? 'banks' : 'sectors';
        const view = lanes.length > 0 ? this[draw](lanes) : {};
        const strays = lanesIn(request.strays);
        refill(
            this.words,
            view.words,
            strays.length > 0 && [
                el('b.error', ` ${countOf(strays.length, 'lane')} went astray`),
                `; lane ${strays[0]} wanted ${memory.elementName(...memory.span(request, strays[0]))}.`,
            ],
        );
        this.picture.setAttribute('class', VERBS[verb].colour);
        refill(
            this.picture,
            range(WARP).map(lane => this.laneShape(lane)),
            view.shapes,
        );
    }

    laneShape(lane) {
        const {lanes, strays} = this.request;
        const state = hasLane(strays, lane) ? 'stray' : hasLane(lanes, lane) ? 'active' : 'idle';
        const x = lane * WarpPanel.SLOT;
        return svg(
            'g',
            {class: `lane ${state}${lane === this.lane ? ' current' : ''}`},
            svg('rect', {x: x + 3, y: 2, width: WarpPanel.SLOT - 6, height: 22, rx: 4}),
            svg('text', {x: x + WarpPanel.SLOT / 2, y: 17}, `${lane}`),
        );
    }

    wire(lane, x) {
        const from = (lane + 0.5) * WarpPanel.SLOT;
        return svg('path', {
            class: lane === this.lane ? 'wire current' : 'wire',
            d: `M${from} 24C${from} 47 ${x} 47 ${x} ${WarpPanel.TOP}`,
        });
    }

    // Aligned pieces of memory, side by side in the order of their addresses, with the wanted bytes filled in.
    pieces(lanes, size, kind) {
        const {offsets, bytes, memory} = this.request;
        const starts = [...new Set(lanes.map(lane => offsets[lane] - (offsets[lane] % size)))].sort((a, b) => a - b);
        const pitch = Math.min((WARP * WarpPanel.SLOT) / starts.length, 8 * WarpPanel.SLOT);
        const width = pitch - 6;
        const left = (WARP * WarpPanel.SLOT - starts.length * pitch) / 2 + 3;
        const xOf = offset =>
            left + starts.indexOf(offset - (offset % size)) * pitch + ((offset % size) / size) * width;
        const y = WarpPanel.TOP;
        const used = (bytes / size) * width;
        return [
            starts.map((start, place) => {
                const first = Math.floor(start / memory.elementBytes);
                const last = Math.min(Math.floor((start + size - 1) / memory.elementBytes), memory.elements - 1);
                const label = pitch > 130 ? memory.elementName(first, last) : `${first}`;
                const fits = place % Math.ceil((7 * label.length + 4) / pitch) === 0;
                return svg(
                    'g',
                    {class: kind},
                    svg('rect', {x: xOf(start), y, width, height: 34, rx: 2}),
                    fits && svg('text', {x: xOf(start) + width / 2, y: y + 50}, label),
                );
            }),
            lanes.map(lane => [
                svg('rect', {class: 'used', x: xOf(offsets[lane]), y, width: used, height: 34}),
                this.wire(lane, xOf(offsets[lane]) + used / 2),
            ]),
        ];
    }

    sectors(lanes) {
        const SECTOR_BYTES = 32;
        const {cost, ideal, offsets, bytes} = this.request;
        const wanted = new Set(lanes.map(lane => offsets[lane])).size * bytes;
        return {
            words: [
                `${countOf(lanes.length, 'lane')} wanted ${countOf(wanted, 'byte')}. Global memory moves whole ` +
                    `sectors of ${SECTOR_BYTES} bytes, and this took `,
                el(cost > ideal ? 'b.warning' : 'b.pass', countOf(cost, 'sector')),
                cost > ideal ? `, where ${commas(ideal)} could hold them.` : ', the fewest possible.',
            ],
            shapes: this.pieces(lanes, SECTOR_BYTES, 'sector'),
        };
    }

    addresses(lanes) {
        const {cost, verb, bytes, isFetch} = this.request;
        const lesson = isFetch
            ? 'A texture has a cache of its own, so no sectors are counted.'
            : verb === ATOMIC
              ? 'Atomics on the same address take turns.'
              : cost === 1
                ? 'Constant memory hands one value to a whole warp at once.'
                : 'Constant memory serves different addresses one after another.';
        const places = isFetch ? countOf(cost, 'texel') : countOf(cost, 'address', 'addresses');
        return {
            words: [`${countOf(lanes.length, 'lane')} wanted `, el('b', places), `. ${lesson}`],
            shapes: this.pieces(lanes, bytes, 'address'),
        };
    }

    banks(allLanes) {
        const {cost, ideal, offsets, bytes, group, memory} = this.request;
        const groupOf = lane => Math.floor(lane / group);
        const shown = groupOf(allLanes.includes(this.lane) ? this.lane : allLanes[0]);
        const lanes = allLanes.filter(lane => groupOf(lane) === shown);
        const stacks = range(WARP).map(() => new Set());
        const wordOf = lane => Math.floor(offsets[lane] / 4);
        for (const lane of lanes) {
            for (const step of range(Math.ceil(bytes / 4)))
                stacks[(wordOf(lane) + step) % WARP].add(wordOf(lane) + step);
        }
        const {SLOT, TOP, HEIGHT} = WarpPanel;
        const depth = Math.min(18, (HEIGHT - TOP - 20) / Math.max(...stacks.map(words => words.size)));
        const bankShape = (words, bank) =>
            svg(
                'g',
                {class: words.size > 1 ? 'bank conflict' : 'bank'},
                svg('rect', {x: bank * SLOT + 3, y: TOP, width: SLOT - 6, height: 17, rx: 2}),
                svg('text', {x: (bank + 0.5) * SLOT, y: TOP + 13}, `${bank}`),
                [...words].map((word, place) =>
                    svg(
                        'g',
                        {class: 'word'},
                        svg('rect', {
                            x: bank * SLOT + 3,
                            y: TOP + 20 + place * depth,
                            width: SLOT - 6,
                            height: depth * 0.8,
                        }),
                        depth > 15 &&
                            svg(
                                'text',
                                {x: (bank + 0.5) * SLOT, y: TOP + 31 + place * depth},
                                `${Math.floor((word * 4) / memory.elementBytes)}`,
                            ),
                    ),
                ),
            );
        return {
            words: [
                'Shared memory has 32 banks, and each serves one word in a pass. This took ',
                el(cost > ideal ? 'b.warning' : 'b.pass', countOf(cost, 'pass', 'passes')),
                cost > ideal ? `, where ${commas(ideal)} would do: a bank conflict.` : ', with no conflict.',
                group < WARP && ` Wide accesses go ${group} lanes at a time, and one such group is drawn.`,
            ],
            shapes: [stacks.map(bankShape), lanes.map(lane => this.wire(lane, ((wordOf(lane) % WARP) + 0.5) * SLOT))],
        };
    }
}
