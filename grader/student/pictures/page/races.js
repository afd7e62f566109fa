// The two sides of each race, with the element that they meet at.
class RacesPanel {
    constructor(explorer) {
        this.explorer = explorer;
        const {races} = explorer.run;
        this.node =
            races.length > 0 &&
            el(
                'section.card.races',
                races.map(race => this.raceNode(race)),
            );
    }

    build() {}
    show() {}

    raceNode(race) {
        const {explorer} = this;
        const name = race.memory.elementName(race.element);
        const [first, second] = race.sides;
        const apart =
            first.block !== second.block
                ? 'They are in different blocks, which run in any order.'
                : Math.floor(first.thread / WARP) !== Math.floor(second.thread / WARP)
                  ? 'They are in different warps of one block, with no barrier between the two accesses.'
                  : 'They are in one warp, but its lanes need not run in step.';
        const middle = el('button.contested', explorer.listeners({kind: 'race', race}), el('code', name));
        return el(
            'div.race',
            el(
                'header',
                el('h3', `A race in ${race.memory.space} memory`),
                el(
                    'span.faint',
                    `${apart} ${race.is_harmless ? 'Both write the same value.' : 'Either may come first.'}`,
                ),
            ),
            el(
                'div.sides',
                this.sideNode(race, first),
                el('span.arrow', '→'),
                middle,
                el('span.arrow', '←'),
                this.sideNode(race, second),
            ),
        );
    }

    sideNode(race, side) {
        const {explorer} = this;
        const verb = VERBS[side.verb];
        const focus = {
            kind: 'thread',
            launch: race.launch,
            block: side.block,
            thread: side.thread,
            request: raceTouches(explorer.run, race)[race.sides.indexOf(side)]?.request,
        };
        return el(
            `button.side.${verb.colour}`,
            explorer.listeners(focus),
            el('b', capitalised(explorer.run.threadName(side))),
            ' ',
            el(`span.verb.${verb.colour}`, verb.past),
            side.where.line > 0 && ` it at line ${side.where.line}`,
            el('code', sourceLine(explorer.sources, side.where).trim()),
        );
    }
}
