// The panels of one run. Pointing looks at something, and a click or a key holds it.
class Explorer {
    constructor(run, sources, findings) {
        Object.assign(this, {run, sources});
        const images = run.memories.filter(ImagesPanel.suits).map(memory => new ImagesPanel(this, memory));
        const core = [new ThreadsPanel(this), new MemoryPanel(this), new Inspector(this)];
        const races = new RacesPanel(this);
        const source = new SourcePanel(sources, findings, this);
        this.warp = new WarpPanel(this);
        this.panels = [races, ...core, this.warp, ...images, source];
        const imageNodes = isDamaged =>
            images.filter(panel => panel.memory.isDamaged === isDamaged).map(panel => panel.node);
        // What shows the leading finding best comes first.
        const middle = [
            el(
                'div.columns',
                core.map(panel => panel.node),
            ),
            run.requests.length > 0 && this.warp.node,
        ];
        if (findings[0]?.kind === 'inefficient') middle.reverse();
        this.node = el(
            'div.explorer',
            this.notes(),
            races.node,
            imageNodes(true),
            middle,
            source.node,
            imageNodes(false),
        );
        this.held = sceneOf(run, {...firstFocus(run, findings[0]), isHeld: true});
    }

    notes() {
        const {run} = this;
        const untraced = run.launchCount > run.launches.length && run.leftOut > 0;
        return [
            run.memories
                .filter(memory => memory.argument?.pattern)
                .map(memory => el('p.note.pattern', el('code', memory.name), ' ', el('b', memory.argument.pattern))),
            !run.returned && el('p.note', 'solve did not finish in this run, so its outputs were not compared.'),
            run.leftOut > 0 &&
                el(
                    'p.note.cut',
                    `The trace is cut: it holds ${commas(run.requests.length)} of the warps' accesses, and ` +
                        `leaves out ${commas(run.leftOut)}. The counts beside the source are complete.`,
                    untraced &&
                        ` Of ${commas(run.launchCount)} launches, the first ${commas(run.launches.length)} are here.`,
                ),
        ];
    }

    // Once it is in the page, and whenever the width or the colours change.
    build() {
        this.palette = readPalette();
        for (const panel of this.panels) panel.build();
        this.show(this.held);
    }

    show(scene) {
        for (const panel of this.panels) panel.show(scene);
    }

    look(focus) {
        this.show(sceneOf(this.run, focus, this.held));
    }
    hold(focus) {
        this.show((this.held = sceneOf(this.run, {...focus, isHeld: true}, this.held)));
    }

    // For a Grid.
    events(focusOf) {
        return {
            point: index => this.look(focusOf(index)),
            hold: index => this.hold(focusOf(index)),
            leave: () => this.show(this.held),
        };
    }

    // For a button.
    listeners(focus) {
        return {
            pointerenter: () => this.look(focus),
            click: () => this.hold(focus),
            pointerleave: () => this.show(this.held),
        };
    }
}
