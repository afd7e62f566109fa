// Every buffer of the run, element by element, lit where the scene touches it.
const TYPE_NAMES = {
    Int8: 'char',
    Uint8: 'unsigned char',
    Int16: 'short',
    Uint16: 'unsigned short',
    Int32: 'int',
    Uint32: 'unsigned',
    BigInt64: 'long long',
    BigUint64: 'unsigned long long',
    Float32: 'float',
    Float64: 'double',
};

class MemoryFigure {
    static MOST_CELLS = 1 << 20;

    constructor(explorer, memory, width) {
        this.memory = memory;
        this.palette = explorer.palette;
        this.strays = new Set();
        for (const request of memory.requests.filter(request => request.strays)) {
            for (const lane of lanesIn(request.strays))
                memory.elementsOf({request, lane}).forEach(element => this.strays.add(element));
        }
        const shape = this.shape();
        const isLine = shape.isWrapped !== undefined && memory.space !== 'shared' && shape.columns > 16;
        const isWide = isLine || shape.rows !== undefined || shape.columns > 64;
        const room = {width: isWide ? width : (width - 16) / 2, height: 270, cell: 16};
        this.grid = new Grid(
            memory.name,
            shape,
            room,
            explorer.events(element => ({kind: 'element', memory, element})),
        );
        this.grid.paintGround(element => this.paint(element));
        this.node = el(
            'figure',
            el('figcaption', el('b', memory.name), ' ', el('span.faint', this.caption(shape))),
            this.grid.node,
        );
        this.node.style.width = `${Math.floor(room.width)}px`;
    }

    shape() {
        const {argument, elements, elementBytes, space} = this.memory;
        const BANK_ROW_BYTES = 128;
        const extents = argument ? [argument.extents[0], argument.extents[1], argument.pitch] : [1, 1, elements];
        const lineLength = space === 'shared' ? Math.max(1, BANK_ROW_BYTES / elementBytes) : elements > 256 ? 64 : 32;
        const shown = Math.min(elements, MemoryFigure.MOST_CELLS);
        const reach = shown + 8 * (extents[0] * extents[1] > 1 ? extents[2] : lineLength);
        const count = [...this.strays].reduce(
            (most, stray) => (stray < reach ? Math.max(most, stray + 1) : most),
            shown,
        );
        return gridShape(Math.max(count, 1), extents, lineLength);
    }

    caption(shape) {
        const {argument, elements, elementBytes, space} = this.memory;
        const sides = argument && [...argument.extents.slice(0, 2), argument.pitch].slice(3 - argument.rank);
        const strays = [...this.strays];
        const before = strays.filter(element => element < 0).length;
        const past = strays.filter(element => element >= elements).length;
        return [
            argument
                ? `${TYPE_NAMES[argument.type]}, ${sides.map(commas).join(' × ')}`
                : `${space}, ${commas(elements)} × ${countOf(elementBytes, 'byte')}`,
            argument?.is_copy && 'your copy on the device',
            space === 'shared' && elementBytes === 4 && shape.columns === WARP && 'a column is a bank',
            shape.isWrapped && 'drawn as one line',
            elements > MemoryFigure.MOST_CELLS && 'cut short',
            before > 0 && `${commas(before)} touched before the start`,
            past > 0 && `${commas(past)} touched past the end`,
        ]
            .filter(part => part)
            .join('; ');
    }

    paint(element) {
        const {memory, grid, palette} = this;
        const mark = memory.marks?.[element];
        if (element >= memory.elements) {
            if (this.strays.has(element)) grid.fill(element, palette.outside);
        } else if (mark === UNWRITTEN) {
            grid.hollow(element, palette.unwritten);
        } else {
            grid.fill(
                element,
                {[RIGHT]: palette.right, [WRONG]: palette.wrong, [PADDING]: palette.wash}[mark] ?? palette.plain,
            );
            if (mark === WRONG) grid.slash(element, palette.bad);
        }
        grid.edges(element, palette.ink, (left, right) => {
            const writers = [memory.writerOf(left), memory.writerOf(right)];
            const isBorder = writers[0] !== writers[1] && Math.min(...writers) > SEVERAL_WRITERS;
            this.hasBorders ||= isBorder;
            return isBorder;
        });
    }

    show({focus, bright, faint}) {
        const {memory, grid, palette} = this;
        grid.reset();
        const subject = focus.kind === 'race' ? focus.race : focus;
        for (const [touches, opacity] of [
            [faint, 0.5],
            [bright, 1],
        ]) {
            const verbs = new Map();
            for (const touch of touches.filter(touch => touch.request.memory === memory)) {
                for (const element of memory.elementsOf(touch))
                    verbs.set(element, Math.max(verbs.get(element) ?? READ, touch.request.verb));
            }
            const isBright = opacity === 1;
            for (const [element, verb] of verbs) {
                if (!isBright) grid.fill(element, palette.card);
                grid.fill(element, palette[VERBS[verb].colour], opacity);
                if (isBright && verbs.size <= 4) grid.ring(element, palette.ink);
            }
        }
        if (subject.memory !== memory) return;
        grid.ring(subject.element, palette.ink);
        if (focus.isHeld && grid.has(subject.element)) grid.cursor = subject.element;
    }
}

class MemoryPanel {
    constructor(explorer) {
        this.explorer = explorer;
        this.body = el('div.figures');
        this.key = el('div');
        this.node = el('section.card.memory', el('h3', 'Memory'), this.body, this.key);
    }

    build() {
        const memories = this.explorer.run.memories.filter(memory => memory.space !== 'nowhere');
        this.figures = memories.map(memory => new MemoryFigure(this.explorer, memory, this.body.clientWidth));
        refill(
            this.body,
            this.figures.map(figure => figure.node),
        );
        const hasMark = mark => memories.some(memory => memory.marks?.includes(mark));
        refill(
            this.key,
            legend([
                ['read', 'read'],
                ['write', 'written'],
                this.explorer.run.requests.some(request => request.verb === ATOMIC) && ['atomic', 'updated atomically'],
                hasMark(RIGHT) && ['right', 'right'],
                hasMark(WRONG) && ['wrong', 'wrong'],
                hasMark(UNWRITTEN) && ['unwritten', 'never written'],
                hasMark(PADDING) && ['padding', 'padding'],
                this.figures.some(figure => figure.grid.count > figure.memory.elements) && ['outside', 'past the end'],
                this.figures.some(figure => figure.hasBorders) && ['border', 'block border'],
            ]),
        );
    }

    show(scene) {
        this.figures.forEach(figure => figure.show(scene));
    }
}
