// An output of two or more dimensions as three images: expected, actual, and their difference.
class ImagesPanel {
    constructor(explorer, memory) {
        this.explorer = explorer;
        this.memory = memory;
        this.body = el('div.figures');
        this.readout = el('p.readout');
        this.node = el(
            'section.card.images',
            el('h3', el('code', memory.name), ' as an image'),
            this.body,
            this.readout,
        );
        // Bytes are a pixel's levels. Anything else runs from black to white over the expected values.
        const finite = Array.from(memory.expected, Number).filter(Number.isFinite);
        [this.darkest, this.lightest] =
            memory.argument.type === 'Uint8'
                ? [0, 255]
                : [greatest(finite, value => -value) ?? 0, greatest(finite, value => value) ?? 0];
    }

    static suits({argument, actual, expected}) {
        if (!actual || !expected) return false;
        const [planes, rows, columns] = argument.extents;
        return rows > 1 && columns > 1 && !gridShape(planes * rows * columns, argument.extents, 64).isWrapped;
    }

    colourOf(values, cell) {
        const {memory} = this;
        const first = memory.elementOf(cell);
        const {channels} = memory.argument;
        const levels = range(3).map(channel => {
            const value = channels === 1 ? values[first] : channel < channels ? values[first + channel] : this.darkest;
            return Math.round((255 * (Number(value) - this.darkest)) / (this.lightest - this.darkest || 1));
        });
        return levels.every(Number.isFinite) ? `rgb(${levels.join()})` : this.explorer.palette.outside;
    }

    errorOf(cell) {
        const {memory} = this;
        const first = memory.elementOf(cell);
        return Math.max(
            ...range(memory.argument.channels).map(channel =>
                Math.abs(Number(memory.actual[first + channel]) - Number(memory.expected[first + channel])),
            ),
        );
    }

    build() {
        const {memory, explorer} = this;
        const {palette} = explorer;
        const {extents} = memory.argument;
        const cells = volume(extents);
        const markOf = cell => memory.marks[memory.elementOf(cell)];
        const wrong = range(cells).filter(cell => markOf(cell) === WRONG);
        const worst = greatest(wrong.map(cell => this.errorOf(cell)).filter(Number.isFinite), error => error);
        const painters = {
            Expected: (grid, cell) => grid.fill(cell, this.colourOf(memory.expected, cell)),
            Actual: (grid, cell) => grid.fill(cell, this.colourOf(memory.actual, cell)),
            Difference: (grid, cell) => {
                grid.fill(cell, palette.wash);
                const share = this.errorOf(cell) / worst;
                if (markOf(cell) === WRONG) grid.fill(cell, palette.bad, share <= 1 ? 0.3 + 0.7 * share : 1);
            },
        };
        const width = this.body.clientWidth;
        const room = {width: width > 600 ? width / 3 - 32 : width, height: 240, cell: 24};
        this.grids = [];
        refill(
            this.body,
            Object.entries(painters).map(([name, paint]) => {
                const grid = new Grid(
                    `${name} ${memory.name}`,
                    gridShape(cells, extents, 64),
                    room,
                    explorer.events(cell => ({kind: 'element', memory, element: this.worstElement(cell)})),
                );
                grid.size = grid.cell;
                grid.paintGround(cell =>
                    name !== 'Expected' && markOf(cell) === UNWRITTEN
                        ? grid.hollow(cell, palette.unwritten)
                        : paint(grid, cell),
                );
                this.grids.push(grid);
                const note = {
                    Expected: `from ${commas(this.darkest)} to ${commas(this.lightest)}`,
                    Difference: !memory.isDamaged ? 'none beyond the tolerance' : worst && `up to ${briefly(worst)}`,
                }[name];
                return el('figure', el('figcaption', el('b', name), ' ', el('span.faint', note)), grid.node);
            }),
        );
    }

    // Of a pixel's channels, the one that is furthest off.
    worstElement(cell) {
        const {memory} = this;
        const elements = range(memory.argument.channels).map(channel => memory.elementOf(cell) + channel);
        return greatest(elements, element =>
            Math.abs(Number(memory.actual[element]) - Number(memory.expected[element])),
        );
    }

    show({focus}) {
        const {memory} = this;
        const {extents, pitch, channels} = memory.argument;
        const column = Math.floor((focus.element % pitch) / channels);
        const isHere = focus.memory === memory && focus.element < memory.elements && column < extents[2];
        const cell = Math.floor(focus.element / pitch) * extents[2] + column;
        for (const grid of this.grids) {
            grid.reset();
            if (isHere) grid.ring(cell, this.explorer.palette.read);
            if (isHere && focus.isHeld) grid.cursor = cell;
        }
        refill(
            this.readout,
            isHere
                ? `${placeText(memory, focus.element)} ${valueSentence(memory, focus.element)}`
                : el('span.faint', 'Point at a pixel to see its values.'),
        );
    }
}
