// The student's files, with the simulator's counts and the findings beside their lines.
const linesOf = source => (source.lines ??= source.text.replace(/\n$/, '').split('\n'));

function sourceLine(sources, {file, line}) {
    const source = sources.find(source => source.file === file);
    return (source && linesOf(source)[line - 1]) ?? '';
}

const KEYWORDS = (
    'if else for while do return break continue const constexpr extern static template struct ' +
    'void bool char short int long unsigned float double size_t auto'
).replaceAll(' ', '|');
const TOKENS = new RegExp(
    [
        /(?<comment>\/\/.*|\/\*.*?(?:\*\/|$))/.source,
        /(?<text>"(?:\\.|[^"\\])*"?)/.source,
        /(?<cuda>\b__\w+|\b(?:threadIdx|blockIdx|blockDim|gridDim|dim3|cuda[A-Z]\w*|atomic[A-Z]\w*)\b|<<<|>>>)/.source,
        `(?<keyword>^\\s*#\\w+|\\b(?:${KEYWORDS})\\b)`,
    ].join('|'),
    'g',
);

// Enough colouring to find one's way. A comment may run over several lines.
function colouredLines(lines) {
    let inComment = false;
    return lines.map(line => {
        const opener = inComment ? '/*' : '';
        const text = opener + line;
        const nodes = [];
        let done = opener.length;
        inComment = false;
        for (const match of text.matchAll(TOKENS)) {
            const kind = Object.keys(match.groups).find(name => match.groups[name] !== undefined);
            const end = match.index + match[0].length;
            nodes.push(text.slice(done, match.index), el(`span.${kind}`, text.slice(Math.max(done, match.index), end)));
            inComment = match[0].startsWith('/*') && !match[0].slice(2).endsWith('*/');
            done = end;
        }
        return [nodes, text.slice(done)];
    });
}

// Each gives a line's text and whether that is poor, or nothing.
const COUNTER_COLUMNS = [
    {
        name: 'Instructions',
        about: 'PTX instructions run, once for each warp',
        of: counts => counts.instructions > 0 && [commas(counts.instructions)],
    },
    {
        name: 'Active lanes',
        about: 'Of 32, on average',
        of: ({instructions, active_lanes: lanes}) =>
            instructions > 0 && [(lanes / instructions).toFixed(1), lanes / instructions < WARP / 2],
    },
    {
        name: 'Sectors / ideal',
        about: 'Sectors of global memory moved, and the fewest that could hold the same bytes',
        of: ({load_sectors: loads, store_sectors: stores, ideal_sectors: ideal}) =>
            ideal > 0 && [`${commas(loads + stores)} / ${commas(ideal)}`, loads + stores >= 2 * ideal],
    },
    {
        name: 'Bank passes / ideal',
        about: 'Passes of shared memory, and those needed without conflicts',
        of: ({shared_load_conflicts: loads, shared_store_conflicts: stores, ideal_shared_passes: ideal}) =>
            ideal > 0 && [`${commas(ideal + loads + stores)} / ${commas(ideal)}`, loads + stores >= ideal],
    },
    ...[
        ['Atomics', 'global_atomics', 'On global memory, one for each thread'],
        ['Constant bytes', 'constant_load_bytes', 'Loaded from constant memory'],
        ['Texture fetches', 'texture_fetches', 'One for each thread'],
        ['Local bytes', 'local_bytes', 'Loaded from and stored to local memory'],
    ].map(([name, field, about]) => ({name, about, of: counts => counts[field] > 0 && [commas(counts[field])]})),
];

class SourcePanel {
    static MOST_LINES = 3000;

    // `explorer` is absent where nothing ran.
    constructor(sources, findings, explorer) {
        Object.assign(this, {findings, explorer, rows: new Map(), lit: []});
        this.counters = explorer?.run.counters ?? [];
        this.columns = COUNTER_COLUMNS.filter(column => this.counters.some(column.of));
        this.busiest = greatest(this.counters, counts => counts.instructions)?.instructions;
        this.costliest = new Map();
        for (const request of explorer?.run.requests ?? []) {
            const known = this.costliest.get(SourcePanel.key(request.where));
            if (!known || interestOf(request) > interestOf(known))
                this.costliest.set(SourcePanel.key(request.where), request);
        }
        this.node =
            sources.length > 0 &&
            el(
                'section.card.source',
                sources.map(source => this.fileNode(source)),
            );
    }

    static key({file, line}) {
        return `${line}:${file}`;
    }

    fileNode(source) {
        const lines = linesOf(source);
        const head = el(
            'tr',
            el('th', {colspan: 2}, el('h3', el('code', source.file))),
            this.columns.map(column => el('th.number', {title: column.about}, column.name)),
        );
        const rows = colouredLines(lines.slice(0, SourcePanel.MOST_LINES)).map((nodes, index) =>
            this.row({file: source.file, line: index + 1}, nodes),
        );
        return [
            el('div.scrolls', el('table', el('thead', head), el('tbody', rows))),
            lines.length > rows.length && el('p.warning', `Only the first ${commas(rows.length)} lines are shown.`),
        ];
    }

    row(where, nodes) {
        const counts = this.counters.find(counts => isSameLine(counts, where));
        const request = this.costliest.get(SourcePanel.key(where));
        const isHere = place => place?.path === where.file && place.line === where.line;
        const flags = new Map(
            this.findings
                .filter(finding => isHere(finding) || isHere(finding.related))
                .reverse()
                .map(finding => [finding.kind, finding.severity]),
        );
        const number = request
            ? el(
                  'button',
                  {'aria-label': `Show line ${where.line}'s costliest access`, click: () => this.choose(request)},
                  `${where.line}`,
              )
            : `${where.line}`;
        const cells = this.columns.map(column => {
            const [text, isPoor] = (counts && column.of(counts)) || [];
            return el(isPoor ? 'td.number.poor' : 'td.number', text);
        });
        if (counts?.instructions > 0)
            cells[0].style.setProperty('--share', `${(100 * counts.instructions) / this.busiest}%`);
        const row = el(
            'tr',
            {'data-line': where.line},
            el('td.place', number),
            el(
                'td.code',
                el('code', nodes),
                [...flags].map(([kind, severity]) => el(`span.flag.${severity}`, kind)),
            ),
            cells,
        );
        this.rows.set(SourcePanel.key(where), row);
        return row;
    }

    choose(request) {
        this.explorer.hold(focusOn(firstTouch(request)));
        this.explorer.warp.node.scrollIntoView({block: 'nearest'});
    }

    build() {}

    show({focus, request}) {
        for (const row of this.lit) row.removeAttribute('class');
        const places = focus.kind === 'race' ? focus.race.sides : request ? [request] : [];
        this.lit = places.flatMap(({where, verb}) => {
            const row = this.rows.get(SourcePanel.key(where));
            row?.setAttribute('class', `lit ${VERBS[verb].colour}`);
            return row ?? [];
        });
    }
}
