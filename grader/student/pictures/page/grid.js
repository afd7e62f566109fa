// Numbered cells on a canvas, in rows and planes, that answer to the pointer and to the arrow keys.
class Grid {
    static PLANE_GAP = 8;

    // `room` has a width, a height and the largest cell; a grid that cannot fit them scrolls.
    // `events` has point(index) for looking, hold(index) for choosing, and leave().
    constructor(name, {count, columns, rows = Math.ceil(count / columns)}, room, events) {
        Object.assign(this, {count, columns, rows, cursor: 0, planes: Math.ceil(count / columns / rows)});
        this.fit(room);
        this.canvas = el('canvas', {
            tabindex: 0,
            role: 'application',
            'aria-label': `${name}. The arrow keys move.`,
            'data-name': name,
            pointermove: event => this.point(this.indexAt(event), events),
            pointerleave: () => this.point(undefined, events),
            click: event => this.hold(this.indexAt(event), events),
            keydown: event => this.press(event, events),
        });
        this.canvas.grid = this;
        this.canvas.style.width = `${this.width}px`;
        this.canvas.style.height = `${this.height}px`;
        this.node = el('div.grid', this.canvas);
        this.node.style.maxHeight = `${2 * room.height}px`;
        this.ground = document.createElement('canvas');
        for (const canvas of [this.canvas, this.ground]) {
            canvas.width = Math.round(this.width * devicePixelRatio);
            canvas.height = Math.round(this.height * devicePixelRatio);
            canvas.getContext('2d').scale(devicePixelRatio, devicePixelRatio);
        }
    }

    fit({width, height, cell}) {
        const smallest = this.count > 20000 ? 1 : 3;
        const gap = Grid.PLANE_GAP;
        for (this.cell = cell; ; --this.cell) {
            this.planeWidth = this.columns * this.cell + gap;
            this.planeHeight = this.rows * this.cell + gap;
            this.across = Math.max(1, Math.min(this.planes, Math.floor((width + gap) / this.planeWidth)));
            this.width = this.across * this.planeWidth - gap;
            this.height = Math.ceil(this.planes / this.across) * this.planeHeight - gap;
            if (this.cell <= smallest || (this.width <= width && this.height <= height)) break;
        }
        this.size = this.cell >= 5 ? this.cell - 1 : this.cell;
    }

    cornerOf(index) {
        const line = Math.floor(index / this.columns);
        const plane = Math.floor(line / this.rows);
        return [
            (plane % this.across) * this.planeWidth + (index % this.columns) * this.cell,
            Math.floor(plane / this.across) * this.planeHeight + (line % this.rows) * this.cell,
        ];
    }

    indexAt({offsetX: x, offsetY: y}) {
        const column = Math.floor((x % this.planeWidth) / this.cell);
        const row = Math.floor((y % this.planeHeight) / this.cell);
        const plane = Math.floor(y / this.planeHeight) * this.across + Math.floor(x / this.planeWidth);
        const index = (plane * this.rows + row) * this.columns + column;
        return x >= 0 && y >= 0 && column < this.columns && row < this.rows && index < this.count ? index : undefined;
    }

    point(index, events) {
        if (index === this.pointed) return;
        this.pointed = index;
        if (index === undefined) events.leave();
        else events.point(index);
    }

    hold(index, events) {
        if (index !== undefined) events.hold((this.cursor = index));
    }

    press(event, events) {
        const plane = this.columns * this.rows;
        const step = {
            ArrowLeft: -1,
            ArrowRight: 1,
            ArrowUp: -this.columns,
            ArrowDown: this.columns,
            PageUp: -plane,
            PageDown: plane,
            Home: -this.cursor,
            End: this.count - 1 - this.cursor,
            Enter: 0,
            ' ': 0,
        }[event.key];
        if (step === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        const index = this.cursor + step;
        if (index < 0 || index >= this.count) return;
        this.hold(index, events);
        const [x, y] = this.cornerOf(index);
        this.node.scrollTo(x - this.node.clientWidth / 2, y - this.node.clientHeight / 2);
    }

    // What does not follow the pointer is painted once.
    paintGround(paintCell) {
        this.pen = this.ground.getContext('2d');
        this.pen.clearRect(0, 0, this.width, this.height);
        for (let index = 0; index < this.count; ++index) paintCell(index);
        this.reset();
    }

    reset() {
        this.pen = this.canvas.getContext('2d');
        this.pen.clearRect(0, 0, this.width, this.height);
        this.pen.drawImage(this.ground, 0, 0, this.width, this.height);
    }

    has(index) {
        return index >= 0 && index < this.count;
    }

    fill(index, colour, opacity = 1) {
        if (!this.has(index)) return;
        Object.assign(this.pen, {fillStyle: colour, globalAlpha: opacity});
        this.pen.fillRect(...this.cornerOf(index), this.size, this.size);
        this.pen.globalAlpha = 1;
    }

    // A small cell has no room for an outline.
    hollow(index, colour) {
        if (this.size < 4) return this.fill(index, colour, 0.3);
        this.outline(index, colour, 1, -0.5);
    }

    ring(index, colour) {
        this.outline(index, colour, 2, this.cell >= 10 ? -1 : this.cell >= 5 ? 1 : 2);
    }

    outline(index, colour, lineWidth, reach) {
        if (!this.has(index)) return;
        const [x, y] = this.cornerOf(index);
        Object.assign(this.pen, {strokeStyle: colour, lineWidth});
        this.pen.strokeRect(x - reach, y - reach, this.size + 2 * reach, this.size + 2 * reach);
    }

    // So that it reads without colour.
    slash(index, colour) {
        if (this.size < 5) return;
        const [x, y] = this.cornerOf(index);
        Object.assign(this.pen, {strokeStyle: colour, lineWidth: 1});
        this.pen.beginPath();
        this.pen.moveTo(x + 1, y + this.size - 1);
        this.pen.lineTo(x + this.size - 1, y + 1);
        this.pen.stroke();
    }

    // Draws the left and the top edge where `differ` holds of the cell and that neighbour.
    edges(index, colour, differ) {
        if (this.cell < 3) return;
        const [x, y] = this.cornerOf(index);
        this.pen.fillStyle = colour;
        if (index % this.columns > 0 && differ(index, index - 1)) this.pen.fillRect(x - 1, y - 1, 1, this.cell + 1);
        if (Math.floor(index / this.columns) % this.rows > 0 && differ(index, index - this.columns))
            this.pen.fillRect(x - 1, y - 1, this.cell + 1, 1);
    }
}

// A shape as it is, or as one line that wraps. Then `isWrapped` says whether it had rows, too long or many to draw.
function gridShape(count, [planes, rows, columns], lineLength) {
    const LONGEST_SIDE = 512;
    if (planes * rows > 1 && Math.max((planes * rows) / 8, rows, columns) <= LONGEST_SIDE)
        return {count, columns, rows: planes > 1 ? rows : undefined};
    while (count / lineLength > lineLength) lineLength *= 2;
    return {count, columns: Math.max(1, Math.min(lineLength, count)), isWrapped: planes * rows > 1};
}
