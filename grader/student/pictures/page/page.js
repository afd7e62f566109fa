// The whole page: the list of exercises, and one of them in full.
class CheckPage {
    constructor(report, entries) {
        Object.assign(this, {report, entries});
        const {exercises} = report;
        this.main = el('main');
        this.tabs = exercises.map((result, index) =>
            el(
                'button',
                {click: () => this.open(index)},
                el(`b.${result.status}`, {'aria-label': STATUSES[result.status][1]}, STATUSES[result.status][0]),
                ` ${entries[index].facts.name} `,
                isJudged(result) && el('span.faint', pointsText(result)),
            ),
        );
        const passed = exercises.filter(result => result.status === 'pass').length;
        const isCourse = exercises.length > 1;
        document.body.append(
            el(
                'header.top',
                el('h1', 'cugrade'),
                isCourse && el('span.faint', `${passed} of ${exercises.length} exercises pass`),
                isCourse && el('nav.tabs', {'aria-label': 'Exercises'}, this.tabs),
            ),
            this.main,
        );
        const first = [result => result.status !== 'pass' && result.findings.length > 0, isJudged, () => true]
            .map(test => exercises.findIndex(test))
            .find(index => index >= 0);
        if (first !== undefined) this.open(first);
        addEventListener('resize', () => this.width !== this.main.clientWidth && this.build());
        matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.build());
    }

    static choose(tabs, chosen) {
        tabs.forEach((tab, index) => tab.setAttribute('aria-pressed', index === chosen));
    }

    open(index) {
        const result = this.report.exercises[index];
        const {facts, pictures} = this.entries[index];
        const {sources, runs} = pictures ?? {sources: [], runs: []};
        CheckPage.choose(this.tabs, index);
        const stage = el('div');
        const openRun = chosen => {
            CheckPage.choose(cases, chosen);
            this.explorer = new Explorer(new Run(runs[chosen]), sources, result.findings);
            refill(stage, this.explorer.node);
            this.build();
        };
        const cases = runs.map((run, place) => el('button', {click: () => openRun(place)}, caseText(run.case)));
        this.explorer = undefined;
        refill(
            this.main,
            verdictCard(result, facts, sources),
            facts.problem && el('p.note', `There are no pictures: ${facts.problem}`),
            runs.length > 0 &&
                el(
                    'header.runs',
                    el('h2', 'Your run'),
                    el('div.tabs', {role: 'group', 'aria-label': 'Cases'}, cases),
                    el(
                        'span.faint',
                        'Point at a block, a thread or an element. Click, or use Tab and the arrow keys, to hold it.',
                    ),
                ),
            stage,
        );
        if (runs.length > 0) openRun(0);
        else refill(stage, new SourcePanel(sources, result.findings).node);
    }

    build() {
        this.explorer?.build();
        this.width = this.main.clientWidth;
    }
}

new CheckPage(...['report', 'pictures'].map(id => JSON.parse(document.getElementById(id).textContent)));
