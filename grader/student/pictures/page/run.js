// One traced run, unpacked from what page_data.cpp wrote.
const WARP = 32;
const [READ, WRITE, ATOMIC] = range(3);
const VERBS = [
    {past: 'read', noun: 'load', colour: 'read'},
    {past: 'wrote', noun: 'store', colour: 'write'},
    {past: 'updated', noun: 'atomic', colour: 'atomic'},
];
const [RIGHT, UNWRITTEN, WRONG, PADDING] = range(4);
const SEVERAL_WRITERS = 1;

const hasLane = (mask, lane) => ((mask >>> lane) & 1) === 1;
const lanesIn = mask => range(WARP).filter(lane => hasLane(mask, lane));
const volume = size => size[0] * size[1] * size[2];

function expanded(runs) {
    const values = [];
    for (let place = 0; place < runs.length; place += 2) {
        for (let count = runs[place + 1]; count > 0; --count) values.push(runs[place]);
    }
    return values;
}

function positionName(number, [width, height, depth]) {
    const place = [number % width, Math.floor(number / width) % height, Math.floor(number / width / height)];
    return depth > 1 ? `(${place.join(', ')})` : height > 1 ? `(${place[0]}, ${place[1]})` : `${number}`;
}

// An argument of solve, or any other memory that a kernel touched.
class Memory {
    constructor(traced, argument, name) {
        const type = argument && window[`${argument.type}Array`];
        const unpack = text => text && new type(Uint8Array.from(atob(text), letter => letter.charCodeAt(0)).buffer);
        this.name = name;
        this.innerExtents = traced?.shape.slice(1) ?? [];
        this.argument = argument;
        this.space = traced?.space ?? 'global';
        this.elementBytes = type?.BYTES_PER_ELEMENT ?? traced.element_bytes;
        this.elements = argument?.elements ?? Math.ceil(traced.bytes / this.elementBytes);
        this.requests = [];
        this.writers = expanded(traced?.writers ?? []);
        this.writerScale = traced ? this.elementBytes / traced.element_bytes : 1;
        for (const which of ['initial', 'actual', 'expected']) this[which] = unpack(argument?.[which]);
        if (argument?.marks.length > 0) this.markElements(expanded(argument.marks));
    }

    markElements(cells) {
        this.marks = new Uint8Array(this.elements).fill(PADDING);
        cells.forEach((mark, cell) => {
            const first = this.elementOf(cell);
            this.marks.fill(mark, first, first + this.argument.channels);
        });
        this.isDamaged = cells.some(mark => mark !== RIGHT);
    }

    elementOf(cell) {
        const {extents, pitch, channels} = this.argument;
        return Math.floor(cell / extents[2]) * pitch + (cell % extents[2]) * channels;
    }

    writerOf(element) {
        return this.writers[Math.floor(element * this.writerScale)] ?? 0;
    }

    // The first and the last element of one lane's access.
    span(request, lane) {
        const offset = request.offsets[lane];
        return [Math.floor(offset / this.elementBytes), Math.floor((offset + request.bytes - 1) / this.elementBytes)];
    }

    elementsOf({request, lane}) {
        const [first, last] = this.span(request, lane);
        return range(Math.min(last - first + 1, request.bytes)).map(step => first + step);
    }

    elementName(first, last = first) {
        if (this.space === 'nowhere') return 'an address in no buffer';
        const subscripts = [first];
        for (const extent of [...this.innerExtents].reverse()) {
            const outer = Math.floor(subscripts[0] / extent);
            subscripts.splice(0, 1, outer, subscripts[0] - outer * extent);
        }
        const end = last > first ? `..${subscripts.at(-1) + last - first}` : '';
        return `${this.name}[${subscripts.join('][')}${end}]`;
    }

    // With the fewest digits that tell it from every other value of its type.
    valueText(which, element) {
        const value = this[which]?.[element];
        if (value === undefined || this.argument.type !== 'Float32') return value?.toString();
        const texts = range(9).map(digits => Number(value.toPrecision(digits + 1)));
        return `${texts.find(shortened => Math.fround(shortened) === value) ?? value}`;
    }
}

class Run {
    constructor(data) {
        Object.assign(this, {
            name: data.case,
            returned: data.returned,
            launches: data.launches,
            launchCount: data.launch_count,
            leftOut: data.requests_left_out,
            counters: data.counters,
        });
        const byTraced = [];
        this.memories = data.arguments.map(argument => {
            const memory = new Memory(data.buffers[argument.traced], argument, argument.name);
            if (argument.traced !== null) byTraced[argument.traced] ??= memory;
            return memory;
        });
        let unnamed = 0;
        data.buffers.forEach((traced, index) => {
            if (byTraced[index]) return;
            const name = traced.name || (traced.space === 'nowhere' ? '' : `buffer${++unnamed}`);
            this.memories.push((byTraced[index] = new Memory(traced, undefined, name)));
        });
        this.byBlock = this.launches.map(() => new Map());
        this.requests = data.requests.map(packed => this.unpack(packed, data.lines, byTraced));
        this.races = data.races.map(race => ({
            ...race,
            memory: byTraced[race.buffer],
            element: Math.floor(race.offset / byTraced[race.buffer].elementBytes),
            sides: race.sides.map(side => ({...side, launch: race.launch, where: data.lines[side.line]})),
        }));
    }

    unpack(packed, lines, byTraced) {
        const [launch, block, warp, line, buffer, verb, bytes, barriers, lanes, strays, cost, ideal, group, isFetch] =
            packed;
        const memory = byTraced[buffer];
        const request = {
            launch,
            block,
            warp,
            where: lines[line],
            memory,
            verb,
            bytes,
            barriers,
            lanes,
            strays,
            cost,
            ideal,
            group,
            isFetch,
            offsets: new Float64Array(WARP),
            faulty: strays,
        };
        const steps = expanded(packed.at(-1));
        let offset = 0;
        lanesIn(lanes).forEach((lane, place) => {
            request.offsets[lane] = offset += steps[place];
            if (verb !== READ && memory.marks?.[memory.span(request, lane)[0]] === WRONG) request.faulty |= 1 << lane;
        });
        memory.requests.push(request);
        if (!this.byBlock[launch].has(block)) this.byBlock[launch].set(block, []);
        this.byBlock[launch].get(block).push(request);
        return request;
    }

    ofBlock({launch, block}) {
        return this.byBlock[launch]?.get(block) ?? [];
    }
    ofWarp(place) {
        return this.ofBlock(place).filter(request => request.warp === Math.floor(place.thread / WARP));
    }
    ofThread(place) {
        return this.ofWarp(place).filter(request => hasLane(request.lanes, place.thread % WARP));
    }
    isWhole({launch, block}) {
        return block < this.launches[launch].whole_blocks;
    }

    blockName({launch, block}) {
        return `block ${positionName(block, this.launches[launch].grid)}`;
    }
    threadName(place) {
        return `thread ${positionName(place.thread, this.launches[place.launch].block)} of ${this.blockName(place)}`;
    }
}
