// A launch's blocks, and the threads of the one on show.
class ThreadsPanel {
    static MOST_BLOCKS = 1 << 16;

    constructor(explorer) {
        this.explorer = explorer;
        const {launches} = explorer.run;
        this.chooser = el(
            'select',
            {
                'aria-label': 'Launch',
                change: () => explorer.hold({kind: 'block', launch: this.chooser.selectedIndex, block: 0}),
            },
            launches.map((launch, index) => el('option', `${index + 1}. ${launch.text}`)),
        );
        this.body = el('div');
        const title = launches.length > 1 ? this.chooser : el('p', el('code', launches[0]?.text ?? 'No kernel ran.'));
        this.node = el('section.card.threads', el('h3', 'Threads'), title, this.body);
    }

    build() {
        this.launch = undefined;
    }

    buildLaunch(launch) {
        const {run, palette} = this.explorer;
        const {grid, block} = run.launches[launch];
        const width = this.body.clientWidth;
        const blocks = Math.min(volume(grid), ThreadsPanel.MOST_BLOCKS);
        Object.assign(this, {launch, block: undefined});
        this.chooser.selectedIndex = launch;
        this.blocks = new Grid(
            'Blocks',
            gridShape(blocks, [...grid].reverse(), blocks > 64 ? 32 : 16),
            {width, height: 130, cell: 26},
            this.explorer.events(block => ({kind: 'block', launch, block})),
        );
        this.blocks.paintGround(block => {
            const requests = run.ofBlock({launch, block});
            if (requests.length === 0 && !run.isWhole({launch, block})) this.blocks.fill(block, palette.wash);
            else
                this.paint(
                    this.blocks,
                    block,
                    requests.length > 0,
                    requests.some(request => request.faulty),
                    false,
                );
        });
        this.threads = new Grid(
            'Threads',
            gridShape(volume(block), [...block].reverse(), WARP),
            {width, height: 330, cell: 16},
            this.explorer.events(thread => ({kind: 'thread', launch, block: this.block, thread})),
        );
        this.caption = el('figcaption');
        const cut = blocks < volume(grid) ? `; the first ${commas(blocks)} are drawn` : '';
        refill(
            this.body,
            el('figure', el('figcaption', el('b', countOf(volume(grid), 'block')), cut), this.blocks.node),
            el('figure', this.caption, this.threads.node),
            legend([
                ['warps', 'warps of 32'],
                ['idle', 'touched no memory'],
                run.requests.some(request => request.faulty) && ['wrong', 'strayed, or wrote a wrong element'],
                run.leftOut > 0 && ['padding', 'not traced'],
            ]),
        );
    }

    paint(grid, index, isActive, isFaulty, isOdd) {
        const {palette} = this.explorer;
        if (!isActive) return grid.hollow(index, palette.other);
        grid.fill(index, isFaulty ? palette.wrong : isOdd ? palette.other : palette.plain);
        if (isFaulty) grid.slash(index, palette.bad);
    }

    buildBlock(place) {
        const {run, palette} = this.explorer;
        const [active, faulty] = [[], []];
        for (const request of run.ofBlock(place)) {
            active[request.warp] |= request.lanes;
            faulty[request.warp] |= request.faulty;
        }
        this.block = place.block;
        this.threads.paintGround(thread => {
            const [warp, lane] = [Math.floor(thread / WARP), thread % WARP];
            if (!hasLane(active[warp], lane) && !run.isWhole(place)) return this.threads.fill(thread, palette.wash);
            this.paint(this.threads, thread, hasLane(active[warp], lane), hasLane(faulty[warp], lane), warp % 2 === 1);
        });
        refill(
            this.caption,
            el('b', capitalised(run.blockName(place))),
            ' ',
            el('span.faint', countOf(this.threads.count, 'thread')),
        );
    }

    show({focus, place, bright}) {
        const {run, palette} = this.explorer;
        if (run.launches.length === 0) return;
        if (place.launch !== this.launch) this.buildLaunch(place.launch);
        if (place.block !== this.block) this.buildBlock(place);
        this.blocks.reset();
        this.threads.reset();
        const actors =
            focus.kind === 'race'
                ? focus.race.sides
                : focus.kind === 'element'
                  ? bright.map(touch => ({...threadOf(touch), verb: touch.request.verb}))
                  : [];
        for (const actor of actors.filter(actor => actor.launch === place.launch).sort((a, b) => a.verb - b.verb)) {
            this.blocks.fill(actor.block, palette[VERBS[actor.verb].colour]);
            if (actor.block === place.block) this.threads.fill(actor.thread, palette[VERBS[actor.verb].colour]);
        }
        this.blocks.ring(place.block, palette.ink);
        if (focus.kind === 'thread') {
            this.threads.fill(focus.thread, palette.ink);
            this.threads.ring(focus.thread, palette.ink);
        }
        if (!focus.isHeld) return;
        if (this.blocks.has(place.block)) this.blocks.cursor = place.block;
        this.threads.cursor = place.thread ?? 0;
    }
}
